import type { Agent } from '../../src/core/agent.js';
import { connector } from './connector.js';
import { install } from './install.js';
import { source } from './source.js';

export const pi: Agent = {
  name: 'pi',
  title: 'Pi',
  source,
  install,
  connector,
};
