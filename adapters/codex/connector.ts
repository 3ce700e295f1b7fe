import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Connector } from '../../src/core/connector.js';
import { ifReadable } from '../../src/core/errors.js';
import type { Host } from '../../src/core/host.js';
import { groupedEntry, SESSION_EVENTS } from '../hook-settings.js';
import { codexHome } from './home.js';

/** "Edit|Write" selects apply_patch. */
const matcher = 'Bash|Edit|Write';
const HOOKS_OFF = /^\s*(?:features\.|\[features\][^[]*?^\s*)hooks\s*=\s*false/m;
const TRUST =
  'Codex runs a hook only once you trust it. Start "codex", and answer "Hooks need review". Until then it skips the new hooks without a word.';

export const connector: Connector = {
  skills: (host) => join(codexHome(host), 'skills'),
  hooks: {
    file: (host) => join(codexHome(host), 'hooks.json'),
    events: [
      ...SESSION_EVENTS,
      { name: 'PreToolUse', matcher, tool: 'before' },
      { name: 'PostToolUse', matcher, tool: 'after' },
    ],
    entry: groupedEntry(),
    refuses: ['comment', 'trailing comma', 'byte order mark'],
    offSwitch: (_, host) => (HOOKS_OFF.test(configOf(host)) ? 'features.hooks = false in config.toml' : null),
    trust: {
      isGiven: (host, event) =>
        configOf(host).includes(`hooks.json:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:`),
      advice: TRUST,
    },
  },
  notice: TRUST,
};

function configOf(host: Host): string {
  return ifReadable(() => readFileSync(join(codexHome(host), 'config.toml'), 'utf8')) ?? '';
}
