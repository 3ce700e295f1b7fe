// Searches all sessions for the command sequences that recur. That takes about a second for a thousand sessions.

import { setImmediate as yieldToLoop } from 'node:timers/promises';
import { LOCAL_ORIGIN } from '../../core/adapter.js';
import { digest } from '../../core/digest.js';
import { largestGroups } from '../../core/group.js';
import type { Moment, MomentLine } from '../../core/moment.js';
import type { Workspace } from '../../core/workspace.js';
import { getMeta, setMeta } from '../../store/meta.js';
import { type FoundSequence, replaceSequences } from '../../store/sequences.js';
import { editedFolders, listSessionsWithSteps, tasksBeside } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import { listTombstones } from '../../store/tombstones.js';
import { excerpt } from '../../text/cut.js';
import { refreshDomains } from '../context/mental.js';
import { endsAsItBegan, findRecurrences, MAX_STEPS, type Recurrence, type SessionKeys } from './search.js';
import { align, Parameters } from './template.js';
import { MIN_CHECKS, type Trail, type TrailStep, trailOf } from './trail.js';

/** Every cited session adds evidence to a candidate's record, and more would hardly raise its score. */
const MAX_CITED_SESSIONS = 20;
const LINE_CHARS = 300;
const MAX_EDITED = 3;
/** How far before and after the notable commands everyday ones are looked for. */
const REACH = 3;
/** Above every other kind of work, since it is known to recur. A gate of checks is often in the project's docs. */
const PRIORITY = { notable: 56, checks: 36 };
const GOES_ON = 'more steps may follow';

/** `onFound` runs in the transaction that saves each. */
export async function updateSequences(
  store: Store,
  workspace: Workspace,
  onFound: (store: Store, moment: Moment, now: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  const { min_occurrences: minSessions } = workspace.config;
  if (getMeta(store, 'sequences_searched') === minSessions) return;
  await refreshDomains(store, workspace, editedFolders(store), signal);
  const forgotten = listTombstones(store).length;
  // Only the keys are held, since the commands of a long history take too much memory.
  const sessions: SessionKeys[] = [];
  for (const id of listSessionsWithSteps(store)) {
    sessions.push({ id, keys: trailOf(tasksBeside(store, id)).keys });
    await yieldToLoop();
    if (signal?.aborted) return;
  }
  // The tasks are read a second time, so they must be as they were. After a `forget`, the next pass starts again.
  const isStale = (): boolean => listTombstones(store).length !== forgotten;
  const found = store.read(() =>
    isStale() ? [] : findRecurrences(sessions, minSessions).flatMap((each) => describe(store, each, minSessions) ?? []),
  );
  store.write(() => {
    if (isStale()) return;
    const now = workspace.host.now();
    replaceSequences(store, found, now);
    for (const { moment } of found) onFound(store, moment, now);
    setMeta(store, 'sequences_searched', minSessions);
  });
}

function describe(store: Store, recurrence: Recurrence, minSessions: number): FoundSequence | null {
  const length = recurrence.keys.length + Number(endsAsItBegan(recurrence));
  const runs = recurrence.starts.slice(0, Math.max(minSessions, MAX_CITED_SESSIONS)).map(({ session, at }) => {
    const trail = trailOf(tasksBeside(store, session.id));
    return { trail, places: trail.places.slice(at, at + length) };
  });
  return describeSequence(digest('sequence', ...recurrence.keys), runs, minSessions);
}

/** One session's run: the places in its trail of the commands that were matched. */
interface Run {
  trail: Trail;
  places: number[];
}

/** Null if too little is left to call a sequence. */
function describeSequence(id: string, runs: Run[], minSessions: number): FoundSequence | null {
  const core = runs[0]?.places.length ?? 0;
  const notable = stepAt(runs[0] as Run, 0).kind === 'notable';
  if (!notable && core < MIN_CHECKS) return null;
  let kept = runs;
  let columns = columnsOf(runs, notable);
  if (columns.length < 2) {
    kept = withCommonestNeighbour(runs);
    if (kept.length < minSessions) return null;
    columns = columnsOf(kept, notable);
  }
  if (columns.length < 2) return null;

  const parameters = new Parameters();
  const lines = columns.flatMap((column): MomentLine[] => {
    const edited = column.map((step) => step.edited).reduce((a, b) => a.filter((file) => b.includes(file)));
    const ran: MomentLine = ['ran', excerpt(parameters.write(column), LINE_CHARS)];
    return edited.length > 0 ? [['edited', [...new Set(edited)].slice(0, MAX_EDITED).join(', ')], ran] : [ran];
  });
  if (core === MAX_STEPS) lines.push(['then', GOES_ON]);
  const priority = (notable ? PRIORITY.notable : PRIORITY.checks) + columns.length;
  const tasks = kept.map((run) => stepAt(run, 0).task);
  // The moment belongs to the task that was active last, and so waits until the sequence can grow no further.
  const latest = columns.flat().reduce((a, b) => (b.task.quietSince > a.task.quietSince ? b : a)).task;
  // Each of the sessions has seen all of the lines, so any of them may stand as their source.
  const source = tasks.find((task) => task.origin !== LOCAL_ORIGIN) ?? latest;
  const { agent, origin, session, project, visited, file, offset, time } = source;
  const place = { agent, origin, session, project, visited, file, offset, time };
  const moment: Moment = { ...place, id, task: latest.id, kind: 'sequence', priority, lines, extent: 0 };
  return { moment, tasks: tasks.map((task) => task.id) };
}

/** Each step with its command in every session: the matched ones, and the everyday ones that all ran in the same gap. */
function columnsOf(runs: Run[], fill: boolean): TrailStep[][] {
  const core = runs[0]?.places.length ?? 0;
  const columns: TrailStep[][] = [];
  let room = fill ? MAX_STEPS - core : 0;
  for (let index = 0; index <= core; index += 1) {
    const gaps = runs.map((run) => gapBefore(run, index));
    const places = align(gaps.map((gap) => gap.map((step) => step.key)));
    const shared = (places[0] ?? [])
      .slice(0, room)
      .map((_, nth) => gaps.flatMap((gap, run) => gap[places[run]?.[nth] ?? 0] ?? []));
    room -= shared.length;
    columns.push(...shared);
    if (index < core) columns.push(runs.map((run) => stepAt(run, index)));
  }
  return columns;
}

function gapBefore({ trail: { steps }, places }: Run, index: number): TrailStep[] {
  const [from, to] = [places[index - 1], places[index]];
  if (from !== undefined && to !== undefined) return steps.slice(from + 1, to);
  const edge = from ?? to ?? 0;
  const outward =
    from === undefined
      ? steps.slice(Math.max(0, edge - REACH), edge).reverse()
      : steps.slice(edge + 1, edge + 1 + REACH);
  const end = outward.findIndex((step) => step.kind === 'notable' || step.task !== steps[edge]?.task);
  const near = end < 0 ? outward : outward.slice(0, end);
  return from === undefined ? near.reverse() : near;
}

/** One notable command is a sequence only in the sessions that ran the same command next to it. */
function withCommonestNeighbour(runs: Run[]): Run[] {
  const neighbours = runs.flatMap((run) =>
    [0, 1].flatMap((side) =>
      [...new Set(gapBefore(run, side).map((step) => step.key))].map((key) => ({ run, key: `${side}${key}` })),
    ),
  );
  const [commonest = []] = largestGroups(neighbours, ({ key }) => key);
  return commonest.map(({ run }) => run);
}

function stepAt({ trail, places }: Run, index: number): TrailStep {
  return trail.steps[places[index] ?? 0] as TrailStep;
}
