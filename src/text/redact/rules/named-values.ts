import { isSecretValue, type Notation } from '../judge-value.js';
import { readValue, toValue, type Value } from '../read-value.js';
import { createGroupRule, matchAt, type Rule, readBefore, type Span, skip } from '../rule.js';
import { NAME_TRIGGERS, rateName } from '../secret-names.js';
import { isStandIn, looksLikeSecret } from '../value-shape.js';

const NAME_REST = /[\wñ-]{0,48}/y;
const NAME_START = /(?<=(?:\\[nrt]|\[[\d;]{1,12}m|^|[^\w.-])([\w.-]{0,80}?))/y;
const MAY_HAVE_VALUE = /[^.,;)/\r]/y;
/** Prose writes `api_key` as two words. */
const KEY_QUALIFIER = /(?<=\b(?:api|access|secret|license) )key\b/iy;
const QUOTE = String.raw`\\{0,15}["'\x60]`;
const COLOUR = String.raw`(?:(?:\x1b|\\u001b)\[[\d;]{0,12}m){0,2}`;
const SPACE = String.raw`${COLOUR}[ \t\xa0]{0,40}${COLOUR}`;

/** What may stand between a name and its value; the first that fits decides the form. */
const SEPARATORS = (
  [
    ['field', String.raw`(?:${QUOTE})?,?(?:\s|\\n){1,40}(?:${QUOTE})?value(?:${QUOTE})?[:=] ?`],
    ['field', ' ?: ?(?:str|string|String|&str|SecretStr) ?= ?'],
    ['below', String.raw`(?:${QUOTE}| is)?:[ \t]{0,8}(?:\r?\n|\\n){1,2}(?:\x60{3}\w{0,8}\r?\n)?[ \t]{0,40}(?:- )?`],
    ['tight', String.raw`${COLOUR}(?:=(?![=>\s])|%3D|:-(?=\w))${COLOUR}`],
    [
      'field',
      String.raw`(?:${QUOTE}\]?|\*\*)?${SPACE}(?::=|\?=|=>|={1,3}|:(?!:)|：)(?:\*\* )?${SPACE}(?:\[\s{0,40}(?=${QUOTE}))?`,
    ],
    [
      'argument',
      String.raw`${QUOTE}(?:, ?|\) ?(?:\|\||\?\?|or) )(?=${QUOTE})| (?:\|\||\?\?) (?=${QUOTE})|\((?=${QUOTE})`,
    ],
    ['element', String.raw`>(?:<!\[CDATA\[|(?=[^<\n]{1,400}</))`],
    [
      'prose',
      String.raw`\x60?(?: (?:for|of|to|on)(?: [\w@.-]{1,40}){1,4}?)?(?:(?: (?:is|are|was|ist|est|es|é|to|as|should be|will be))(?: (?:now|still|just|set to))?:?|:) {1,4}`,
    ],
    ['prose', String.raw`(?:'s| [-–→|]| ->| \([\w -]{1,30}\):) {1,20}`],
    ['spaced', String.raw`[ \t]{1,8}(?!-)`],
  ] satisfies [Notation, string][]
).map(([form, source]) => ({ form, pattern: new RegExp(source, 'y') }));

