import { parseJson, valueAt } from '../../core/json.js';
import type { ModelResult } from './backend.js';
import { describeCutOff, explainNotice, type Sender } from './failure.js';
import { listAt, numberAt, parseRecords, readTokens, textAt } from './json.js';

const CODE_FIELDS = ['api_error', 'api_error_type', 'terminal_reason'];

/** Reads the JSON output of `claude -p`. Undefined if it holds no result. */
export function readClaudeResult(stdout: string, program: Sender): ModelResult | undefined {
  const records = parseRecords(stdout);
  const result = records.findLast(isResult);
  if (!result) return undefined;
  const tokens = readTokens(result);
  const usd = numberAt(result, 'total_cost_usd');
  const credits = records.findLast((record) => valueAt(record, 'rate_limit_info.isUsingOverage') === true);
  const usage = {
    ...(tokens && { tokens }),
    ...(usd !== undefined && { usd }),
    ...(credits !== undefined && { overage: { resetsAt: resetTimeOf(credits) } }),
  };
  const structured = valueAt(result, 'structured_output');
  const text = structured ? JSON.stringify(structured) : (textAt(result, 'result') ?? '');
  const subtype = textAt(result, 'subtype') ?? 'success';

  if (textAt(result, 'stop_reason') === 'max_tokens' || /^API Error: .*output token maximum/.test(text)) {
    return { ok: false, failure: describeCutOff(program.from), ...usage };
  }
  // An API failure has the subtype "success" too.
  const isError = valueAt(result, 'is_error') === true || subtype !== 'success';
  if (!isError && text.trim()) return { ok: true, text: structured ? text : joinParts(records, text), ...usage };

  const limit = records.findLast((record) => textAt(record, 'rate_limit_info.status') === 'rejected');
  const notice = {
    ...program,
    text:
      text.trim() || listAt(result, 'errors').join('; ') || (subtype === 'success' ? 'the reply was empty' : subtype),
    codes: CODE_FIELDS.map((field) => textAt(result, field)).join(' '),
    status: numberAt(result, 'api_error_status'),
    resetsAt: resetTimeOf(limit),
  };
  return { ok: false, failure: explainNotice(notice), ...usage };
}

function resetTimeOf(event: unknown): number | undefined {
  const seconds = numberAt(event, 'rate_limit_info.resetsAt');
  return seconds && seconds * 1000;
}

/** At the output limit the CLI has the model go on in a new message, and `result` is the last message alone. */
function joinParts(records: unknown[], last: string): string {
  const whole = records
    .filter((record) => textAt(record, 'type') === 'assistant')
    .flatMap((record) => listAt(record, 'message.content').map((block) => textAt(block, 'text') ?? ''))
    .join('');
  return whole.trimEnd().endsWith(last.trim()) && parseJson(last) === undefined ? whole : last;
}

function isResult(record: unknown): boolean {
  const type = textAt(record, 'type');
  if (type) return type === 'result';
  return ['is_error', 'result', 'structured_output'].some((field) => valueAt(record, field) !== undefined);
}
