// A question to a language model, with its retries. Each try is one call through the gate.

import { ends, excerpt } from '../../text/cut.js';
import type { Redact } from '../../text/redact/redact.js';
import type { Backend, Failure, ModelResult } from './backend.js';
import { type Cost, estimateTokens } from './budget.js';
import type { Call, FailedCall, Gate, Sent } from './gate.js';
import { endOfPause } from './outage.js';
import type { Destination } from './routes.js';

/** Appended on the retry after an unreadable reply. Every prompt leaves room for it. */
export const STRICT_REMINDER =
  '\n\nYour last reply could not be read. Reply with the JSON object alone, with every field, and no other text.';

const MESSAGE_CHARS = 500;
const NOTICE_CHARS = 160;
/** Failures that come before any model has seen the prompt. */
const COSTS_NOTHING = ['setup', 'unreachable'];
const ANOTHER_MODEL_MAY_HELP = ['model', 'other', 'timeout', 'invalid_reply'];

interface Question<T> extends Pick<Call, 'purpose' | 'material' | 'moments'> {
  instructions: string;
  input: string;
  schema: object;
  /** Null if the reply is of no use. */
  parse(reply: string): T | null;
  /** Why `parse` gave null, if more can be said than that. */
  explain?(reply: string): string | null;
  accept(answer: T): void;
  unanswered?(answer: T): string[];
  /** No strict retry and no fallback model. */
  once?: boolean;
  /** The pass does not depend on the answer: it is asked once, and its failure is not held against the backend. */
  optional?: boolean;
}

/** Asks the first model, once more strictly if its reply is unreadable, and then each fallback. */
export async function ask<T>(destination: Destination, question: Question<T>, gate: Gate): Promise<Sent> {
  const models = [...destination.backend.models];
  let last: Sent | undefined;
  let strict = false;
  while (models.length > 0) {
    const input = question.input + (strict ? STRICT_REMINDER : '');
    const asked = await callOnce(destination, models[0] ?? null, { ...question, input }, gate);
    if (asked.status === 'withheld') return asked;
    if (asked.status === 'stopped') return last ?? asked;
    if (asked.status === 'ok' || question.once || question.optional || gate.signal?.aborted) return asked;
    last = asked;
    const { kind, resets_at: resetsAt } = asked.call.error;
    if (kind === 'invalid_reply' && !strict) strict = true;
    else if (ANOTHER_MODEL_MAY_HELP.includes(kind) || (kind === 'limit' && !resetsAt)) models.shift();
    else break;
  }
  return last as Sent;
}

function callOnce<T>(to: Destination, model: string | null, question: Question<T>, gate: Gate): Promise<Sent> {
  const { route, backend } = to;
  const { budget, redact, signal } = gate;
  const { instructions, input, schema, purpose, material, moments } = question;
  const reserved = budget.worstCase(backend, model, instructions + input);
  return gate.send({ route, purpose, model, material, moments, reserved }, async () => {
    const request = { instructions, input, schema, model, maxOutputTokens: budget.outputTokens, signal };
    const result = await backend.complete(request);
    const cost = {
      ...costOf(result, backend, model, instructions + input, reserved),
      estimated: result.tokens === undefined && result.usd === undefined,
      ...(result.overage && { paused_until: endOfPause(result.overage.resetsAt, gate.workspace.host.now()) }),
    };
    const answer = result.ok ? question.parse(result.text) : null;
    if (answer !== null)
      return { ...cost, accept: () => question.accept(answer), unanswered: question.unanswered?.(answer) };
    const error = result.ok
      ? unreadable(backend, redact(result.text), question.explain?.(result.text))
      : described(result.failure, redact);
    return { ...cost, error: { ...error, blames_input: question.optional === true } };
  });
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
