import { FORMS } from '../../agents/forms/table.js';
import { countSessions } from '../../core/session-key.js';
import { DAY_MS } from '../../core/time.js';
import { plural } from '../../text/cut.js';
import type { Observed } from './observe.js';
import type { TrackRecord } from './records.js';

/** With fewer sessions than this, silence says nothing. */
export const MIN_SESSIONS = 5;
/** Silence counts once the earlier rate would have brought this many repeats. By chance alone, that is one case in seven. */
export const MIN_EXPECTED = 2;
/** A correction stops deciding the verdict when both of these have passed without another. */
const LAPSE = { days: 30, sessions: 20 };

export type Verdict = 'too early' | 'holding' | 'in use' | 'never loaded' | 'still corrected' | 'still fails';

/** On the lesson as it is now: a change to its text or form starts the count again, and so does `from`. */
export function judgeRecord(record: TrackRecord, now: number, from = 0): { verdict: Verdict; reason: string } {
  const { lesson, installed, sessions } = record;
  const revised = Math.max(record.revised, from);
  const since =
    from > record.revised ? 'since that date' : revised > installed ? 'since it was last changed' : 'since the install';
  const corrections = correctionsSince(record, revised);
  const corrected = countSessions(corrections);
  const seen = Math.max(corrected, sessions.between(revised));
  const minedSince = (time: number): number => sessions.between(time) - sessions.unminedSince(time);
  const ofSessions = `${plural(seen, 'session')} ${since}`;

  const waiting = sessions.unminedSince(revised);
  const wait = waiting > 0 ? ` Turns of ${plural(waiting, 'session')} wait to be sorted, and are not counted yet.` : '';

  if (record.isJob) {
    const isSince = ({ time }: { time: string }): boolean => Date.parse(time) >= revised;
    const [runs = 0, recalls = 0] = [record.loads, record.recalls].map((uses) => uses.filter(isSince).length);
    const reason = `In ${ofSessions}, it was run ${plural(runs, 'time')} and asked for in words ${plural(corrections.length, 'time')}.${wait}`;
    return { verdict: runs + recalls > 0 ? 'in use' : seen < MIN_SESSIONS ? 'too early' : 'never loaded', reason };
  }

  const last = Date.parse(corrections.at(-1)?.time ?? '');
  const hasLapsed = now - last >= LAPSE.days * DAY_MS && minedSince(last + 1) >= LAPSE.sessions;
  if (corrected > 0 && !hasLapsed)
    return { verdict: 'still corrected', reason: `You said it again in ${corrected} of ${ofSessions}.${wait}` };
  if (seen < MIN_SESSIONS)
    return { verdict: 'too early', reason: `${ofSessions}; a verdict needs ${MIN_SESSIONS}.${wait}` };
  // A check works without its lesson being loaded.
  if (FORMS[lesson.form].load !== 'session' && !lesson.check && record.loads.length + record.recalls.length === 0)
    return { verdict: 'never loaded', reason: `It was not loaded or injected in any of ${ofSessions}.` };
  const mined = minedSince(revised);
  if (mined < MIN_SESSIONS)
    return {
      verdict: 'too early',
      reason: `The model has sorted ${mined} of ${ofSessions}; a verdict needs ${MIN_SESSIONS}.`,
    };
  const [quiet, quietSince] = hasLapsed ? [minedSince(last + 1), last + 1] : [mined, revised];
  const earlier = countSessions(record.corrections.filter(({ time }) => Date.parse(time) < quietSince));
  const before = Math.max(earlier, sessions.between(Number.NEGATIVE_INFINITY, quietSince));
  const silence = `You have not said it in ${plural(quiet, 'session')} ${hasLapsed ? 'since the last time' : since}`;
  if (earlier === 0)
    return { verdict: 'too early', reason: `${silence}, but nor did you before, so that shows nothing.` };
  const needed = Math.ceil((MIN_EXPECTED * before) / earlier);
  const rate = `you said it in ${earlier} of ${before}`;
  return quiet >= needed
    ? { verdict: 'holding', reason: `${silence}. Before, ${rate}.${wait}` }
    : { verdict: 'too early', reason: `${silence}. Before, ${rate}, so it takes ${needed} to tell.${wait}` };
}

export function correctionsSince({ corrections }: TrackRecord, from: number): Observed[] {
  return corrections.filter(({ time }) => Date.parse(time) >= from);
}
