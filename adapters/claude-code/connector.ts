import { join } from 'node:path';
import type { Connector } from '../../src/model/connector.js';
import { commonHookSettings } from '../hook-settings.js';
import { claudeHome } from './home.js';

export const connector: Connector = {
  skills: (host) => join(claudeHome(host), 'skills'),
  hooks: commonHookSettings((host) => join(claudeHome(host), 'settings.json')),
  notice: 'It takes effect in the next session.',
};
