import { join } from 'node:path';
import type { Connector } from '../../src/model/connector.js';
import { commonHookSettings } from '../hook-settings.js';
import { codexHome } from './home.js';

export const connector: Connector = {
  skills: (host) => join(codexHome(host), 'skills'),
  hooks: commonHookSettings((host) => join(codexHome(host), 'hooks.json')),
  notice:
    'Codex runs a hook only once you trust it. Start "codex", and trust the three hooks when it says "Hooks need review". Until then they are skipped without a word.',
};
