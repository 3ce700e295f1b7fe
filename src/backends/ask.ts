// The only way to a language model. Every request passes the budget, and is in the ledger before it is sent.
import { randomUUID } from 'node:crypto';
import type { Usage } from '../../state/generated/usage.js';
import type { Redact } from '../redact/redact.js';
import { recordCall } from '../store/ledger.js';
import type { Store } from '../store/store.js';
import { ends, excerpt } from '../text/cut.js';
import type { Backend, Failure, ModelResult } from './backend.js';
import { type Budget, type Cost, estimateTokens } from './budget.js';

/** Every prompt leaves room for this. */
export const STRICT_REMINDER =
  '\n\nYour last reply could not be read. Reply with the JSON object alone, with every field, and no other text.';

const MESSAGE_CHARS = 500;
const NOTICE_CHARS = 160;
/** Failures that come before any model has seen the prompt. */
const COSTS_NOTHING = ['setup', 'unreachable'];
const ANOTHER_MODEL_MAY_HELP = ['model', 'other', 'timeout', 'invalid_reply'];

interface Question<T> {
  /** Only an `ok` call whose purpose is "mine" marks its moments as mined. */
  purpose: string;
  instructions: string;
  input: string;
  schema: object;
  moments: string[];
  /** Null if the reply is of no use. */
  parse(reply: string): T | null;
  /** Why `parse` gave null, if more can be said than that. */
  explain?(reply: string): string | null;
  /** Saves the answer. It runs before the call is entered as done, so a crash cannot lose what was paid for. */
  accept(answer: T): void;
  /** No strict retry and no fallback model. */
  once?: boolean;
  /** The pass does not depend on the answer: it is asked once, and its failure is not held against the backend. */
  optional?: boolean;
}

export type FailedCall = Usage & Required<Pick<Usage, 'error'>>;

export type Asked = { status: 'ok' } | { status: 'stopped'; limit: string } | { status: 'failed'; call: FailedCall };

export interface CallerContext {
  store: Store;
  budget: Budget;
  redact: Redact;
  now(): number;
  signal?: AbortSignal | undefined;
}

/** Asks the first model, once more strictly if its reply is unreadable, and then each fallback. */
export async function ask<T>(backend: Backend, question: Question<T>, context: CallerContext): Promise<Asked> {
  const models = [...backend.models];
  let last: Asked | undefined;
  let strict = false;
  while (models.length > 0) {
    const asked = await callOnce(backend, models[0] ?? null, strict, question, context);
    if (asked.status === 'stopped') return last ?? asked;
    if (asked.status === 'ok' || question.once || question.optional || context.signal?.aborted) return asked;
    last = asked;
    const { kind, resets_at: resetsAt } = asked.call.error;
    if (kind === 'invalid_reply' && !strict) strict = true;
    else if (ANOTHER_MODEL_MAY_HELP.includes(kind) || (kind === 'limit' && !resetsAt)) models.shift();
    else break;
  }
  return last as Asked;
}

async function callOnce<T>(
  backend: Backend,
  model: string | null,
  strict: boolean,
  question: Question<T>,
  { store, budget, redact, now, signal }: CallerContext,
): Promise<Asked> {
  const { instructions, schema, purpose, moments } = question;
  const input = question.input + (strict ? STRICT_REMINDER : '');
  const reserved = budget.worstCase(backend, model, instructions + input);
  const limit = budget.limitHitBy(reserved);
  if (limit) return { status: 'stopped', limit };

  const time = new Date(now()).toISOString();
  const sent: Usage = {
    v: 1,
    id: randomUUID(),
    time,
    purpose,
    backend: backend.name,
    model,
    status: 'sent',
    moments,
    ...reserved,
    estimated: true,
  };
  recordCall(store, sent);
  budget.reserve(reserved);
  const result = await backend.complete({
    instructions,
    input,
    schema,
    model,
    maxOutputTokens: budget.outputTokens,
    ...(signal && { signal }),
  });

  const cost = costOf(result, backend, model, instructions + input, reserved);
  budget.settle(reserved, cost);
  const done = { ...sent, ...cost, estimated: result.tokens === undefined && result.usd === undefined };
  const answer = result.ok ? question.parse(result.text) : null;
  if (answer !== null) {
    question.accept(answer);
    recordCall(store, { ...done, status: 'ok' });
    return { status: 'ok' };
  }
  const error = result.ok
    ? unreadable(backend, redact(result.text), question.explain?.(result.text))
    : described(result.failure, redact);
  const call: FailedCall = { ...done, status: 'failed', error: { ...error, blames_input: question.optional === true } };
  recordCall(store, call);
  return { status: 'failed', call };
}

function costOf(result: ModelResult, backend: Backend, model: string | null, prompt: string, reserved: Cost): Cost {
  if (!result.ok && !result.tokens && result.usd === undefined) {
    if (COSTS_NOTHING.includes(result.failure.kind)) return { tokens: 0, usd: 0 };
    // A call that was cut off may have run to its end on the other side.
    if (result.failure.kind === 'timeout' || result.failure.kind === 'aborted') return reserved;
  }
  const tokens = result.tokens ?? {
    input: estimateTokens(prompt),
    output: result.ok ? estimateTokens(result.text) : 0,
  };
  return { tokens: tokens.input + tokens.output, usd: result.usd ?? backend.price(tokens, model) };
}

function unreadable(backend: Backend, reply: string, fault?: string | null): FailedCall['error'] {
  const shown = excerpt(reply, NOTICE_CHARS) || 'nothing';
  const message = `The ${backend.name} backend did not reply with the JSON asked for${fault ? `: ${fault}` : ''}. It said: ${shown}`;
  return { kind: 'invalid_reply', message, blames_input: false };
}

function described({ kind, message, resetsAt }: Failure, redact: Redact): FailedCall['error'] {
  const reset = resetsAt === undefined ? {} : { resets_at: new Date(resetsAt).toISOString() };
  return { kind, message: excerpt(redact(message), MESSAGE_CHARS, ends), blames_input: false, ...reset };
}
