import type { Agent } from '../../src/core/agent.js';
import { install } from './install.js';

export const windsurf: Agent = { name: 'windsurf', title: 'Windsurf', install };
