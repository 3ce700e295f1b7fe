import { createGroupRule, type Rule, spellings } from '../rule.js';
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

export const urlRules: Rule[] = [
  createGroupRule(SCHEME_ENDS, USER_AND_PASSWORD, (value) => !isStandIn(value)),
  createGroupRule(SCHEME_ENDS, USER_ALONE, looksRandom),
  createGroupRule(['@tcp(', '@unix('], GO_DSN, (value) => !isStandIn(value)),
  createGroupRule(['jdbc:oracle:', 'sqlplus '], ORACLE_DSN, (value) => !isStandIn(value)),
  ...WEBHOOKS.map(([trigger, path]) =>
    createGroupRule([trigger], new RegExp(path.source + WEBHOOK_SECRET.source, 'dy'), () => true, 'webhook'),
  ),
  createGroupRule(spellings(...QUERY_NAMES.map((name) => `${name}=`)), QUERY_FIELD, isQuerySecret),
];

/** Names such as `key` and `code` mean a secret only in a query, and with a generated value. */
function isQuerySecret(head: string): boolean {
  return head.length >= MIN_QUERY_SECRET_CHARS && (looksRandom(head) || /^(?=.*\d)[A-Za-z\d%]+$/.test(head));
}
