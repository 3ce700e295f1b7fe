// A client for an OpenAI-compatible /embeddings endpoint.

import type { Config } from '../../../../state/generated/config.js';
import { codeOf, messageOf, SkillmineError } from '../../../core/errors.js';
import type { Env } from '../../../core/host.js';
import { parseJson } from '../../../core/json.js';
import { listAt, numberAt, textAt } from '../json.js';
import { bearer } from './dialects.js';
import { createPost, findEndpoints, isLoopback, isUnbilled, readKey } from './endpoint.js';

/** Above the list price of the well-known embedding models, so that `max_usd_per_day` still binds. */
const UNKNOWN_USD_PER_MILLION = 0.2;

/** `tokens` is what the server reported, and 0 if no model can have run. */
export type Embedded = { tokens?: number | undefined } & ({ vectors: Float32Array[] } | { failure: string });

export interface Embedder {
  /** Vectors can be compared only if this is the same. */
  identity: string;
  usdPerToken: number;
  /** Vectors of length 1, in the order of `texts`. Never rejects. */
  embed(texts: string[], signal: AbortSignal): Promise<Embedded>;
}

export function createEmbedder(settings: NonNullable<Config['embeddings']>, env: Env): Embedder {
  const llm = { ...settings, provider: 'openai' } as const;
  const endpoints = findEndpoints(llm, '/embeddings');
  const post = createPost(endpoints);
  // Use the address with /v1 as the identity, since vectors that earlier releases stored are keyed by it.
  const url = endpoints[1] ?? endpoints[0];

  async function embed(texts: string[], signal: AbortSignal): Promise<Embedded> {
    const key = readKey(llm, env);
    const reply = await post(bearer(key), { model: settings.model, input: texts }, signal);
    const body = parseJson(reply.body);
    const tokens = numberAt(body, 'usage.prompt_tokens') || undefined;
    const vectors = reply.status < 300 ? readVectors(body, texts.length) : null;
    if (vectors) return { vectors, tokens };
    const said = textAt(body, 'error.message') ?? textAt(body, 'error') ?? 'no list of vectors';
    return {
      failure: `it answered HTTP ${reply.status} with: ${key ? said.replaceAll(key, '[key]') : said}`,
      tokens: isUnbilled(reply) ? 0 : tokens,
    };
  }

  return {
    identity: `${url.origin}${url.pathname} ${settings.model}`,
    usdPerToken: (settings.usd_per_million_tokens ?? (isLoopback(url) ? 0 : UNKNOWN_USD_PER_MILLION)) / 1e6,
    embed: (texts, signal) =>
      embed(texts, signal).catch((error: unknown) => ({
        failure: (messageOf(error) || codeOf(error)).replaceAll('llm.', 'embeddings.'),
        tokens: error instanceof SkillmineError || /^(?:ECONNREFUSED|ENOTFOUND)$/.test(codeOf(error)) ? 0 : undefined,
      })),
  };
}

function readVectors(body: unknown, count: number): Float32Array[] | null {
  const lists = listAt(body, 'data')
    .map((entry, position) => ({ index: numberAt(entry, 'index') ?? position, values: listAt(entry, 'embedding') }))
    .sort((a, b) => a.index - b.index);
  const vectors = lists.flatMap(({ index, values }, position) => {
    const numbers = values.filter((value) => typeof value === 'number');
    const length = Math.sqrt(numbers.reduce((sum, value) => sum + value * value, 0));
    const isSound = index === position && numbers.length === lists[0]?.values.length && length > 0 && length < Infinity;
    return isSound ? [Float32Array.from(numbers, (value) => value / length)] : [];
  });
  return lists.length === count && vectors.length === count ? vectors : null;
}
