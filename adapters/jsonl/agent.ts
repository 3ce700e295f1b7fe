import type { Agent } from '../../src/core/agent.js';
import { source } from './source.js';

export const canonicalJsonl: Agent = { name: source.name, title: 'canonical JSONL', source };
