import type { Agent } from '../../src/core/agent.js';
import { install } from './install.js';

export const openclaw: Agent = { name: 'openclaw', title: 'OpenClaw', install };
