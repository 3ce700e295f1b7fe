import type { Agent } from '../../src/core/agent.js';
import { install } from './install.js';
import { source } from './source.js';

export const copilot: Agent = { name: 'copilot', title: 'GitHub Copilot', source, install };
