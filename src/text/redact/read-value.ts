import { matchAt, skip } from './rule.js';
import { MAX_JUDGED_CHARS } from './value-shape.js';

export interface Value {
  start: number;
  end: number;
  quoted: boolean;
  /** The value's beginning, to judge it by. */
  head: string;
}

const OPENING_QUOTE = /(?:[bru$@](?=["']))?(\\{0,15})("""|'''|["'`“‘])/y;
const CLOSING_QUOTES: Record<string, string> = { '“': '”', '‘': '’' };
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code ends a value
const BARE_RUN = /[^\s"'`\\\x1b]*/y;
const SHELL_ESCAPE = /\\[!$&#*()@;]|\\ (?=\w)|["'](?=[A-Za-z\d]{2})/y;
const NEXT_FIELD = /[;,&](?:amp;)?[A-Za-z_][\w.-]{0,40}[=:]|&&|\|\||<\/|[，。；]/;
const TRAILING_PUNCTUATION = ',;.:)]}>&|';

/** Reads the quoted string or the bare word at `at`. */
export function readValue(text: string, at: number): Value {
  const opening = matchAt(OPENING_QUOTE, text, at);
  if (!opening) return toValue(text, at, findBareEnd(text, at), false);
  const [{ length }, escapes = '', quote = ''] = opening;
  const start = at + length;
  const end = findClosingQuote(text, start, CLOSING_QUOTES[quote] ?? quote, escapes.length);
  return toValue(text, start, end, true);
}

export function toValue(text: string, start: number, end: number, quoted: boolean): Value {
  return { start, end, quoted, head: text.slice(start, Math.min(end, start + MAX_JUDGED_CHARS)) };
}

/**
 * JSON inside JSON puts 1, 3, 7… backslashes before its quotes, and more before a quote that belongs
 * to the value. A string that was cut off ends with its line.
 */
function findClosingQuote(text: string, start: number, quote: string, depth: number): number {
  let escapes = 0;
  for (let i = start; i < text.length; i++) {
    const char = text[i];
    if ((char === '\n' || char === '\r') && quote.length === 1) return i;
    if (char === quote[0] && text.startsWith(quote, i)) {
      if (escapes < depth) return i - escapes;
      if (escapes % (2 * depth + 2) === depth) return i - depth;
    }
    escapes = char === '\\' ? escapes + 1 : 0;
  }
  return text.length;
}

function findBareEnd(text: string, start: number): number {
  let end = start;
  for (;;) {
    // Reading in steps keeps a long line of `a=1&b=2&…` from being read once for each field.
    const step = text.slice(end, end + MAX_JUDGED_CHARS);
    const run = skip(BARE_RUN, step, 0);
    const field = step.slice(0, run).search(NEXT_FIELD);
    end += field < 0 ? run : field;
    if (field >= 0) break;
    if (run === MAX_JUDGED_CHARS) continue;
    const escaped = end > start ? skip(SHELL_ESCAPE, text, end) : end;
    if (escaped === end) break;
    end = escaped;
  }
  while (end > start && TRAILING_PUNCTUATION.includes(text[end - 1] as string)) end--;
  return end;
}
