import { countSessions } from '../../core/session-key.js';
import type { Redact } from '../../text/redact/redact.js';
import { createRedactor } from '../../text/redact/redact.js';
// What happened after each install. These are counts, and no claim about a cause.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Outcomes } from '../../../state/generated/observation.js';
import { type CheckEffect, checkEffect } from '../../agents/checks/effect.js';
import { FORMS } from '../../agents/forms/table.js';
import type { Workspace } from '../../core/workspace.js';
import type { Store } from '../../store/store.js';
import { type MistakeEffect, mistakeEffect } from './mistakes.js';
import { gatherRecords, type TrackRecord } from './records.js';
import { noOutcomes } from './sessions.js';
import { type Period, timelineOf } from './timeline.js';
import { correctionsSince, judgeRecord, type Verdict } from './verdict.js';

export interface Effect
  extends CheckEffect,
    Pick<Lesson, 'id' | 'name' | 'title' | 'form' | 'scope' | 'pinned' | 'installed'> {
  /** When its text or form last changed. The verdict counts from here, and all else from the install. */
  revised: string;
  /** Skill loads plus injections, in its present form and scope. A rule is always in context, so for one each session counts as a load. */
  loaded: number;
  skill_loads: number;
  injections: number;
  guard_blocks: number;
  /** Of the tasks that it was loaded in or injected into; for a rule, of all in the sessions begun since. */
  outcomes: Outcomes;
  /** Distinct sessions in which the user said it. */
  corrections_before: number;
  corrections_since: number;
  /** The sessions in its scope in which a person typed. Since the install, only those that it could reach. */
  sessions_before: number;
  sessions_since: number;
  /** Corrections for each such session. Null where there was none. */
  rate_before: number | null;
  rate_since: number | null;
  /** Every turn that was counted, before or since. The quote is empty if the index has lost its words. */
  said: { quote: string; time: string; session_id: string }[];
  /** Those in which some of the user's words wait to be sorted, so that a correction may yet be found. */
  sessions_unmined: number;
  verdict: Verdict;
  /** The verdict's grounds, as a sentence. */
  reason: string;
  timeline: Period[];
  /** For the lesson of a mistake, whose verdict rests on this. */
  mistake?: MistakeEffect['mistake'];
}

/** One entry for each active lesson, newest first. It covers the transcripts that passes have read so far. */
export function reportEffects(
  store: Store,
  workspace: Workspace,
  { since = 0 }: { since?: number | undefined } = {},
): Effect[] {
  const now = workspace.host.now();
  const redact = createRedactor(workspace.config);
  return gatherRecords(store, workspace).map((record) => ({
    ...effectOf(since ? onlyFrom(record, since) : record, since, now, redact),
    ...checkEffect(store, record.lesson, Math.max(record.installed, since)),
    ...judgeRecord(record, now, since),
    ...(record.lesson.mistakes && mistakeEffect(store, workspace, record.lesson, since)),
  }));
}

function onlyFrom(record: TrackRecord, from: number): TrackRecord {
  const cut = <T extends { time: string }>(events: T[]): T[] => events.filter(({ time }) => Date.parse(time) >= from);
  const { loads, recalls, blocks, tasks, corrections } = record;
  return {
    ...record,
    loads: cut(loads),
    recalls: cut(recalls),
    blocks: cut(blocks),
    tasks: cut(tasks),
    corrections: cut(corrections),
  };
}

function effectOf(
  record: TrackRecord,
  from: number,
  now: number,
  redact: Redact,
): Omit<Effect, 'verdict' | 'reason' | keyof CheckEffect> {
  const { lesson, installed, sessions, loads, recalls, corrections } = record;
  const { id, name, title, form, scope, pinned } = lesson;
  const [formed, start] = [Math.max(record.formed, from), Math.max(installed, from)];
  const isAlways = FORMS[form].load === 'session';
  const before = countSessions(corrections.filter(({ time }) => Date.parse(time) < installed));
  const since = countSessions(correctionsSince(record, installed));
  // A quote can outlast all other trace of its session.
  const sessionsBefore = from < installed ? Math.max(before, sessions.between(from, installed)) : 0;
  const sessionsSince = Math.max(since, sessions.between(start));
  const outcomes = isAlways ? sessions.outcomesSince(formed) : noOutcomes();
  for (const { outcome = 'meh' } of record.tasks) if (!isAlways) outcomes[outcome] += 1;
  return {
    id,
    name,
    title,
    form,
    scope,
    pinned,
    installed: lesson.installed,
    revised: new Date(record.revised).toISOString(),
    loaded: isAlways ? sessions.between(formed) : loads.length + recalls.length,
    skill_loads: loads.length,
    injections: recalls.length,
    guard_blocks: record.blocks.length,
    outcomes,
    corrections_before: before,
    corrections_since: since,
    sessions_before: sessionsBefore,
    sessions_since: sessionsSince,
    sessions_unmined: sessions.unminedSince(start),
    rate_before: rateOf(before, sessionsBefore),
    rate_since: rateOf(since, sessionsSince),
    said: corrections.map(({ quote = '', time, session }) => ({ quote: redact(quote), time, session_id: session })),
    timeline: timelineOf(record, now),
  };
}

function rateOf(corrected: number, sessions: number): number | null {
  return sessions > 0 ? Math.round((corrected / sessions) * 1000) / 1000 : null;
}
