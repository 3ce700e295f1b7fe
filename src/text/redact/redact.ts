import type { Config } from '../../../state/generated/config.js';
import type { Span } from './rule.js';
import { commandRules } from './rules/commands.js';
import { headerRules } from './rules/headers.js';
import { namedValueRules } from './rules/named-values.js';
import { privateKeyRules } from './rules/private-keys.js';
import { tokenRules } from './rules/tokens.js';
import { urlRules } from './rules/urls.js';
import { createScanner } from './scanner.js';
import { compilePattern } from './user-patterns.js';

export type Redact = (text: string) => string;

const MARKER = /\[REDACTED(?::[a-z-]{1,24})?\]/g;
/** A marker can change how its neighbours read, so a changed text is read again until it is stable. */
const MAX_PASSES = 6;

/** The escape character itself, or as JSON, a shell or `cat -v` spells it. */
const ESCAPE = String.raw`(?:\x1b|\\{1,16}(?:u001[bB]|x1[bB]|033|e)|\^\[)`;
const TERMINAL_CODE = new RegExp(
  String.raw`${ESCAPE}(?:\[[\d;:?]{0,40}[A-Za-z]|\(B|\]8;[^\x07\x1b]{0,2000}(?:\x07|\x1b\\))`,
  'g',
);
const MAY_BE_COLOURED = new RegExp(ESCAPE);

const RULES = [privateKeyRules, tokenRules, urlRules, headerRules, commandRules, namedValueRules].flat();

let findSecrets: ((text: string) => Span[]) | undefined;

/** Replaces each secret with a marker. The user's patterns apply even with `redact_secrets` off. */
export function createRedactor(config: Pick<Config, 'redact_secrets' | 'redact_patterns'>): Redact {
  const patterns = config.redact_patterns.map(compilePattern);
  const redact = (text: string): string => {
    let current = text;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      findSecrets ??= createScanner(RULES);
      const found = config.redact_secrets ? findSecrets(current) : [];
      for (const pattern of patterns)
        for (const { 0: match, index } of current.matchAll(pattern))
          if (match) found.push({ start: index, end: index + match.length });
      if (found.length === 0) break;
      const redacted = replaceSpans(current, found);
      if (redacted === current) break;
      current = redacted;
    }
    return current;
  };
  return (text: string): string => {
    const redacted = redact(text);
    if (!MAY_BE_COLOURED.test(redacted)) return redacted;
    // grep colours a part of a name, and a code may cut a token in two. Text with no secret keeps its codes.
    const plain = redact(text.replace(TERMINAL_CODE, ''));
    const isNoBetter = plain === text.replace(TERMINAL_CODE, '') || plain === redacted.replace(TERMINAL_CODE, '');
    return isNoBetter ? redacted : plain;
  };
}

/** Overlapping spans become one marker. Markers take part as spans, so none is ever cut or nested. */
function replaceSpans(text: string, found: Span[]): string {
  const markers = Array.from(text.matchAll(MARKER), ({ 0: marker, index }) => ({
    start: index,
    end: index + marker.length,
    kind: marker.slice('[REDACTED:'.length, -1),
  }));
  // Of spans that start together, one that knows its kind names the marker.
  const rank = ({ kind }: Span): number => (kind === undefined ? 1 : 0);
  const spans = [...markers, ...found].sort((a, b) => a.start - b.start || rank(a) - rank(b));
  const parts: string[] = [];
  let done = 0;
  for (const { start, end, kind } of spans) {
    if (start >= done) parts.push(text.slice(done, start), kind ? `[REDACTED:${kind}]` : '[REDACTED]');
    done = Math.max(done, end);
  }
  parts.push(text.slice(done));
  return parts.join('');
}
