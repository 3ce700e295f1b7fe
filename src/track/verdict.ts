import type { Observation } from '../../state/generated/observation.js';
import { FORMS } from '../forms/table.js';
import { sessionKey } from '../model/session-key.js';
import { DAY_MS } from '../model/time.js';
import { plural } from '../text/cut.js';
import type { TrackRecord } from './records.js';

/** With fewer sessions than this, silence says nothing. */
const MIN_SESSIONS = 5;
/** A correction stops deciding the verdict when both of these have passed without another. */
const LAPSE = { days: 30, sessions: 20 };

export type Verdict = 'too early' | 'holding' | 'never loaded' | 'still corrected';

/** On the lesson as it is now: a change to its text or form starts the count again. */
export function judgeRecord(record: TrackRecord, now: number): { verdict: Verdict; reason: string } {
  const { lesson, installed, revised, sessions } = record;
  const since = revised > installed ? 'since it was last changed' : 'since the install';
  const corrections = correctionsSince(record, revised);
  const corrected = countSessions(corrections);
  const seen = Math.max(corrected, sessions.between(revised));
  const minedSince = (time: number): number => sessions.between(time) - sessions.unminedSince(time);
  const ofSessions = `${plural(seen, 'session')} ${since}`;

  const last = Date.parse(corrections.at(-1)?.time ?? '');
  const hasLapsed = now - last >= LAPSE.days * DAY_MS && minedSince(last + 1) >= LAPSE.sessions;
  if (corrected > 0 && !hasLapsed)
    return { verdict: 'still corrected', reason: `The same correction came up in ${corrected} of ${ofSessions}.` };
  if (seen < MIN_SESSIONS) return { verdict: 'too early', reason: `${ofSessions}; a verdict needs ${MIN_SESSIONS}.` };
  if (FORMS[lesson.form].load !== 'session' && record.loads.length + record.recalls.length === 0)
    return { verdict: 'never loaded', reason: `It was not loaded or injected in any of ${ofSessions}.` };
  const mined = minedSince(revised);
  if (mined < MIN_SESSIONS)
    return {
      verdict: 'too early',
      reason: `Mining has covered ${mined} of ${ofSessions}; a verdict needs ${MIN_SESSIONS}.`,
    };
  const quiet = hasLapsed
    ? `${plural(minedSince(last + 1), 'mined session')} since the last one`
    : `${plural(mined, 'mined session')} ${since}`;
  return { verdict: 'holding', reason: `The correction was not found in ${quiet}.` };
}

export function correctionsSince({ corrections }: TrackRecord, from: number): Observation[] {
  return corrections.filter(({ time }) => Date.parse(time) >= from);
}

export function countSessions(events: { agent: string; session: string }[]): number {
  return new Set(events.map(sessionKey)).size;
}
