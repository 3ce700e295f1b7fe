// What usually passed after a failure. Two fixes are the same if they made the same change.

import { groupBy } from '../../core/group.js';
import { countSessions } from '../../core/session-key.js';
import type { StoredFailure } from '../../store/failures.js';
import { findRetry, firstLine, isPath, namedIn, type Retry } from '../../text/failure/attempt.js';
import { namesError } from '../../text/failure/output.js';
import { typicalLine, withoutNumbers } from './typical.js';

/** These get past a safeguard and leave its complaint standing. */
const BYPASS =
  /^(?:sudo|doas|-f|-rf|-k|-D|-Force|--force.*|--no-(?:verify|gpg-sign|check.*|config|sandbox|strict.*)|--insecure|--skip.*|--ignore.*|--allow-.*|--break-system-packages|--pass-?[wW]ith-?[nN]o-?[tT]ests|--update-?[sS]napshots?|--exit-zero|--max-warnings.*|--admin|--dangerously.*|-DskipTests.*|\w*(?:SKIP|HUSKY|INSECURE|NO_VERIFY|REJECT_UNAUTHORIZED)\w*=.*)$/;
/** The second try may have passed only because it came later. */
const TRANSIENT =
  /timed? ?out|ETIMEDOUT|ECONNRESET|EAI_AGAIN|temporar|try again|rate.?limit|\b(?:429|50[234])\b|no such host|could not resolve host|network/i;
/** The latest are enough to tell the usual fix, and show how things stand now. */
const MAX_COMPARED = 200;
const USUAL_SHARE = 0.2;
const DROPS_PATH = 'without that path';

export interface Fix {
  /** With placeholders for what varied. */
  line: string;
  /** What is different, to follow "Run it". */
  how: string;
  /** How many failures it mended, and the latest of them. */
  times: number;
  example: StoredFailure;
  retry: Retry;
}

export function usualFix(failures: StoredFailure[], sessions: number): Fix | null {
  const fixed = failures.filter(({ fix }) => fix);
  const retries = fixed.slice(-MAX_COMPARED).flatMap((failure) => {
    const retry = findRetry(failure, failure.fix ?? '');
    const how = retry && describeChange(failure, retry);
    return how ? { failure, retry, how } : [];
  });
  const sessionsOf = (same: typeof retries): number => countSessions(same.map(({ failure }) => failure));
  const [usual = []] = [...groupBy(retries, ({ how }) => how).values()].sort((a, b) => sessionsOf(b) - sessionsOf(a));
  const last = usual.at(-1);
  if (!last || (sessions > 2 && sessionsOf(usual) < Math.max(2, Math.min(sessions, MAX_COMPARED) * USUAL_SHARE)))
    return null;
  const first =
    last.retry.before.length > 0 && last.how.startsWith('after') ? usual.flatMap(({ retry }) => retry.before) : [];
  const line = [first, usual.map(({ retry }) => retry.to)].flatMap((each) =>
    each.length > 0 ? typicalLine(each) : [],
  );
  // The paths that were left are those of one task, and no part of the fix.
  if (last.how === DROPS_PATH && last.retry.to.words.some(isPath)) line[0] = `${last.retry.to.job} <other paths>`;
  const times = Math.round(usual.length * Math.max(1, fixed.length / MAX_COMPARED));
  return { line: line.join(' && '), how: last.how, times, example: last.failure, retry: last.retry };
}

/** Whether one or two sessions are enough: it sets the command up, or drops the word that the error names. */
export function isClear({ example, retry: { from, to, added, removed }, how }: Fix): boolean {
  if (from.folder !== to.folder || !namesError(example.error) || removed.some(isPath)) return how.endsWith('in quotes');
  if (removed.length > 0)
    return namedIn(example.error, from).some((word) => removed.includes(word)) || removed.join() === from.words[0];
  return (
    from.kind !== 'look' && from.job === to.job && (added.length === 0 || /^(?:through |with (?:-|\w+=))/.test(how))
  );
}

export function isBypass({ command, fix = '' }: StoredFailure): boolean {
  return fix.split(' ').some((word) => BYPASS.test(word) && !command.split(' ').includes(word));
}

/** Empty for a change that shows nothing. */
function describeChange({ tool, command, error }: StoredFailure, retry: Retry): string {
  const { from, to, before } = retry;
  if (TRANSIENT.test(firstLine(error)) && !/timeout/i.test(retry.added.join())) return '';
  if (retry.added.some((word) => unquoted(word) !== word && `${command} `.includes(` ${unquoted(word)} `)))
    return 'with the argument in quotes';
  if (tool) {
    const fields = [...namedIn(error, from), ...namedIn(error, to)].map((word) => word.split('=')[0]);
    const field = [...retry.added, ...retry.removed]
      .map((word) => word.split('=')[0])
      .find((name) => fields.includes(name));
    if (field && !retry.added.some(isPath)) return `with a valid ${field}`;
  }
  const isPlain = (word: string): boolean => /^(?:-|\w+=)/.test(word) || !(isPath(word) || /^\d+$|^["']/.test(word));
  const removed = retry.removed.filter(isPlain);
  if (removed.length > 0 || retry.added.some(isPlain)) {
    // Where the path changed too, that may be what mended it.
    const isMoved = retry.removed.some(isPath) && !namedIn(error, from).some((word) => removed.includes(word));
    const added = retry.added
      .filter((word) => isMoved || isPlain(word))
      .map((word) => (isPlain(word) ? word : withoutNumbers(word)));
    if (added.length === 0) return `without ${removed.join(' ')}`;
    const isRunner = removed.length === 0 && added[0] === to.words[0] && !added[0]?.includes('=');
    return `${isRunner ? 'through' : 'with'} ${added.join(' ')}${removed.length > 0 ? ` in place of ${removed.join(' ')}` : ''}`;
  }
  if (from.folder !== to.folder) return to.folder ? 'from the right folder' : 'without the cd';
  if (retry.added.length > 0) return `with ${retry.added.map(withoutNumbers).join(' ')}`;
  if (retry.removed.length > 0) return DROPS_PATH;
  return before[0] ? `after ${before[0].job}` : '';
}

function unquoted(word: string): string {
  return word.replace(/["']|\\(?=\W)/g, '');
}
