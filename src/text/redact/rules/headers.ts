import { toValue, type Value } from '../read-value.js';
import { matchAt, type Rule, type Span, skip, spellings, startsWord } from '../rule.js';
import { isStandIn, looksLikeSecret, looksRandom } from '../value-shape.js';

const AUTHORIZATION =
  /authorization\\{0,7}["']?\]?[ \t]{0,8}(?::|=>?|,)[ \t]{0,8}\\{0,7}["'`]?((?:bearer|basic|token|bot|api-?key|key|ssws|negotiate|ntlm|oauth|splunk|[a-z\d]{1,12}-[a-z\d-]{2,16}(?= [^\s=]{1,40}=\w| \w{20})) {1,4})?/iy;
const SCHEME = /(?:bearer|basic)(?: {1,4}|%20)/iy;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code ends a value
const CREDENTIAL = /[^\s"'`\\,;&)<\x1b]*/y;
const COOKIE_HEADER = /(?:cookies?\\{0,7}["']?\]?[ \t]{0,8}[:= ]|-b )[ \t]{0,8}\$?\\{0,7}["']?/iy;
const COOKIE_NAME = /([\w.%-]{1,100})=(?:\\{0,3}"(?=\w))?/y;
const COOKIE_GAP = /\\{0,3}"?; ?/y;
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;
const SESSION_NAME = /sess|sid|auth|token|jwt|csrf|xsrf|remember|login/i;
const MIN_BARE_CREDENTIAL_CHARS = 12;
const MIN_HEADER_WORD_CHARS = 6;

export const headerRules: Rule[] = [
  { triggers: spellings('authorization'), find: findAuthorization },
  { triggers: spellings('bearer', 'basic '), find: findScheme },
  { triggers: [...spellings('cookie'), '-b '], find: findCookies },
];

function findAuthorization(text: string, at: number, found: Span[]): number {
  const header = matchAt(AUTHORIZATION, text, at);
  if (!header) return at;
  const start = at + header[0].length;
  const { end, head } = readCredential(text, start);
  const afterScheme = header[1] && head.length >= MIN_HEADER_WORD_CHARS && !/^(?:token|header)s?$/i.test(head);
  if (!isStandIn(head) && !/[([{$]|^\w+=$/.test(head.slice(0, afterScheme ? 1 : undefined))) {
    if (afterScheme || looksLikeSecret(head)) found.push({ start, end });
  }
  return end;
}

/** Outside a header, "bearer" and "basic" are ordinary words, so the value must prove itself. */
function findScheme(text: string, at: number, found: Span[]): number {
  const start = skip(SCHEME, text, at);
  if (start === at || !startsWord(text, at)) return at;
  const { end, head } = readCredential(text, start);
  if (head.length < MIN_BARE_CREDENTIAL_CHARS || !/^[\w.~+/=|%-]+$/.test(head)) return end;
  const secret = /^basic/i.test(text.slice(at, start))
    ? /^[ -~]+:[ -~]*$/.test(Buffer.from(head, 'base64').toString('latin1'))
    : !isStandIn(head) && looksLikeSecret(head);
  if (secret) found.push({ start, end });
  return end;
}

function findCookies(text: string, at: number, found: Span[]): number {
  let next = skip(COOKIE_HEADER, text, at);
  if (next === at) return at;
  for (;;) {
    const pair = matchAt(COOKIE_NAME, text, next);
    if (!pair) return next;
    const [{ length }, name = ''] = pair;
    const start = next + length;
    const { end, head } = readCredential(text, start);
    const secret = SESSION_NAME.test(name) || looksRandom(head);
    if (secret && !COOKIE_ATTRIBUTE.test(name) && !isStandIn(head)) found.push({ start, end });
    next = skip(COOKIE_GAP, text, end);
    if (next === end) return end;
  }
}

function readCredential(text: string, start: number): Value {
  const end = skip(CREDENTIAL, text, start);
  return toValue(text, start, end > start && text[end - 1] === '.' ? end - 1 : end, false);
}
