import type { Rule, Span } from '../rule.js';
import { matchAt, readBefore } from '../rule.js';

const LOCAL_PART = /[\p{L}\p{N}][\p{L}\p{N}._%+'-]{0,63}$/u;
const DOMAIN = /@(?:[\p{L}\p{N}-]{1,63}\.){1,6}\p{L}{2,24}(?![\p{L}\p{N}]|:[\w~/])/uy;
/** An account on a host, a file such as logo@2x.png, or an address that is nobody's. */
const NO_PERSON =
  /^(?:git|no-?reply)@|@example\.(?:com|org|net)$|\.(?:png|jpe?g|svg|webp|gif|service|js|ts|json|patch)$/i;
const BEFORE_AN_ACCOUNT = /(?::\/\/\S*|\b(?:ssh|sftp)(?: -\S+(?: [^\s-]\S*)?){0,4} )$/;

export const mailRule: Rule = {
  triggers: ['@'],
  find(text: string, at: number, found: Span[]): number {
    const domain = matchAt(DOMAIN, text, at)?.[0];
    const local = domain && LOCAL_PART.exec(readBefore(text, at, 64))?.[0];
    if (!local) return at;
    const start = at - local.length;
    const before = readBefore(text, start, 120);
    // user@host after a scheme or ssh is an account. In a URL's path or query, it is an e-mail address.
    const isAccount = BEFORE_AN_ACCOUNT.test(before) && !/[=/]$/.test(before.replace(/:\/\/$/, ':'));
    if (!isAccount && !NO_PERSON.test(local + domain)) found.push({ start, end: at + domain.length, kind: 'email' });
    return at + domain.length;
  },
};
