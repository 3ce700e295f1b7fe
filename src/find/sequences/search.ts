// Finds the longest runs of keys that enough sessions share. Each key is visited at most once for each length.

import { groupBy } from '../../core/group.js';

export const MAX_STEPS = 10;

/** An empty key is a break, which no sequence crosses. */
export interface SessionKeys {
  id: number;
  keys: string[];
}

interface Start {
  session: SessionKeys;
  at: number;
}

export interface Recurrence {
  keys: string[];
  /** Where it first starts in each session. */
  starts: Start[];
}

/** None of the results is contained in another. Of a run that is longer than `MAX_STEPS`, the start is given. */
export function findRecurrences(sessions: SessionKeys[], minSessions: number): Recurrence[] {
  const found: Recurrence[] = [];
  const widenings = (starts: Start[], offset: number): [string, Start[]][] =>
    [...groupBy(starts, ({ session, at }) => session.keys[at + offset] ?? '')].filter(
      ([key, group]) => key !== '' && firstOfEach(group).length >= minSessions,
    );
  const grow = (keys: string[], starts: Start[]): void => {
    const longer =
      keys.length < MAX_STEPS ? widenings(starts, keys.length).filter(([key]) => !loopsBack(keys, key)) : [];
    for (const [key, group] of longer) grow([...keys, key], group);
    if (longer.length > 0 || keys.length === 0) return;
    const isTail = widenings(starts, -1).some(([key]) => !loopsBack(keys.toReversed(), key));
    if (!isTail) found.push({ keys, starts: firstOfEach(starts) });
  };
  grow(
    [],
    sessions.flatMap((session) => session.keys.map((_, at) => ({ session, at }))),
  );
  return withoutRotations(found);
}

/** In "install, uninstall, install" the return to an earlier command is the last step, and no new round. */
export function endsAsItBegan({ keys, starts }: Recurrence): boolean {
  const after = ({ session, at }: Start, offset: number): string => session.keys[at + keys.length + offset] ?? '';
  const closes = (start: Start): boolean => after(start, 0) === keys[0] && !keys.includes(after(start, 1));
  return keys.length > 1 && keys.length < MAX_STEPS && starts.every(closes);
}

/** Going back to an earlier command starts another round of the same job. */
function loopsBack(keys: string[], key: string): boolean {
  return keys.includes(key) && keys.at(-1) !== key;
}

/** The starts of one session are neighbours. */
function firstOfEach(starts: Start[]): Start[] {
  return starts.filter((start, index) => start.session !== starts[index - 1]?.session);
}

/** Rounds of "a, b" also hold "b, a". The order in which most sessions began stands for both. */
function withoutRotations(found: Recurrence[]): Recurrence[] {
  const lateness = ({ starts }: Recurrence): number => starts.reduce((sum, { at }) => sum + at, 0);
  const better = (a: Recurrence, b: Recurrence): number =>
    b.starts.length - a.starts.length || lateness(a) - lateness(b) || (a.keys.join() < b.keys.join() ? -1 : 1);
  return [...groupBy(found, ({ keys }) => keys.toSorted().join()).values()].flatMap(
    (group) => group.sort(better)[0] ?? [],
  );
}
