import { join } from 'node:path';
import type { Connector } from '../../src/core/connector.js';
import { install } from './install.js';

export const connector: Connector = {
  skills: (host) => join(install.home(host), 'skills'),
  extension: { file: (host) => join(install.home(host), 'extensions', 'skillmine.js'), template: 'pi.js' },
  notice: 'It takes effect in the next session, or after /reload.',
};
