// Secrets in URLs and connection strings, and e-mail addresses.

import { createGroupRule, matchAt, type Rule, readBefore, type Span, spellings } from '../rule.js';
import { isStandIn, looksRandom } from '../value-shape.js';

// People leave `@`, `#` and `/` unescaped in passwords, so the last `@` before the host counts.
const USER_AND_PASSWORD =
  /:(?:\\{0,4}\/){2}([^\s:/"'`<>\\[]{0,128}|\[REDACTED[:a-z-]{0,25}\]):(?!\d{1,5}(?:[/?#,]|\\\/))((?:(?!:\/\/)[^\s"`@]){0,2000}(?:@(?:[^\s"'`@/?,]{0,100}|[^\s"'`@.:,]{0,40}(?=@[\w-]{1,63}[.:]))){0,4})@(?=[\w[$<{/%-])/dy;
const USER_ALONE = /:(?:\\{0,4}\/){2}([\w.~%+=-]{16,512})(?::(?:x-oauth-basic)?)?@/dy;
const SCHEME_ENDS = ['://', ':\\/', ':\\\\/'];
const GO_DSN = /(?<=[\w-]:([^\s:"'`]{1,128}))@(?:tcp|unix)\(/dy;
const ORACLE_DSN = /(?:jdbc:oracle:\w{1,8}:|sqlplus (?:-\w{1,8} )?)\w{1,64}\/([^\s@]{1,128})/dy;

/** Each host's path up to the part that grants access. */
const WEBHOOKS: [string, RegExp][] = [
  ['hooks.slack.com', /[\w.]{15}\\?\/(?:services|workflows|triggers|actions|commands)\\?\//y],
  ['/api/webhooks/', /(?<=discord(?:app)?\.com)\/api\/webhooks\/\d{1,30}\//y],
  ['webhook.office.com/', /[\w.]{18}\/webhookb2\//y],
  ['outlook.office.com/webhook/', /[\w.]{18}\/webhook\//y],
  ['hooks.zapier.com/', /[\w.]{16}\/hooks\/catch\//y],
  ['/open-apis/bot/v2/hook/', /[\w/-]{23}/y],
];
const WEBHOOK_SECRET = /((?:[\w@/-]|\\\/){8,400})/;

const QUERY_NAMES = 'key sig signature code hmac jwt sas session sessionid sessionId sid ticket'.split(' ');
const QUERY_FIELD = /(?<=(?:[?&]|&amp;|, ?(?=signature)|\\u0026)(?:x-[a-z]{3,4}-|oauth_)?)[a-z]{3,9}=([\w%+/=.~-]*)/diy;
const MIN_QUERY_SECRET_CHARS = 12;

const LOCAL_PART = /[\p{L}\p{N}][\p{L}\p{N}._%+'-]{0,63}$/u;
const DOMAIN = /@(?:[\p{L}\p{N}-]{1,63}\.){1,6}\p{L}{2,24}(?![\p{L}\p{N}]|:[\w~/])/uy;
/** An account on a host, a file such as logo@2x.png, or an address that is nobody's. */
const NO_PERSON =
  /^(?:git|no-?reply)@|@example\.(?:com|org|net)$|\.(?:png|jpe?g|svg|webp|gif|service|js|ts|json|patch)$/i;
const BEFORE_AN_ACCOUNT = /(?::\/\/\S*|\b(?:ssh|sftp)(?: -\S+(?: [^\s-]\S*)?){0,4} )$/;

export const urlRules: Rule[] = [
  createGroupRule(SCHEME_ENDS, USER_AND_PASSWORD, (value) => !isStandIn(value)),
  createGroupRule(SCHEME_ENDS, USER_ALONE, looksRandom),
  createGroupRule(['@tcp(', '@unix('], GO_DSN, (value) => !isStandIn(value)),
  createGroupRule(['jdbc:oracle:', 'sqlplus '], ORACLE_DSN, (value) => !isStandIn(value)),
  ...WEBHOOKS.map(([trigger, path]) =>
    createGroupRule([trigger], new RegExp(path.source + WEBHOOK_SECRET.source, 'dy'), () => true, 'webhook'),
  ),
  createGroupRule(spellings(...QUERY_NAMES.map((name) => `${name}=`)), QUERY_FIELD, isQuerySecret),
  { triggers: ['@'], find: findMail },
];

/** Names such as `key` and `code` mean a secret only in a query, and with a generated value. */
function isQuerySecret(head: string): boolean {
  return head.length >= MIN_QUERY_SECRET_CHARS && (looksRandom(head) || /^(?=.*\d)[A-Za-z\d%]+$/.test(head));
}

function findMail(text: string, at: number, found: Span[]): number {
  const domain = matchAt(DOMAIN, text, at)?.[0];
  const local = domain && LOCAL_PART.exec(readBefore(text, at, 64))?.[0];
  if (!local) return at;
  const start = at - local.length;
  const before = readBefore(text, start, 120);
  // user@host after a scheme or ssh is an account. In a URL's path or query, it is an e-mail address.
  const isAccount = BEFORE_AN_ACCOUNT.test(before) && !/[=/]$/.test(before.replace(/:\/\/$/, ':'));
  if (!isAccount && !NO_PERSON.test(local + domain)) found.push({ start, end: at + domain.length, kind: 'email' });
  return at + domain.length;
}
