import type { Agent } from '../../src/core/agent.js';
import { install } from './install.js';

export const cline: Agent = { name: 'cline', title: 'Cline', install };
