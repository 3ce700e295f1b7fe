// One request for embeddings. Like a model call, it passes the budget and is in the ledger before it is sent.
import { randomUUID } from 'node:crypto';
import type { Config } from '../../../state/generated/config.js';
import type { Usage } from '../../../state/generated/usage.js';
import type { CallerContext } from '../../backends/ask.js';
import { type Cost, estimateTokens } from '../../backends/budget.js';
import type { Embedder } from '../../backends/http/embedder.js';
import { EMBEDDINGS } from '../../store/embeddings.js';
import { recordCall } from '../../store/ledger.js';
import { excerpt } from '../../text/cut.js';

const MESSAGE_CHARS = 300;

type Requested =
  { status: 'ok'; vectors: Float32Array[] } | { status: 'stopped' } | { status: 'failed'; message: string };

export async function requestVectors(
  embedder: Embedder,
  texts: string[],
  config: Config,
  { store, budget, redact, now, signal }: CallerContext,
): Promise<Requested> {
  const costOf = (tokens: number): Cost => ({ tokens, usd: tokens * embedder.usdPerToken });
  const reserved = costOf(estimateTokens(texts.join('\n')));
  if (budget.spendLimitHitBy(reserved)) return { status: 'stopped' };

  const sent: Usage = {
    v: 1,
    id: randomUUID(),
    time: new Date(now()).toISOString(),
    purpose: 'embed',
    backend: EMBEDDINGS,
    model: config.embeddings?.model ?? null,
    status: 'sent',
    moments: [],
    ...reserved,
    estimated: true,
  };
  recordCall(store, sent);
  const deadline = AbortSignal.timeout(Math.ceil(config.mine_timeout_sec * 1000));
  const result = await embedder.embed(texts, signal ? AbortSignal.any([signal, deadline]) : deadline);

  const cost = result.tokens === undefined ? reserved : costOf(result.tokens);
  budget.settle(costOf(0), cost);
  const done = { ...sent, ...cost, estimated: result.tokens === undefined };
  if ('vectors' in result) {
    recordCall(store, { ...done, status: 'ok' });
    return { status: 'ok', vectors: result.vectors };
  }
  const message = deadline.aborted
    ? 'it did not answer within mine_timeout_sec'
    : excerpt(redact(result.failure), MESSAGE_CHARS);
  recordCall(store, { ...done, status: 'failed', error: { kind: 'other', message, blames_input: false } });
  return { status: 'failed', message };
}
