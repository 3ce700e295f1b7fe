// What happened after each install. These are counts, and no claim about a cause.

import type { Lesson } from '../../state/generated/lesson.js';
import type { Outcomes } from '../../state/generated/observation.js';
import { FORMS } from '../forms/table.js';
import type { Workspace } from '../model/workspace.js';
import type { Store } from '../store/store.js';
import { gatherRecords, type TrackRecord } from './records.js';
import { noOutcomes } from './sessions.js';
import { type Period, timelineOf } from './timeline.js';
import { correctionsSince, countSessions, judgeRecord, type Verdict } from './verdict.js';

export interface Effect extends Pick<Lesson, 'id' | 'name' | 'title' | 'form' | 'scope' | 'pinned' | 'installed'> {
  /** When its text or form last changed. The verdict counts from here, and all else from the install. */
  revised: string;
  /** Skill loads plus injections. A rule is always in context, so for one each session counts as a load. */
  loaded: number;
  skill_loads: number;
  injections: number;
  guard_blocks: number;
  /** Of the tasks that it was loaded in or injected into; for a rule, of all in the sessions begun since. */
  outcomes: Outcomes;
  /** Distinct sessions in which the user said it. */
  corrections_before: number;
  corrections_since: number;
  /** All sessions in its scope. */
  sessions_before: number;
  sessions_since: number;
  /** Those in which some of the user's words wait to be mined, so that a correction may yet be found. */
  sessions_unmined: number;
  verdict: Verdict;
  /** The verdict's grounds, as a sentence. */
  reason: string;
  timeline: Period[];
}

/** One entry for each active lesson, newest first. It covers the transcripts that passes have read so far. */
export function reportEffects(store: Store, workspace: Workspace): Effect[] {
  const now = workspace.host.now();
  return gatherRecords(store, workspace).map((record) => effectOf(record, now));
}

function effectOf(record: TrackRecord, now: number): Effect {
  const { lesson, installed, formed, sessions, loads, recalls } = record;
  const { id, name, title, form, scope, pinned } = lesson;
  const before = countSessions(record.corrections.filter(({ time }) => Date.parse(time) < installed));
  const since = countSessions(correctionsSince(record, installed));
  const outcomes = FORMS[form].load === 'session' ? sessions.outcomesSince(formed) : noOutcomes();
  for (const { outcome = 'meh', time } of record.tasks)
    if (FORMS[form].load !== 'session' || Date.parse(time) < formed) outcomes[outcome] += 1;
  return {
    id,
    name,
    title,
    form,
    scope,
    pinned,
    installed: lesson.installed,
    revised: new Date(record.revised).toISOString(),
    loaded: loads.length + recalls.length + (FORMS[form].load === 'session' ? sessions.between(formed) : 0),
    skill_loads: loads.length,
    injections: recalls.length,
    guard_blocks: record.blocks.length,
    outcomes,
    corrections_before: before,
    corrections_since: since,
    // A quote can outlast all other trace of its session.
    sessions_before: Math.max(before, sessions.between(Number.NEGATIVE_INFINITY, installed)),
    sessions_since: Math.max(since, sessions.between(installed)),
    sessions_unmined: sessions.unminedSince(installed),
    ...judgeRecord(record, now),
    timeline: timelineOf(record, now),
  };
}
