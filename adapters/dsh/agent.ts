import { join } from 'node:path';
import type { Agent } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { extensionDialect } from '../hook.js';

export const dsh: Agent = {
  name: 'dsh',
  title: 'DeepSeek Harness',
  connector: {
    dialect: extensionDialect,
    skills: (host) => join(home(host), 'skills'),
    extension: {
      file: (host) => join(home(host), 'skillmine.mjs'),
      template: 'dsh.js',
      lacksToolHooks: true,
      listing: {
        file: (host) => join(home(host), 'cordis.patch.yml'),
        item: (path) => ({ insert: [{ id: 'skillmine', name: path }] }),
      },
    },
    notice: 'This plugin follows the published contract, but was never run in DeepSeek Harness itself.',
  },
};

function home(host: Host): string {
  return host.env.DSH_HOME || join(host.home, '.dsh');
}
