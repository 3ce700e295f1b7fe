// Reads a command's output for signs of failure.
import { excerpt } from '../../text/cut.js';

const ERROR_CHARS = 240;
/** Test runners and compilers sum up at the end. */
const SUMMARY_CHARS = 3000;
const FAILED_CHECK =
  /^(?:--- FAIL|FAIL\b|FAILED\b|not ok\b|npm (?:ERR!|error)|Traceback \(most recent|error(?:\[E\d+\])?: |BUILD FAIL|# fail [1-9])|\berror TS\d+|(?<![\d.])[1-9]\d{0,5} fail(?:ed|ing)?\b|ERROR task failed/m;
const ERROR_WORD =
  /error|fail|fatal|panic|denied|not permitted|not found|no such|cannot|can't|could not|unable|invalid|unknown|unrecognized|undefined|missing|must|required|refused|timed out|exception/i;
const ERROR_MESSAGE = /^\W{0,3}(?:\w*error|fatal|panic)\b[:!]|command not found|permission denied|no such file/im;
const NOT_THE_CAUSE = /^\W{0,3}(?:npm )?warn(?:ing)?\b|\bPASS(?:ED)?\b|^=== RUN|^ok\b|\b0 (?:errors|fail)/i;
const STATUS_LINE = /^(?:Exit code:? -?\d+|Error: Exit code \d+|Script error:|Traceback \(most recent call last\):)$/;
const RULER = /([-=_*─━═⎯])\1{4,}/g;

/** A pipe such as `| tail` hides the exit status, so a check's own words count too. */
export function showsFailure(output: string): boolean {
  return FAILED_CHECK.test(output.slice(-SUMMARY_CHARS));
}

/** Whether a command whose exit status was thrown away, as by `| tail` or `|| true`, printed an error. */
export function hidesFailure(command: string, output: string): boolean {
  return /\||; /.test(command) && (showsFailure(output) || ERROR_MESSAGE.test(output.slice(-SUMMARY_CHARS)));
}

export function namesError(text: string): boolean {
  return ERROR_WORD.test(text);
}

/** The line most likely to say what went wrong, with what follows it. The output is redacted already. */
export function errorLine(output: string): string {
  const text =
    output.length > 4 * SUMMARY_CHARS ? `${output.slice(0, SUMMARY_CHARS)}\n${output.slice(-SUMMARY_CHARS)}` : output;
  const lines = text
    .replace(/<\/?tool_use_error>/g, '')
    .replace(RULER, '$1$1')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !STATUS_LINE.test(line));
  const named = lines.findIndex((line) => ERROR_MESSAGE.test(line));
  const first = named >= 0 ? named : lines.findIndex((line) => ERROR_WORD.test(line) && !NOT_THE_CAUSE.test(line));
  return excerpt((first < 0 ? lines.slice(-2) : lines.slice(first, first + 2)).join('\n'), ERROR_CHARS) || 'no output';
}
