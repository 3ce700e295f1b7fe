// Backends change their envelopes between versions, so these readers give `undefined` for any surprise.
import { asList, parseJson, valueAt } from '../../core/json.js';
import type { TokenCounts } from './backend.js';

/** The records of output that is one JSON value, an array, or JSON lines among other lines. */
export function parseRecords(output: string): unknown[] {
  const whole = parseJson(output);
  if (whole !== undefined) return [whole].flat();
  return output.split('\n').flatMap((line) => (/^\s*[[{]/.test(line) ? (parseJson(line) ?? []) : []));
}

export function textAt(value: unknown, path: string): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}

/** A count or an amount: never negative. */
export function numberAt(value: unknown, path: string): number | undefined {
  const found = valueAt(value, path);
  return typeof found === 'number' && Number.isFinite(found) && found >= 0 ? found : undefined;
}

export function listAt(value: unknown, path: string): unknown[] {
  return asList(valueAt(value, path));
}

/** Reads `usage`. Anthropic counts cached input apart from the rest; OpenAI includes it. */
export function readTokens(record: unknown): TokenCounts | undefined {
  const count = (name: string): number | undefined => numberAt(record, `usage.${name}`);
  const input = count('input_tokens') ?? count('prompt_tokens');
  const output = count('output_tokens') ?? count('completion_tokens');
  if (input === undefined || output === undefined) return undefined;
  const cached = (count('cache_read_input_tokens') ?? 0) + (count('cache_creation_input_tokens') ?? 0);
  return { input: input + cached, output };
}
