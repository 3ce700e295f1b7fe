import type { Material } from '../../core/material.js';
import { SECOND_MS } from '../../core/time.js';
import { EMBEDDINGS } from '../../store/embeddings.js';
import { excerpt } from '../../text/cut.js';
import type { Cost } from '../backends/budget.js';
import { estimateTokens } from '../backends/budget.js';
import type { Gate, Sent } from '../backends/gate.js';
import type { Embedder } from '../backends/http/embedder.js';
import type { Route } from '../backends/routes.js';

const MESSAGE_CHARS = 300;

export const EMBEDDINGS_ROUTE: Route = { backend: EMBEDDINGS, origins: null };

/** One request for embeddings. `accept` gets a vector for each text. */
export function requestVectors(
  embedder: Embedder,
  items: { text: string; material: Material }[],
  gate: Gate,
  accept: (vectors: Float32Array[]) => void,
): Promise<Sent> {
  const {
    redact,
    signal,
    workspace: { config },
  } = gate;
  const texts = items.map(({ text }) => text);
  const costOf = (tokens: number): Cost => ({ tokens, usd: tokens * embedder.usdPerToken });
  const reserved = costOf(estimateTokens(texts.join('\n')));
  const material = items.map((item) => item.material);
  const call = {
    route: EMBEDDINGS_ROUTE,
    purpose: 'embed',
    model: config.embeddings?.model ?? null,
    material,
    moments: [],
    reserved,
  };
  return gate.send(call, async () => {
    const deadline = AbortSignal.timeout(Math.ceil(config.mine_timeout_sec * SECOND_MS));
    const result = await embedder.embed(texts, signal ? AbortSignal.any([signal, deadline]) : deadline);
    const cost = {
      ...(result.tokens === undefined ? reserved : costOf(result.tokens)),
      estimated: result.tokens === undefined,
    };
    if ('vectors' in result) return { ...cost, accept: () => accept(result.vectors) };
    const message = deadline.aborted
      ? 'it did not answer within mine_timeout_sec'
      : excerpt(redact(result.failure), MESSAGE_CHARS);
    return { ...cost, error: { kind: 'other', message, blames_input: false } };
  });
}
