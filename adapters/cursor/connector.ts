import { join } from 'node:path';
import { type Connector, HOOK_TIMEOUT_SECONDS } from '../../src/core/connector.js';
import { install } from './install.js';

export const connector: Connector = {
  skills: (host) => join(install.home(host), 'skills'),
  hooks: {
    file: (host) => join(install.home(host), 'hooks.json'),
    events: [
      ...['sessionStart', 'beforeSubmitPrompt', 'afterAgentResponse', 'stop', 'preCompact'].map((name) => ({ name })),
      { name: 'beforeShellExecution', tool: 'before' },
      { name: 'preToolUse', matcher: 'Write|Delete', tool: 'before' },
      { name: 'postToolUse', matcher: 'Shell|Write|Delete', tool: 'after' },
      { name: 'postToolUseFailure', matcher: 'Shell', tool: 'after' },
      { name: 'afterFileEdit', tool: 'after' },
    ],
    entry: (command, { matcher }) => ({ command, ...(matcher && { matcher }), timeout: HOOK_TIMEOUT_SECONDS }),
    required: { version: 1 },
  },
  notice: 'Cursor does not document adding context to a prompt, so it may ignore recalled lessons.',
};