const BLOCK_SCALAR = /[|>][+-]?\d?[ \t]{0,8}(?:\r?\n|\\n)/y;
const NEXT_ITEM = /\\{0,7}["'],\s{0,40}(?=\\{0,7}["'])/y;
const INDENT = /[ \t]*/y;
const LINE = /[^\r\n]*/y;
const LINE_BREAK = /\r?\n/y;
const ESCAPED_BLOCK_LINE = /[^\\"]*/y;
const YAML_WORDS = /(?: [^\s#"'`\\]{1,40}){1,7}(?= {0,8}(?:$|[\r\n]| #))/y;
const MAX_PEEK_CHARS = 300;
const MAX_INDENT = 200;
const INNER_NAME = new RegExp(String.raw`(?:${NAME_TRIGGERS.join('|')})[\w-]{0,12}(?:=|:(?!:)|%3D)`, 'g');
const ASSIGNED_NEXT = /[ \t]{0,8}[:=]|(?<==)(?:\\{0,15}["']| )/y;
const MAX_INNER_NAMES = 7;
const MIN_CROWDED_CHARS = 24;
const MAX_LAST_NAME_CHARS = 32;

/** "Password" in languages whose word for it is no identifier. */
const FOREIGN_NAMES =
  '密码,密碼,密钥,口令,パスワード,비밀번호,пароль,Пароль,mot de passe,Mot de passe,hasło,Hasło'.split(',');
// These scripts put no space after a word, so the value is the run of ASCII that follows.
const FOREIGN_VALUE = new RegExp(
  `(?:${FOREIGN_NAMES.join('|')}) ?(?:是|为|為|は|는|est |to |это )?[ :：=—]{0,4}["'\`“「]?([!#-&(-+\\--[\\]-_a-~]{4,200})`,
  'dy',
);

export const namedValueRules: Rule[] = [
  { triggers: NAME_TRIGGERS, find: findNamedValue },
  createGroupRule(FOREIGN_NAMES, FOREIGN_VALUE, (value) => !isStandIn(value) && looksLikeSecret(value)),
];

function findNamedValue(text: string, at: number, found: Span[]): number {
  const nameEnd = skip(NAME_REST, text, at);
  if (!matchAt(MAY_HAVE_VALUE, text, nameEnd)) return nameEnd;
  const lead = matchAt(NAME_START, text, at)?.[1] ?? '';
  const word = lead + text.slice(at, nameEnd);
  const name = matchAt(KEY_QUALIFIER, text, at) ? `api_${word}` : word;
  const secrecy = rateName(name);
  if (!secrecy) return nameEnd;
  for (const { form, pattern } of SEPARATORS) {
    const valueStart = skip(pattern, text, nameEnd);
    if (valueStart === nameEnd) continue;
    const before = readBefore(text, at - lead.length, MAX_INDENT);
    const separator = text.slice(nameEnd, valueStart);
    const read = (source: string): Value =>
      (form === 'field' && readBlockScalar(source, valueStart, before)) || readValue(source, valueStart);
    // Only a secret is read to its end: a value that is let through is searched for names in turn.
    const value = read(text.slice(0, valueStart + MAX_PEEK_CHARS));
    if (isCrowded(value)) return addValue(text, read(text), found);
    const after = text.slice(value.end, value.end + MAX_INDENT);
    const around = { name, secrecy, form, before, separator, after };
    const phrase = readPhrase(text, value, form === 'element' || separator === ': ');
    const isPhrase = phrase && isSecretValue(phrase, around);
    if (!isPhrase && !isSecretValue(value, around)) return nameEnd;
    const end = addValue(text, isPhrase ? phrase : read(text), found);
    return separator.trimEnd().endsWith('[') && value.quoted ? findMoreItems(text, end, found) : end;
  }
  return nameEnd;
}

/** Returns where the search goes on. A bare value may end in a name that has a value of its own. */
function addValue(text: string, { start, end, quoted }: Value, found: Span[]): number {
  found.push({ start, end });
  return !quoted && matchAt(ASSIGNED_NEXT, text, end) ? Math.max(start, end - MAX_LAST_NAME_CHARS) : end;
}

/**
 * In `pass:pass:pass:…` each name's value is the rest of the run, which would be judged once for every
 * name. No prose or code looks like that, so the run is replaced unjudged.
 */
function isCrowded({ head, quoted }: Value): boolean {
  if (quoted || head.length < MIN_CROWDED_CHARS) return false;
  INNER_NAME.lastIndex = 0;
  let names = 0;
  while (names <= MAX_INNER_NAMES && INNER_NAME.test(head)) names++;
  return names > MAX_INNER_NAMES;
}

/** The other strings of a list whose first string is a secret. */
function findMoreItems(text: string, firstEnd: number, found: Span[]): number {
  let done = firstEnd;
  for (let at = skip(NEXT_ITEM, text, done); at > done; at = skip(NEXT_ITEM, text, done)) {
    const { start, end } = readValue(text, at);
    found.push({ start, end });
    done = end;
  }
  return done;
}

/** YAML needs no quotes around a value with spaces. */
function readPhrase(text: string, value: Value, allowed: boolean): Value | undefined {
  const end = allowed && !value.quoted ? skip(YAML_WORDS, text, value.end) : value.end;
  return end > value.end ? toValue(text, value.start, end, false) : undefined;
}

/** The lines under `key: |` that are indented deeper than the key. */
function readBlockScalar(text: string, at: number, before: string): Value | undefined {
  let line = skip(BLOCK_SCALAR, text, at);
  if (line === at) return undefined;
  const start = skip(INDENT, text, line);
  if (text[line - 1] === 'n') return toValue(text, start, skip(ESCAPED_BLOCK_LINE, text, start), true);
  const keyColumn = before.length - before.lastIndexOf('\n') - 1;
  let end = start;
  while (skip(INDENT, text, line) - line > keyColumn) {
    end = skip(LINE, text, line);
    line = skip(LINE_BREAK, text, end);
  }
  return toValue(text, start, end, true);
}
