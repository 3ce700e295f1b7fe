import type { Agent } from '../../src/core/agent.js';
import { connector } from './connector.js';
import { install } from './install.js';
import { source } from './source.js';

export const opencode: Agent = {
  name: 'opencode',
  title: 'OpenCode',
  source,
  install,
  connector,
};
