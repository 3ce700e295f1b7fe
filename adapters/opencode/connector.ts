import { join } from 'node:path';
import type { Connector } from '../../src/core/connector.js';
import { install } from './install.js';

export const connector: Connector = {
  skills: (host) => join(install.home(host), 'skills'),
  extension: { file: (host) => join(install.home(host), 'plugins', 'skillmine.js'), template: 'opencode.js' },
  notice: 'It takes effect when OpenCode next starts.',
};
