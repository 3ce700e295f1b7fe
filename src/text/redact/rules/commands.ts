import { readValue, toValue, type Value } from '../read-value.js';
import { matchAt, type Rule, type Span, skip, startsWord } from '../rule.js';
import { isStandIn } from '../value-shape.js';

/** A command's arguments, across continuation lines, up to the next command. */
const ARGUMENTS = /(?:\\{1,2}\r?\n|[^\n|;&]|[|;&](?![\s|&])|(?<=\w);(?= [\w-]{1,40}=)){0,4000}/y;

/** Programs, and what precedes a password among their arguments. `-p` alone is as often a port. */
const PASSWORD_OPTIONS: [string[], RegExp][] = [
  [['mysql', 'mariadb', '7z ', '7za ', 'rar '], /\s-p(?!\s|$|\d{1,5}:\d)/g],
  // With a space, mysql takes the next word for a database, but people type their password there.
  [['mysql'], /\s-p (?=[A-Za-z]{0,40}[\d!@#])(?![\d:.]{1,30}\s)/g],
  [['smbclient', 'rpcclient'], /\s-U ?[\w\\/.@-]{1,64}%/g],
  [['auth=(', 'HTTPBasicAuth('], /^(?:auth=|HTTPBasicAuth)\([^,()]{1,64}, ?(?=\\?["'])/g],
  [['sshpass'], /^sshpass\s{1,8}-p\s{0,8}/g],
  [['docker login', 'podman login', 'registry login', 'oc login', 'az login', 'cf login'], /\s-p[\s=]{0,8}/g],
  [['mongo'], /^mongo(?:sh|dump|restore|export|import)?(?: .{0,300}?)? -p {1,8}(?!\d{1,5}:)/g],
  [['redis-cli', 'valkey-cli'], /\s(?:-a|AUTH|auth)\s{1,8}/g],
  [['sqlcmd', 'bcp ', 'mosquitto_', 'zip ', 'ipmitool'], /\s-P\s{0,8}/g],
  [['ldapsearch', 'ldapadd', 'ldapmodify', 'ldapwhoami', 'add-generic-password'], /\s-w\s{1,8}(?!-)/g],
  [['openssl'], /\s(?:pass:|-k\s{1,8})/g],
  [['ssh-keygen'], /\s-[NP]\s{1,8}/g],
  [
    ['htpasswd'],
    /^htpasswd -\w{0,4}(?:n\w{0,3}b|b\w{0,3}n)\w{0,4} \S{1,64} |^htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,64} /g,
  ],
  [['secret set'], /\s(?:-b|--body)[\s=]{1,8}/g],
  [['vault login'], /^vault login (?=s\.)/g],
  [['ConvertTo-SecureString', 'convertto-securestring'], /^\S{22} (?:-String )?(?=\\?["'])/gi],
  [['IDENTIFIED ', 'identified '], /^identified (?:with \w{1,40} )?by (?=\\?["'])/gi],
];

/** Programs, and what precedes `user:password` among their arguments. */
const USER_OPTIONS: [string[], RegExp][] = [
  [['curl'], /\s(?:-[a-zA-Z]{0,6}[uU]\s{0,8}|--(?:proxy-)?user[\s=]{1,8})/g],
  [['http ', 'https ', 'xh '], /\s(?:-a|--auth)[\s=]{1,8}/g],
];

const PIPED_PASSWORD =
  /(?:echo|printf) (?:-n |['"]?%s['"]? )?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'|]{1,200})) {0,4}\| {0,4}(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,120}--(?:password-stdin|with-token))/dy;

export const commandRules: Rule[] = [
  ...PASSWORD_OPTIONS.map(([programs, option]) => createOptionRule(programs, option, readValue)),
  ...USER_OPTIONS.map(([programs, option]) => createOptionRule(programs, option, readAfterColon)),
  { triggers: ['echo ', 'printf '], find: findPipedPassword },
];

function createOptionRule(programs: string[], option: RegExp, read: (text: string, at: number) => Value): Rule {
  return {
    triggers: programs,
    find(text: string, at: number, found: Span[]): number {
      if (!startsWord(text, at)) return at;
      const commandEnd = skip(ARGUMENTS, text, at);
      let done = at;
      for (const { 0: lead, index } of text.slice(at, commandEnd).matchAll(option)) {
        if (at + index < done) continue;
        const { start, end, head } = read(text, at + index + lead.length);
        if (!isStandIn(head)) found.push({ start, end });
        done = end;
      }
      return Math.max(done, commandEnd);
    },
  };
}

/** With an empty password, as in `-u KEY:`, the user name is the secret. */
function readAfterColon(text: string, at: number): Value {
  const { start, end, head, quoted } = readValue(text, at);
  const colon = head.replace(/^\[REDACTED:/, '[REDACTED-').indexOf(':');
  if (colon < 0) return toValue(text, text[end] === ':' ? start : end, end, quoted);
  if (start + colon + 1 < end) return toValue(text, start + colon + 1, end, quoted);
  return quoted ? toValue(text, start, end - 1, quoted) : readValue(text, end);
}

function findPipedPassword(text: string, at: number, found: Span[]): number {
  const place = matchAt(PIPED_PASSWORD, text, at)?.indices?.slice(1).find(Boolean);
  if (place && !isStandIn(text.slice(...place))) found.push({ start: place[0], end: place[1] });
  return at;
}
