import type { Agent } from '../../src/model/agent.js';
import { connector } from './connector.js';

export const dsh: Agent = {
  name: 'dsh',
  title: 'DeepSeek Harness',
  connector,
};
