import type { Failure, ReportedUsage } from './backend.js';
import { findResetTime } from './reset-time.js';

export const NOTHING_SPENT: ReportedUsage = { tokens: { input: 0, output: 0 }, usd: 0 };

export interface Sender {
  /** The subject of messages: "The claude CLI". */
  from: string;
  /** How to log in to this backend. */
  loginRemedy: string;
}

/** An error as a backend reported it. */
interface Notice extends Sender {
  text: string;
  /** Machine-readable error codes, which count as evidence but are not shown. */
  codes?: string;
  status?: number | undefined;
  resetsAt?: number | undefined;
}

interface Cause {
  kind: Failure['kind'];
  words: RegExp;
  statuses?: number[];
  remedy?: string;
}

const MAX_SEARCHED_CHARS = 4000;
const STATUS_IN_TEXT = /\b(?:status(?: code)?|API Error|HTTP(?: error)?|error code):? ([45]\d\d)\b/i;

// Order matters: "no credit" arrives as a 400 or a 429, and "too long" as a 400, a 429 or a 500.
const CAUSES: Cause[] = [
  {
    // OpenRouter answers 403, as for a key that lacks a permission, but the next prompt will go through.
    kind: 'other',
    words:
      /moderation|\bflagged(?:\b|_input)|content[ _](policy|filter|management)|blocked by.{0,20}guardrail|request blocked/i,
    remedy: 'A filter refused this prompt. The moment that causes it will be set aside.',
  },
  {
    kind: 'too_long',
    words:
      /(prompt|input)[ _](is )?too[ _]long|context[ _](length|window|size|limit)|request[ _]too[ _]large|exceeds the maximum (length|number of tokens)/i,
    statuses: [413],
    remedy: 'Lower max_prompt_chars, or give the model a larger context.',
  },
  {
    kind: 'setup',
    words: /credit balance|insufficient[ _](quota|credit|balance)|quota exceeded\. check|billing_error/i,
    statuses: [402],
    remedy: 'Add credit to the account, or choose another mining_backend.',
  },
  {
    kind: 'limit',
    words: /(usage|rate)[ _-]limit|hit your .{0,20}limit|limit reached|out of extra usage|too many requests|quota/i,
    statuses: [429],
    remedy: 'Mining goes on when the limit ends; lower max_calls_per_day to leave more of it for your own work.',
  },
  {
    kind: 'model',
    words:
      /model_not_found|(unknown|invalid|unsupported) model|selected model|\bmodel\b.{0,80}(not found|not exist|not supported|not available|is required)|(provide a|access to) model/i,
    remedy: 'Set "model" in config.json to one that this backend offers.',
  },
  {
    kind: 'setup',
    words:
      /no_credential|authentication|unauthori[sz]ed|not logged in|\/login|(log|sign) in again|(invalid|incorrect|missing)[ _](x-)?api[ _-]key|missing environment variable|token (has )?(expired|been revoked)/i,
    statuses: [401, 403],
  },
  {
    kind: 'model',
    words: /overloaded|high demand|at capacity|loading model/i,
    statuses: [404, 500, 502, 503, 504, 529],
    remedy: 'If this lasts, check "model" and "model_fallbacks" in config.json.',
  },
  {
    kind: 'unreachable',
    words:
      /connection[ _]?(failed|refused|error|reset)|(unable|failed) to connect|error sending request|stream disconnected|request timed out|\bE(CONN[A-Z]+|NOTFOUND|AI_AGAIN|TIMEDOUT|(NET|HOST)UNREACH)\b/i,
    statuses: [408],
    remedy: 'Check the network, and any proxy settings.',
  },
];

/** Tells what kind of failure a notice reports, and adds the remedy. */
export function explainNotice(notice: Notice): Failure {
  const text = notice.text.trim() || 'no reason given';
  const evidence = `${notice.codes ?? ''} ${text.slice(-MAX_SEARCHED_CHARS)}`;
  const status = notice.status ?? Number(STATUS_IN_TEXT.exec(evidence)?.[1]);
  const cause = CAUSES.find(({ words, statuses }) => statuses?.includes(status) || words.test(evidence));
  const remedy = cause ? (cause.remedy ?? notice.loginRemedy) : 'If this lasts, try `skillmine --self-test`.';
  const resetsAt = notice.resetsAt ?? (cause?.kind === 'limit' ? findResetTime(evidence, Date.now()) : undefined);
  const message = `${notice.from} failed: ${text}${/[.!?]$/.test(text) ? '' : '.'} ${remedy}`;
  return { kind: cause?.kind ?? 'other', message, ...(resetsAt !== undefined && { resetsAt }) };
}

export function describeInterruption(from: string, kind: 'timeout' | 'aborted', seconds: number): Failure {
  if (kind === 'aborted') return { kind, message: `${from} was stopped before it answered.` };
  const message = `${from} gave no answer in ${seconds} s. Raise mine_timeout_sec, or lower max_prompt_chars.`;
  return { kind, message };
}

export function describeCutOff(from: string): Failure {
  const message = `${from} cut its reply off at the output limit. Lower max_prompt_chars, or set "model" to one that thinks less.`;
  return { kind: 'other', message };
}
