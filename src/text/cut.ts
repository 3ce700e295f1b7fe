const ELLIPSIS = '…';
const LINE_BREAK_MARK = ' ⏎ ';

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const ANSI_SEQUENCE = /\u001b\[[0-9;?]{0,32}[ -/]?[@-~]/g;

// Cutting comes after redaction, always: half a secret matches no pattern.

export function head(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, Math.max(0, limit - 1)).toWellFormed()}${ELLIPSIS}`;
}

export function tail(text: string, limit: number): string {
  return text.length <= limit ? text : `${ELLIPSIS}${text.slice(text.length - limit + 1).toWellFormed()}`;
}

/** Both ends, since the point of a long paste is stated before it or after it. */
export function ends(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const first = Math.ceil(limit * 0.6);
  return `${head(text, first)} ${tail(text, Math.max(1, limit - first - 1))}`;
}

/** One line of at most `limit` characters, with line breaks shown and no control characters. */
export function excerpt(text: string, limit: number, cut: typeof head = head): string {
  // The first cut keeps the cost of tidying independent of the text's size.
  const rough = cut(text.trim(), limit * 2);
  const tidy = rough
    .replace(ANSI_SEQUENCE, '')
    .replace(/(?!\n)\p{Cc}/gu, ' ')
    .replace(/[\n\u2028\u2029]\s*/g, LINE_BREAK_MARK)
    .replace(/ {2,}/g, ' ');
  return cut(tidy, limit);
}

/** Letters and digits only, in lower case: what is left of a quote however it was wrapped or escaped. */
export function squeeze(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\\[nrt]/g, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
