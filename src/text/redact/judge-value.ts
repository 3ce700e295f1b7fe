import type { Value } from './read-value.js';
import type { Secrecy } from './secret-names.js';
import { isStandIn, looksLikeSecret, looksRandom } from './value-shape.js';

/** In turn: `a=v`, `a: v` or `a = v`, `v` on the line under `a:`, `("a", "v")`, `<a>v</a>`, `a is v`, `a v`. */
export type Notation = 'tight' | 'field' | 'below' | 'argument' | 'element' | 'prose' | 'spaced';

/** Where a value stands: its name, and a short stretch of the text on either side. */
interface Surroundings {
  name: string;
  secrecy: Secrecy;
  form: Notation;
  before: string;
  separator: string;
  after: string;
}

const MIN_TOKEN_CHARS = 6;
const MIN_SPOKEN_TOKEN_CHARS = 8;
const MIN_HINTED_CHARS = 16;
const UUID_OR_COMMIT = /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{40})$/i;
const EXPRESSION =
  /^[!&*(]{0,2}[A-Za-z_$][\w$.?:]*!?(?:[([<](?:$|[A-Za-z_$.(["':]|\+\+|\d{1,4}$))|^[([{]|^\/.*\/[a-z]*$/;
const SENTENCE_WORD =
  /(?:^| )(?:the|a|an|is|are|be|to|of|in|for|from|with|or|and|not|no|must|your|enter|use|if|as|at|by|password|token|key|secret)(?: |$)/i;
const NAME_ITSELF =
  /^(?:[a-z]+\.)*(?:(?:api|access|auth|client|new|current|refresh|db|x[_-]api)[_ -]?)?(?:pass(?:word)?|token|secret|key)s?:? ?$/i;
const ENV_STYLE = /^[A-Z][A-Z\d_]*$/;
const LINE_START = /(?:^|\n|\\n)[ \t]*(?:[-+] *)?$/;
const LINE_END = /^[ \t]*(?:$|[\r\n#]|\\[nr])/;
const ABOUT_A_FLAG = /^(?:flags?|options?|argument|parameter|instead|when|which|that|[A-Z_]+)$/;
/** "12+", "8-64" and "32-byte" describe a password, as does what starts with a bracket or a dash. */
const MEASURE = /^\d+(?:[-+]\d*[a-z]*|-[a-z]+)$|^[^\w!@#$%]/;
const ADJECTIVE = /(?:ed|ing|wrong|correct|weak|long|short|fine|right|safe|secure|gone)$/;
const NETRC = /\b(?:machine|login)[ \t]+\S+\s+$/;

/** Decides whether the value beside a secret's name is a secret, or code or prose about one. */
export function isSecretValue(value: Value, around: Surroundings): boolean {
  const { head, quoted } = value;
  const { name, secrecy, form } = around;
  if (isStandIn(head) || head.toLowerCase() === name.toLowerCase()) return false;
  if (isElided(head, around) || isTestResult(around)) return false;
  if (!quoted && isExpression(head, around)) return false;
  // A quote that closes the string around the name: `input("Password: ")`, `"token=" + token`.
  if (quoted && /^(?:\s|[,;)\]}+.](?:$|[\s"',;)\]}]))/.test(head)) return false;
  if (/(?<!\\) /.test(head) && (!quoted || secrecy !== 'password')) return isPassphrase(value, around);
  if (secrecy === 'hint') return isGenerated(head, around);
  // The line under a name is more often the first key of a nested map.
  if (form === 'below') return !/^["']?:/.test(around.after) && isWordApart(head, secrecy);
  if (form === 'prose' || form === 'spaced' || form === 'argument') return isSpoken(value, around);
  if (NAME_ITSELF.test(head) && head !== 'secret' && !ENV_STYLE.test(name)) return false;
  if (secrecy === 'token' && head.length < MIN_TOKEN_CHARS) return looksLikeSecret(head) && /[a-z]/i.test(head);
  if (quoted) return !(/^[A-Z][a-z]+ /.test(head) && SENTENCE_WORD.test(head));
  return looksLikeSecret(head) || isLiteralPlace(head, around);
}

function isExpression(head: string, { name, form, after }: Surroundings): boolean {
  // In an env file a bracket is one more character of a password, unless the value ends by closing it.
  const env = form === 'tight' && ENV_STYLE.test(name);
  if (env && !/^[)\]}"']/.test(after) && !/[,(]$|["']/.test(head) && !after.startsWith(',')) return false;
  return EXPRESSION.test(head) && !looksRandom(head.replace(/[([<].*/, ''));
}

/** `sk-ant-...`, as manuals write it. */
function isElided(head: string, { after }: Surroundings): boolean {
  return after.startsWith('...') && head.length < MIN_HINTED_CHARS;
}

function isTestResult({ name, before, form }: Surroundings): boolean {
  if (form === 'tight' || name.toLowerCase() !== 'pass') return false;
  return /(?:---|tests?|checks?|all|to|will|should|now|first|second|this) $/i.test(before);
}

function isGenerated(head: string, { name, form, before }: Surroundings): boolean {
  if (/auth$|cred/i.test(name) && form !== 'spaced' && isUserAndPassword(head)) return true;
  if (head.length < MIN_HINTED_CHARS || !/^[\w+/=:-]+$/.test(head)) return false;
  if (form === 'argument' || (form === 'spaced' && !name.startsWith('-') && !/\b(?:my|this) $/i.test(before)))
    return false;
  const variable = ENV_STYLE.test(name) && name.includes('_');
  if (UUID_OR_COMMIT.test(head)) return variable;
  return (
    head.split(/[-_:/]/).some((part) => part.length >= MIN_HINTED_CHARS && looksRandom(part)) ||
    (variable && looksRandom(head))
  );
}

/** Docker and npm keep `user:password` in base64 under the name `auth`. */
function isUserAndPassword(head: string): boolean {
  const password = /^[\w.@-]+[:/]([^\s:/]+)$/.exec(head)?.[1];
  if (password && !/\.[a-z]+(?::|$)/.test(password) && hasDigitAndIsOdd(password) && !/^\d+$/.test(password))
    return true;
  return /^[A-Za-z\d+/]{8,}=*$/.test(head) && /^[ -~]+:[ -~]+$/.test(Buffer.from(head, 'base64').toString('latin1'));
}

function isPassphrase({ head, quoted }: Value, { name, secrecy, form, before }: Surroundings): boolean {
  if (secrecy === 'hint' || SENTENCE_WORD.test(head)) return false;
  if (quoted) return (form === 'tight' || form === 'field') && (ENV_STYLE.test(name) || /\d/.test(head));
  return secrecy === 'password' && LINE_START.test(before) && /^[\p{L}\d][\p{L}\d !@-]+$/u.test(head);
}

/** Prose, as in "the password is …", where the word after the name is usually no secret. */
function isSpoken(value: Value, around: Surroundings): boolean {
  const { head } = value;
  const { name, secrecy, form } = around;
  if (NAME_ITSELF.test(head)) return false;
  if (/^--?[a-z]/i.test(name)) return isFlagValue(value, secrecy);
  if (form === 'argument') return isWordApart(head, secrecy);
  return secrecy === 'token' ? isSpokenToken(head, around) : isSpokenPassword(value, around);
}

function isWordApart(head: string, secrecy: Secrecy): boolean {
  return secrecy === 'password' ? hasDigitAndIsOdd(head) || looksRandom(head) : looksRandom(head);
}

function isFlagValue({ head, quoted }: Value, secrecy: Secrecy): boolean {
  if (looksLikeSecret(head)) return secrecy === 'password' || head.length >= MIN_TOKEN_CHARS;
  return quoted || !(SENTENCE_WORD.test(head) || ABOUT_A_FLAG.test(head));
}

function isSpokenToken(head: string, { name, form }: Surroundings): boolean {
  if (head.length < MIN_SPOKEN_TOKEN_CHARS || !/^[\w+/=.~-]+$/.test(head)) return false;
  if (form === 'prose' || /[_A-Z]/.test(name.slice(1))) {
    return looksRandom(head) || (/\d{3}/.test(head) && looksLikeSecret(head));
  }
  return head.length >= MIN_HINTED_CHARS && looksRandom(head) && !UUID_OR_COMMIT.test(head);
}

function isSpokenPassword({ head, quoted }: Value, { name, form, before, after }: Surroundings): boolean {
  if (NETRC.test(before) || name === 'requirepass' || looksRandom(head)) return true;
  if (!quoted && MEASURE.test(head)) return false;
  if (hasDigitAndIsOdd(head)) return true;
  if (form === 'spaced') return quoted && (name === 'PASSWORD' || /\b(?:with|and) $/i.test(before));
  if (quoted) return !SENTENCE_WORD.test(head) && !/[(_./]/.test(head);
  if (looksLikeSecret(head)) return true;
  return /\bmy (?:\w+ )?$/i.test(before) && LINE_END.test(after) && !ADJECTIVE.test(head);
}

function hasDigitAndIsOdd(head: string): boolean {
  return /\d/.test(head) && looksLikeSecret(head);
}

/** Places where a bare word is data and not a variable: env files, flags, queries and YAML. */
function isLiteralPlace(head: string, { name, secrecy, form, before, separator, after }: Surroundings): boolean {
  if (form === 'element') return true;
  const isProperty = /^[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?$/.test(head);
  if (isProperty && (form !== 'tight' || /^(?:self|this|os|process|settings|config|args)\./.test(head))) return false;
  if (form === 'tight') {
    if (ENV_STYLE.test(name) || /^[-_]|[a-z]-[a-z]/i.test(name) || /[?&;]$/.test(before)) return true;
    return (
      !/^[,)]/.test(after) &&
      !/[(,] ?$|\.$/.test(before) &&
      !/^(?:self|this)\./.test(name) &&
      (head === 'secret' || !/token|key|pass|secret/i.test(head))
    );
  }
  if (/^[Xx]-|api-key$/i.test(name) && separator.startsWith(':')) return true;
  if (!LINE_START.test(before) || !LINE_END.test(after)) return false;
  const isIdentifier = /^[A-Z][a-z]+(?:[A-Z][a-z]+)+$|^[a-z]+(?:[A-Z][a-z]+)+$|^[A-Za-z]*_[A-Za-z_]+$/.test(head);
  if (isIdentifier && !ENV_STYLE.test(name)) return false;
  return (secrecy === 'password' || name.toLowerCase() !== 'token') && !/^(?:self|this)\./.test(name);
}
