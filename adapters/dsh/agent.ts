import type { Agent } from '../../src/core/agent.js';
import { connector } from './connector.js';

export const dsh: Agent = {
  name: 'dsh',
  title: 'DeepSeek Harness',
  connector,
};
