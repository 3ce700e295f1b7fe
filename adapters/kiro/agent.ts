import type { Agent } from '../../src/core/agent.js';
import { install } from './install.js';

export const kiro: Agent = { name: 'kiro', title: 'Kiro', install };
