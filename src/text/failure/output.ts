// Reads a tool's output for signs of failure.
import { excerpt } from '../cut.js';

const ERROR_CHARS = 240;
/** Test runners and compilers sum up at the end. */
const SUMMARY_CHARS = 3000;
/** A program that refuses to run says so in few lines, and with no usage text in very few. */
const SHORT_LINES = 12;
const TERSE_LINES = 4;
const TALLY =
  /^(?:--- FAIL|FAIL\b|FAILED\b|not ok\b|BUILD FAIL|# fail [1-9])|\berror TS\d+|(?<![\d.])[1-9]\d{0,5} fail(?:ed|ing|ures?)?\b|ERROR task failed/m;
const CRASH = /^(?:npm (?:ERR!|error)|Traceback \(most recent|error(?:\[E\d+\])?: )/m;
const FINDING = /\w\.[a-z]{1,6}[:(]\d+\b|\b[1-9]\d{0,5} (?:error|problem|issue|offense|warning)s?\b|Assertion/;
const CONFLICT = /\b[CK]ONFLI[CK]?T|could not apply|unmerged/;
/** A runner's last word on a script that did run. */
const EXITED = /exited with|exit (?:code|status) \d|\] Error \d/i;
const NOT_STARTED = /^usage|missing script|not found|unknown|unrecognized|no rule|no such/im;
const ERROR_WORD =
  /error|fail|fatal|panic|denied|blocked|illegal|not (?:permitted|found|recognized|exist)|no such|no match|cannot|can't|could not|unable|invalid|unknown|unrecognized|undefined|missing|must|required|refused|timed out|exception/i;
const ERROR_MESSAGE =
  /^\W{0,3}(?:\w*error|fatal|panic)\b[:!]|^(?:unknown|unrecognized|invalid) |command not found|permission denied|no such file/i;
const NOT_THE_CAUSE =
  /^\W{0,3}(?:npm )?(?:warn(?:ing)?|hint)\b|\bPASS(?:ED)?\b|^[$>] |^=== RUN|^ok\b|\b0 (?:errors|fail)/i;
const STATUS_LINE = /^(?:(?:Error: )?Exit code:? -?\d+|Script error:|Traceback \(most recent call last\):)$/i;
/** A line of source code, or one that a search found. */
const QUOTED_LINE = /^(?:[\s+-]|\d+[:-]|\S+\.\w+[:-]\d+[:-]|\/\/|#)/;
const RULER = /([-=_*─━═⎯])\1{4,}/g;

/** A pipe such as `| tail` hides the exit status, so a check's own words count too. */
export function showsFailure(output: string): boolean {
  const end = output.slice(-SUMMARY_CHARS);
  return TALLY.test(end) || CRASH.test(end);
}

/** Whether the program ran and found fault with the work: a red test, a lint finding, a conflict. */
export function isFinding(output: string, isCheck: boolean): boolean {
  const text = bothEnds(output);
  if (TALLY.test(text) || CONFLICT.test(text) || EXITED.test(errorLine(text).split(' ⏎ ', 1).join())) return true;
  return isCheck && (FINDING.test(text) || (linesOf(text).length > TERSE_LINES && !NOT_STARTED.test(text)));
}

export function hidesStatus(command: string): boolean {
  return /[|;\n]/.test(command);
}

/** Whether the output opens or closes with what may be an error. */
export function mayShowError(output: string): boolean {
  const [start, end] = [output.slice(0, ERROR_CHARS).trim(), output.slice(-ERROR_CHARS).trim()];
  if (!ERROR_WORD.test(start) && !ERROR_WORD.test(end)) return false;
  return [start.split('\n', 1), end.split('\n').slice(-2)]
    .flat()
    .some((line) => namesError(line) && !QUOTED_LINE.test(line));
}

export function namesError(line: string): boolean {
  return ERROR_WORD.test(line) && !NOT_THE_CAUSE.test(line);
}

/** The line most likely to say what went wrong, with the next. In any language, a short complaint opens with it. */
export function errorLine(output: string): string {
  const lines = linesOf(bothEnds(output));
  const guess = lines.length > SHORT_LINES ? lines.length - 1 : 0;
  const found = [
    lines.findIndex((line) => ERROR_MESSAGE.test(line) && !NOT_THE_CAUSE.test(line)),
    lines.findIndex(namesError),
  ];
  const first = found.find((at) => at >= 0) ?? guess;
  return excerpt(lines.slice(first, first + 2).join('\n'), ERROR_CHARS);
}

function bothEnds(text: string): string {
  return text.length > 2 * SUMMARY_CHARS ? `${text.slice(0, SUMMARY_CHARS)}\n${text.slice(-SUMMARY_CHARS)}` : text;
}

/** Each once, since some clients record the error stream twice. */
function linesOf(text: string): string[] {
  const lines = text
    .replace(/<\/?tool_use_error>/g, '')
    .replace(RULER, '$1$1')
    .split('\n')
    .map((line) => line.trim());
  return [...new Set(lines)].filter((line) => line && !STATUS_LINE.test(line));
}
