import { FORMS } from '../../agents/forms/table.js';
import { countSessions } from '../../core/session-key.js';
import { DAY_MS } from '../../core/time.js';
import type { TrackRecord } from './records.js';

const MAX_PERIODS = 12;

export interface Period {
  start: string;
  days: number;
  /** The install falls exactly between two periods. */
  since_install: boolean;
  sessions: number;
  loaded: number;
  guard_blocks: number;
  /** Sessions that held the correction. */
  corrections: number;
}

/** Periods of equal length, oldest first, from the first correction to now. */
export function timelineOf(record: TrackRecord, now: number): Period[] {
  const { lesson, installed, formed, sessions, loads, recalls, blocks, corrections } = record;
  const times = [...loads, ...recalls, ...blocks, ...corrections].map(({ time }) => Date.parse(time));
  const first = times.reduce((least, time) => Math.min(least, time), installed - 1);
  const last = times.reduce((most, time) => Math.max(most, time), Math.max(now, installed));
  // Each end may take a period more than its share.
  const days = Math.ceil((last - first) / (MAX_PERIODS - 2) / DAY_MS);
  const length = days * DAY_MS;

  const periods: Period[] = [];
  for (let start = installed - Math.ceil((installed - first) / length) * length; start <= last; start += length) {
    const end = start + length;
    const isIn = ({ time }: { time: string }): boolean => Date.parse(time) >= start && Date.parse(time) < end;
    const corrected = countSessions(corrections.filter(isIn));
    const asRule =
      FORMS[lesson.form].load === 'session' && end > formed ? sessions.between(Math.max(start, formed), end) : 0;
    periods.push({
      start: new Date(start).toISOString(),
      days,
      since_install: start >= installed,
      sessions: Math.max(corrected, sessions.between(start, end)),
      loaded: loads.filter(isIn).length + recalls.filter(isIn).length + asRule,
      guard_blocks: blocks.filter(isIn).length,
      corrections: corrected,
    });
  }
  return periods;
}
