import type { Agent } from '../../src/model/agent.js';

export const dsh: Agent = {
  name: 'dsh',
  title: 'DeepSeek Harness',
  connector: async () => (await import('./connector.js')).connector,
};
