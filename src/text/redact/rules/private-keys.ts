import { matchAt, type Rule, readBefore, type Span, skip } from '../rule.js';

const KIND = 'private-key';
const ARMOUR = /(?<=(BEGIN|END) [A-Z\d ]{0,30})PRIVATE KEY(?: BLOCK)? ?-{0,5}/y;
const PUTTY_HEAD = /Private-Lines: \d{1,4}/y;
/** How PKCS#1, PKCS#8, SEC1 and OpenSSH keys begin, for those pasted without their armour. */
const BARE_HEAD = /MII[\w+/]{3}IBA(?:AK[BC]|DANBgkqhkiG)|MHcCAQEEI|MIGHAgEAMB|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE/y;
/** A PEM file in base64, as kubeconfigs and Kubernetes secrets hold them. */
const ENCODED_PEM = /LS0tLS1CRUdJTiB(?:SU0EgUFJJVkFUR|QUklWQVRF|FQyBQUklWQVRF|PUEVOU1NI|FTkNSWVBURU)/y;
const BASE64 = /[A-Za-z\d+/=]*/y;
/** What parts two lines: breaks, also escaped, with line numbers, quotes, diff and comment signs. */
const GAP = /(?:\\{1,8}[nrt]|\\{1,8}\/?|\d{1,6}(?=[\s→:|-])|\+(?=\s)|\/\/(?=\s)|[\s"'`,>#*|:→-]){0,80}/y;
/** Whatever a logger puts before each line. */
const LINE_PREFIX = /[^\r\n\\]{0,80}?[\s|:\]>](?=[A-Za-z\d+/]{60})/y;
const ARMOUR_HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}/y;
const FULL_LINE = /[A-Za-z\d+/]{20}|END /y;
const LAST_LINE_END = /[ \t]{0,8}(?:$|[\r\n\\"'`…[]|\.\.\.|-{4})/y;
const MIN_LINE_CHARS = 20;
const MAX_ARMOUR_HEADERS = 4;
/** A 16,384-bit RSA key takes under 13,000 characters. */
const MAX_KEY_CHARS = 16_384;

export const privateKeyRules: Rule[] = [
  { triggers: ['PRIVATE KEY'], find: findArmoured },
  { triggers: ['Private-Lines:'], find: findPutty },
  { triggers: ['MII', 'MHcCAQ', 'MIGHAg', 'MC4CAQ', 'b3BlbnNz', 'LS0tLS1CRUdJTi'], find: findBare },
];

/** The armour lines stay: they say what stood there, and code that only names them loses nothing. */
function findArmoured(text: string, at: number, found: Span[]): number {
  const armour = matchAt(ARMOUR, text, at);
  if (!armour) return at;
  if (armour[1] === 'BEGIN') return findBody(text, skipHeaders(text, at + armour[0].length), found);
  findHeadless(text, at, found);
  return at;
}

function findPutty(text: string, at: number, found: Span[]): number {
  const end = skip(PUTTY_HEAD, text, at);
  return end > at ? findBody(text, skip(GAP, text, end), found) : at;
}

function findBare(text: string, at: number, found: Span[]): number {
  const known = matchAt(BARE_HEAD, text, at) ?? matchAt(ENCODED_PEM, text, at);
  return known ? findBody(text, at, found) : at;
}

function skipHeaders(text: string, from: number): number {
  let at = skip(GAP, text, from);
  for (let count = 0; count < MAX_ARMOUR_HEADERS; count++) {
    at = skip(GAP, text, skip(ARMOUR_HEADER, text, at));
  }
  return skipGap(text, at);
}

function skipGap(text: string, from: number): number {
  const at = skip(GAP, text, from);
  return matchAt(FULL_LINE, text, at) ? at : skip(LINE_PREFIX, text, at);
}

/** Takes base64 lines for as long as they come, so a key with no END line leaves the prose after it. */
function findBody(text: string, start: number, found: Span[]): number {
  let end = start;
  let at = start;
  for (let short = 0; short < 2; ) {
    const lineEnd = skip(BASE64, text, at);
    if (lineEnd === at) break;
    if (lineEnd - at < MIN_LINE_CHARS && text[lineEnd] !== '\\') {
      const line = text.slice(at, lineEnd);
      if (!matchAt(LAST_LINE_END, text, lineEnd) || /^(?:END|[A-Z]?[a-z]+)$/.test(line)) break;
      short++;
    }
    end = lineEnd;
    at = skipGap(text, end);
  }
  if (end > start) found.push({ start, end, kind: KIND });
  return end;
}

/** Walks back from an END line over the lines of a key whose head may be gone. */
function findHeadless(text: string, at: number, found: Span[]): void {
  const before = readBefore(text, at, MAX_KEY_CHARS);
  const offset = at - before.length;
  const armourStart = before.lastIndexOf('END ');
  // The previous armour line bounds the walk, so no stretch is read twice.
  const previous = before.lastIndexOf('PRIVATE KEY', armourStart);
  const from = previous < 0 ? 0 : previous + 'PRIVATE KEY'.length;
  const region = before.slice(from, armourStart).replace(/\\[nrt]/g, ' \n');
  const begun = previous >= 0 && /BEGIN [A-Z\d ]*$/.test(readBefore(before, previous, 40));
  const firstLine = begun ? region.search(/[A-Za-z\d+/]{40}/) : -1;
  if (firstLine >= 0) {
    // Everything between the BEGIN and END lines counts as key, whatever prefixes its lines have.
    const end = offset + from + region.replace(/[\s\\-]{1,40}$/, '').length;
    found.push({ start: offset + from + firstLine, end, kind: KIND });
    return;
  }
  const runs = Array.from(region.matchAll(/[A-Za-z\d+/=]+/g)).filter(([run]) => !/^(?:\d{1,6}|\+|\/\/)$/.test(run));
  const last = runs.at(-1);
  let first: RegExpExecArray | undefined;
  for (const run of runs.reverse()) {
    const cutShort = first && /^[\s.…]*$/.test(readBefore(region, run.index, 3));
    if (run[0].length >= MIN_LINE_CHARS || run[0].endsWith('=')) first = run;
    else if (run !== last) {
      if (cutShort && /\d|[a-z][A-Z]/.test(run[0])) first = run;
      break;
    }
  }
  if (!first || !last) return;
  const base = offset + from;
  found.push({ start: base + first.index, end: base + last.index + last[0].length, kind: KIND });
}
