/** Values are judged by their beginning, so that the patterns here never meet a long input. */
export const MAX_JUDGED_CHARS = 200;

const REFERENCE = new RegExp(
  [
    /^\\{0,4}\$(?:[{(]|\d$|env:|[A-Z_][A-Z\d_]*(?:$|[/:$.\\-])|[A-Za-z_]+\d?(?:$|[.[]|->))/,
    /^(?:%\w+%$|%\(?\w*\)?[sdvq]$|[#%]\{|\{\{|\{[\w.[\]'"() -]*\}?$|<[^>]*>$|<%|<[a-z_ -]+$|@\w+@$)/,
    /^(?:-?\[REDACTED|\[[A-Za-z_ -]+\]$|(?:op|vault|env|file|urn):|arn:aws|!(?:Ref|Sub|vault|secret)\b)/,
  ]
    .map((part) => part.source)
    .join('|'),
);
const PLACEHOLDER =
  /^(?:[\W_]*|[xX*•.-]+|[\w-]{0,14}(?:\.\.\.|…|\*{3,})\w{0,4}|(?:[a-z]+[-_])?your[-_ ]?[a-z_ -]*|[a-z_-]+[-_]here)$/i;
const ENV_NAME = /^(?:[A-Z][A-Z\d]*_)*(?:KEY|TOKEN|SECRET|PASSWORD|PASS|PWD|PAT)$/;
const KEYWORDS = new Set(
  `true false null nil none undefined yes no on off empty unset set required optional missing
  invalid expired hidden masked redacted placeholder todo tbd n/a string str text number int integer
  bool boolean bytes any unknown object void varchar include omit same-origin inherit read write
  enabled disabled bearer basic auto default value await new function async self this`.split(/\s+/),
);
const PATH = /^(?:~\/|\.{1,2}\/|[A-Za-z]:\\|https?:\/\/|\/(?:[a-z_.-]+|Users|Library)\/)/;

/** Whether a value only stands for a secret: a variable, a template, a mask, a type or a path. */
export function isStandIn(value: string): boolean {
  // Base64 may begin with a slash, and a generated password with a brace or a dollar sign.
  const isGenerated = /^[/{$](?=.*\d)(?=.*[a-z][A-Z])[A-Za-z\d+/]{16,}[=}]{0,2}$/.test(value) && looksRandom(value);
  if (isGenerated) return false;
  return (
    REFERENCE.test(value) ||
    PLACEHOLDER.test(value) ||
    ENV_NAME.test(value) ||
    KEYWORDS.has(value.toLowerCase()) ||
    PATH.test(value)
  );
}

const WORD_PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const MIN_RANDOM_CHARS = 8;
const MAX_WORD_CHARS = 19;
const MAX_ABBREVIATION_CHARS = 15;
const MIN_MEAN_WORD_CHARS = 3;

/** Names break into word-sized pieces at changes of case and at digits; generated strings do not. */
export function looksRandom(value: string): boolean {
  const pieces = value.match(WORD_PIECE) ?? [];
  const length = pieces.join('').length;
  if (length < MIN_RANDOM_CHARS) return false;
  return (
    length / pieces.length < MIN_MEAN_WORD_CHARS ||
    pieces.some((piece) => piece.length > MAX_WORD_CHARS) ||
    (length > MAX_ABBREVIATION_CHARS && pieces.filter(isPronounceable).join('').length < length / 2) ||
    /\d[A-Za-z]+\d+[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]+\d{2}|[a-z][A-Z]{2,}[a-z][A-Z]{2}/.test(value)
  );
}

function isPronounceable(piece: string): boolean {
  return piece.length > 2 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}|q[^ul]|[jvz][^aeiouyz]/i.test(piece);
}

const NAME = /^[&*@:]{0,2}[\p{L}_][\p{L}\d_]*(?:(?:\??\.|::|->|[-/])[\p{L}_][\p{L}\d_]*)*[?!]?$/u;
const DIGITS_IN_NAMES = /(?:base|sha|md|utf|u?int|oauth|argon|ed|[a-z]*_[uiv]|\b[suiv])\d{1,5}/gi;

/** Whether a bare value could be neither a word of a sentence nor a name in a program. */
export function looksLikeSecret(value: string): boolean {
  if (value.length < 4 || /[^\p{ASCII}\p{Script=Latin}\p{Script=Cyrillic}]/u.test(value)) return false;
  if (looksRandom(value)) return true;
  if (!NAME.test(value)) return !/^[\p{L}'’*|:.-]+$/u.test(value);
  return !value.includes('.') && /\d/.test(value.replace(DIGITS_IN_NAMES, ''));
}
