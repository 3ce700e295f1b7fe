// The denominators. Each count is a binary search, so that many lessons over many sessions stay cheap.
import type { Observation, Outcomes } from '../../../state/generated/observation.js';
import { groupBy } from '../../core/group.js';
import { sessionKey } from '../../core/session-key.js';

const OUTCOMES = ['success', 'meh', 'failure'] as const;

/** From and to, in milliseconds. */
export type Span = [from: number, to: number];

/** Sessions in which a person typed. One that runs across a time counts on both sides of it. */
export class Sessions {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly unminedEnds: number[] = [];
  /** The tasks of the sessions from each of `starts` on. */
  private readonly later: Outcomes[] = [];

  /** Those that lie within a pause are left out. */
  constructor(observations: Observation[], pauses: Span[] = []) {
    const sessions = [...groupBy(observations, sessionKey).values()]
      .filter((parts) => parts.some(({ typed }) => typed !== false))
      .map((parts) => ({
        parts,
        start: Math.min(...parts.map(({ time }) => Date.parse(time))),
        end: Math.max(...parts.flatMap(({ time, until = time }) => [Date.parse(time), Date.parse(until)])),
      }))
      .filter(({ start, end }) => !pauses.some(([from, to]) => from <= start && end < to));
    const tasks = noOutcomes();
    for (const { parts, start, end } of sessions.sort((a, b) => b.start - a.start)) {
      for (const part of parts) for (const outcome of OUTCOMES) tasks[outcome] += part.tasks?.[outcome] ?? 0;
      this.later.push({ ...tasks });
      this.starts.push(start);
      this.ends.push(end);
      if (parts.some((part) => part.unmined)) this.unminedEnds.push(end);
    }
    this.later.reverse();
    for (const times of [this.starts, this.ends, this.unminedEnds]) times.sort((a, b) => a - b);
  }

  between(from: number, to: number = Number.POSITIVE_INFINITY): number {
    return countBelow(this.starts, to) - countBelow(this.ends, from);
  }

  unminedSince(from: number): number {
    return this.unminedEnds.length - countBelow(this.unminedEnds, from);
  }

  /** Of the sessions that began at or after this time. */
  outcomesSince(from: number): Outcomes {
    return { ...(this.later[countBelow(this.starts, from)] ?? noOutcomes()) };
  }
}

export function perSession(times: number, sessions: number): number | null {
  return sessions > 0 ? Math.round((1000 * times) / sessions) / 1000 : null;
}

export function noOutcomes(): Outcomes {
  return { success: 0, meh: 0, failure: 0 };
}

function countBelow(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
