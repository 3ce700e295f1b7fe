import { join } from 'node:path';
import { type Connector, HOOK_TIMEOUT_SECONDS } from '../../src/model/connector.js';
import { CURSOR_EVENTS } from './hook.js';
import { install } from './install.js';

export const connector: Connector = {
  skills: (host) => join(install.home(host), 'skills'),
  hooks: {
    file: (host) => join(install.home(host), 'hooks.json'),
    events: [...CURSOR_EVENTS.keys()],
    entry: (command) => ({ command, timeout: HOOK_TIMEOUT_SECONDS }),
    required: { version: 1 },
  },
  notice: 'Cursor does not document adding context to a prompt, so it may ignore recalled lessons.',
};
