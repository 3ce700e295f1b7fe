import { parseJson } from '../../../core/json.js';
import type { Failure, ModelResult } from '../backend.js';
import { describeCutOff, explainNotice, NOTHING_SPENT } from '../failure.js';
import { numberAt, readTokens, textAt, valueAt } from '../json.js';
import type { Dialect } from './dialects.js';
import { type HttpReply, isUnbilled, lacksApi } from './post.js';

const ADDRESS_REMEDY = 'Check llm.base_url and llm.provider.';
const LOGIN_REMEDY = 'Check the key that llm.api_key_env or llm.access_token_file names.';

export function readReply(reply: HttpReply, dialect: Dialect, from: string): ModelResult {
  const body = parseJson(reply.body);
  const tokens = readTokens(body);
  // Some local servers report zeros for work that they did.
  const usage = tokens && tokens.input > 0 ? { tokens } : undefined;
  const fail = (failure: Failure): ModelResult => ({ ok: false, failure, ...usage });

  // Gateways send 200 first, and then an error in the body.
  if (reply.status >= 300 || valueAt(body, 'error') || valueAt(body, 'choices.0.error')) {
    return { ...(isUnbilled(reply) && !usage && NOTHING_SPENT), ...fail(explainError(reply, body, from)) };
  }
  if (!valueAt(body, 'choices') && !valueAt(body, 'content')) {
    return fail({ kind: 'setup', message: `${from} did not answer as a model API does. ${ADDRESS_REMEDY}` });
  }
  const { text, isCutOff, refusal } = dialect.read(body);
  if (isCutOff) return fail(describeCutOff(from));
  if (text.trim() && !refusal) return { ok: true, text, ...usage };
  const reason = refusal ? `declined to answer (${refusal})` : 'gave an empty reply';
  return fail({ kind: 'other', message: `${from} ${reason}. If this lasts, choose another model.` });
}

function explainError(reply: HttpReply, body: unknown, from: string): Failure {
  const error = valueAt(body, 'error') ?? valueAt(body, 'choices.0.error') ?? valueAt(body, '0.error') ?? body;
  const text = typeof error === 'string' ? error : (textAt(error, 'message') ?? reply.body);
  const status = reply.status >= 300 ? reply.status : numberAt(error, 'code');
  if (reply.status >= 300 && reply.status < 400) {
    const message = `${from} answered with a redirect (${status}), which is never followed. Set llm.base_url to the final address.`;
    return { kind: 'setup', message };
  }
  if (lacksApi(reply)) return { kind: 'setup', message: `${from} has no such API (${status}). ${ADDRESS_REMEDY}` };
  return explainNotice({
    from,
    text: status ? `${text.trim()} (HTTP ${status})` : text,
    // OpenRouter tells a flagged input by the names of its metadata.
    codes: [textAt(error, 'type'), textAt(error, 'code'), ...Object.keys(valueAt(error, 'metadata') ?? {})].join(' '),
    status,
    resetsAt: readRetryAfter(reply, Date.now()),
    loginRemedy: LOGIN_REMEDY,
  });
}

/** Milliseconds in a header of their own, or else seconds or a date. */
function readRetryAfter({ headers }: HttpReply, now: number): number | undefined {
  const ms = Number(headers['retry-after-ms']);
  if (ms > 0) return now + ms;
  const header = headers['retry-after'];
  if (!header) return undefined;
  const time = /^\d+(\.\d+)?$/.test(header) ? now + Number(header) * 1000 : Date.parse(header);
  return Number.isFinite(time) ? time : undefined;
}
