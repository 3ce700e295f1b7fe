import { spellings } from './rule.js';

/**
 * How surely a name means a secret. A `password` may be any word; a `token` is also a lexer's word,
 * so short values stay; a `hint` (`key`, `auth`) counts only with a generated value.
 */
export type Secrecy = 'password' | 'token' | 'hint';

export const NAME_TRIGGERS = spellings(
  ...'pass pwd pw secret token key auth cred salt pepper _pat _sk sess dsn psk'.split(' '),
  ...'senha contrase kennwort wachtwoord'.split(' '),
);

const SUFFIX =
  /(?:_(?:value|base|b_64|base_64|hex|data|str|string|raw|plain|text|prod|production|dev|test|staging|live|old|new|v|\d+)){1,3}$/;
const PASSWORD =
  /(?:passw(?:or)?d|passwort|pass_?phrase|passcode|secret|(?:^|_)(?:senha|kennwort|wachtwoord|contraseña|psk)|_(?:pwd?|pass)|(?:require|store|key|ssh|db|pg)pass)$/;
const TOKEN =
  /(?:token|(?:^|_)(?:pwd?|pass)|_pat|(?:api|access|secret|private|priv|signing|encryption|master|account|app|auth|license|licence|subscription|service|service_role|admin|shared|preshared|deploy|hmac|jwt|aes|session|consumer|client|webhook|functions)_?key)s?$/;
const HINT = /(?:^|_)(?:keys?|auth|creds?|credentials?|sk|salt|pepper|secrets|passwords|dsn)$|(?:php|j)sess(?:ion)?id$/;
const SECRET_WORD_INSIDE = /(?:^|_)(?:password|secret|token|api_key)_/;
const NOT_SECRET =
  /(?:^|_)(?:max|min|num|total|input|output|prompt|completion|cached|page|continuation|cancellation|eos|bos|pad|unk|mask|sep|public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|dedup|has|is|use|show|require|first|second|single|last|old(?=_pwd))_(?:[a-z]+_)?(?:tokens?|keys?|pass|pwd|password)$|_(?:id|ids|name|file|path|dir|url|uri|arn|type|hash|sha|env|ref)$/;

const MAX_REMEMBERED_NAMES = 2000;
const ratings = new Map<string, Secrecy | undefined>();

/** The same few names make up most calls, so ratings are remembered. */
export function rateName(name: string): Secrecy | undefined {
  if (ratings.has(name)) return ratings.get(name);
  if (ratings.size >= MAX_REMEMBERED_NAMES) ratings.clear();
  // A slice would keep the whole text that it came from alive.
  const copy = [...name].join('');
  ratings.set(copy, rateWords(copy));
  return ratings.get(copy);
}

function rateWords(name: string): Secrecy | undefined {
  const words = name
    .replace(/([a-z])([A-Z])|([A-Za-z])(\d)/g, '$1$3_$2$4')
    .replace(/[._-]+/g, '_')
    .toLowerCase()
    .replace(SUFFIX, '');
  if (NOT_SECRET.test(words)) return undefined;
  if (PASSWORD.test(words)) return 'password';
  if (TOKEN.test(words)) return words.endsWith('tokens') ? 'hint' : 'token';
  return HINT.test(words) || SECRET_WORD_INSIDE.test(words) ? 'hint' : undefined;
}
