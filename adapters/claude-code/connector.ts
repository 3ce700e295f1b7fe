import { join } from 'node:path';
import type { Connector } from '../../src/core/connector.js';
import { groupedEntry, SESSION_EVENTS } from '../hook-settings.js';
import { claudeHome } from './home.js';

const matcher = 'Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit';

export const connector: Connector = {
  skills: (host) => join(claudeHome(host), 'skills'),
  hooks: {
    file: (host) => join(claudeHome(host), 'settings.json'),
    events: [
      ...SESSION_EVENTS,
      { name: 'PreToolUse', matcher, tool: 'before' },
      { name: 'PostToolUse', matcher, tool: 'after' },
      { name: 'PostToolUseFailure', tool: 'after' },
    ],
    entry: groupedEntry(),
    refuses: ['comment', 'trailing comma'],
    offSwitch: (settings) => (settings.disableAllHooks === true ? '"disableAllHooks": true' : null),
  },
  notice: 'It takes effect in the next session.',
};
