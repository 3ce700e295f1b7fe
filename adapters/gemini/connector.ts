import { join } from 'node:path';
import { type Connector, HOOK_TIMEOUT_SECONDS } from '../../src/core/connector.js';
import { asObject } from '../../src/core/json.js';
import { groupedEntry } from '../hook-settings.js';
import { install } from './install.js';

const matcher = '^(run_shell_command|replace|write_file)$';

export const connector: Connector = {
  skills: (host) => join(install.home(host), 'skills'),
  hooks: {
    file: (host) => join(install.home(host), 'settings.json'),
    events: [
      { name: 'SessionStart' },
      { name: 'BeforeAgent' },
      { name: 'AfterAgent' },
      { name: 'PreCompress', matcher: 'manual' },
      { name: 'BeforeTool', matcher, tool: 'before' },
      { name: 'AfterTool', matcher, tool: 'after' },
    ],
    // Gemini CLI counts in milliseconds.
    entry: groupedEntry(HOOK_TIMEOUT_SECONDS * 1000),
    refuses: ['trailing comma'],
    offSwitch: ({ hooksConfig }) => (asObject(hooksConfig).enabled === false ? '"hooksConfig.enabled": false' : null),
  },
  notice: 'It takes effect in the next session.',
};
