import type { Agent } from '../../src/model/agent.js';
import { source } from './source.js';

export const canonicalJsonl: Agent = { name: source.name, title: 'canonical JSONL', source };
