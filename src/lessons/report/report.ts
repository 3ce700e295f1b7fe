import type { Lesson } from '../../../state/generated/lesson.js';
import type { Outcomes } from '../../../state/generated/observation.js';
import { type CheckEffect, checkEffect } from '../../agents/checks/effect.js';
import { FORMS } from '../../agents/forms/table.js';
import { countSessions } from '../../core/session-key.js';
import { DAY_MS } from '../../core/time.js';
import type { Workspace } from '../../core/workspace.js';
import type { Store } from '../../store/store.js';
import { createRedactor, type Redact } from '../../text/redact/redact.js';
import { type MistakeEffect, mistakeEffect } from './mistakes.js';
import { gatherRecords, type TrackRecord } from './records.js';
import { noOutcomes, perSession } from './sessions.js';
import { correctionsSince, judgeRecord, type Verdict } from './verdict.js';

// What happened after each install. These are counts, and no claim about a cause.
const MAX_PERIODS = 12;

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
  const uses = { loads: cut(loads), recalls: cut(recalls), blocks: cut(blocks), tasks: cut(tasks) };
  return { ...record, ...uses, corrections: cut(corrections) };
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
    rate_before: perSession(before, sessionsBefore),
    rate_since: perSession(since, sessionsSince),
    said: corrections.map(({ quote = '', time, session }) => ({ quote: redact(quote), time, session_id: session })),
    timeline: timelineOf(record, now),
  };
}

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
function timelineOf(record: TrackRecord, now: number): Period[] {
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
