// What is done differently for a model on the user's own hardware. docs/models.md gives the reasons.
import type { Config } from '../../../../state/generated/config.js';
import { isObject } from '../../../core/json.js';
import { isLoopback } from './endpoint.js';

/** With a context this small, the schema limits the reply's length, so that it ends before the context does. */
const SMALL_CONTEXT_TOKENS = 16_384;
const SHORT_TEXT = { maxLength: 160 };
/** A small model writes 90 for 0.9, and JSON Schema's bounds are not enforced on fractions. */
const FRACTION = { enum: [0.1, 0.3, 0.5, 0.7, 0.9] };
const BOUNDS: Record<string, object> = {
  candidates: { maxItems: 3 },
  evidence: { minItems: 1, maxItems: 2, items: { type: 'string', ...SHORT_TEXT } },
  tags: { maxItems: 3, items: { type: 'string', maxLength: 24 } },
  name: { minLength: 3, maxLength: 64 },
  title: { minLength: 3, maxLength: 100 },
  description: { minLength: 3, maxLength: 200 },
  body: { minLength: 3, maxLength: 600 },
  trigger: SHORT_TEXT,
  outcome_reason: SHORT_TEXT,
  reason: SHORT_TEXT,
  llm_confidence: FRACTION,
  llm_utility: FRACTION,
};

type Settings = Pick<Config, 'mining_backend' | 'llm'>;

/** The context that prompt and reply must share. */
export function contextTokens({ mining_backend: backend, llm }: Settings): number {
  return (backend === 'http' && llm?.context_tokens) || Infinity;
}

export function hasSmallContext(llm: Config['llm']): boolean {
  return (llm?.context_tokens ?? Infinity) <= SMALL_CONTEXT_TOKENS;
}

export function isLocalModel({ mining_backend: backend, llm }: Settings): boolean {
  const url = URL.parse(llm?.base_url ?? '');
  return backend === 'http' && (hasSmallContext(llm) || (url !== null && isLoopback(url)));
}

/** Puts evidence first and limits lengths, so that a constrained decoder quotes before it concludes, and does not run on. */
export function boundSchema(schema: object): object {
  return JSON.parse(JSON.stringify(schema), (key, value: unknown) => {
    if (key !== 'properties' || !isObject(value)) return value;
    const names = Object.keys(value).sort((a, b) => Number(b === 'evidence') - Number(a === 'evidence'));
    return Object.fromEntries(names.map((name) => [name, { ...(value[name] as object), ...BOUNDS[name] }]));
  });
}
