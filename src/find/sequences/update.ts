// Brings the recurring sequences up to date with the tasks that have changed.

import { setImmediate as yieldToLoop } from 'node:timers/promises';
import { LOCAL_ORIGIN } from '../../core/adapter.js';
import { digest } from '../../core/digest.js';
import type { Moment, Place } from '../../core/moment.js';
import type { Workspace } from '../../core/workspace.js';
import { deleteSequence, listSequences, saveSequence } from '../../store/sequences.js';
import {
  editedFolders,
  isSearched,
  markSearched,
  saveKeys,
  sessionsWithKeys,
  staleSessions,
  tasksOfSession,
} from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import { refreshDomains } from '../context/mental.js';
import { citeNewSessions } from './cite.js';
import { endsAsItBegan, findRecurrences, type Recurrence } from './search.js';
import { describeSequence, type Run, type Sequence } from './sequence.js';
import { type Trail, trailOf } from './trail.js';

const SESSIONS_PER_COMMIT = 200;
/** Every cited session adds evidence to a candidate's record, and more would hardly raise its score. */
const MAX_CITED_SESSIONS = 20;
const MAX_CACHED_TRAILS = 500;
/** No config allows it, so it stands for a search that is under way. */
const UNDER_WAY = 0;

interface Changes {
  sessions: Set<number>;
  /** The keys that those sessions hold or held. Null if everything is to be searched. */
  keys: Set<string> | null;
}

export async function updatePatterns(store: Store, workspace: Workspace, signal?: AbortSignal): Promise<void> {
  const { min_occurrences: minSessions } = workspace.config;
  await refreshDomains(store, workspace, editedFolders(store, { all: !isSearched(store, minSessions) }), signal);
  const changes = store.write((): Changes => {
    const keys = isSearched(store, minSessions) ? new Set<string>() : null;
    // If this pass dies, what changed is no longer known, and the next one searches everything.
    markSearched(store, UNDER_WAY);
    return { sessions: new Set(), keys };
  });
  while (!signal?.aborted) {
    const done = store.write(() => {
      if (indexStaleSessions(store, changes) === SESSIONS_PER_COMMIT) return false;
      // Another process may have deleted tasks between two commits.
      if (!isSearched(store, UNDER_WAY)) changes.keys = null;
      reconcile(store, changes, minSessions, workspace.host.now());
      markSearched(store, minSessions);
      return true;
    });
    if (done) return;
    await yieldToLoop();
  }
}

function indexStaleSessions(store: Store, changes: Changes): number {
  const stale = staleSessions(store, SESSIONS_PER_COMMIT);
  for (const { id, keys: before } of stale) {
    const { keys } = trailOf(tasksOfSession(store, id));
    saveKeys(store, { id, keys });
    changes.sessions.add(id);
    for (const key of [...before, ...keys]) changes.keys?.add(key);
  }
  return stale.length;
}

/** Every session that holds a changed key is loaded, so the count of any sequence with such a key is complete. */
function reconcile(store: Store, changes: Changes, minSessions: number, now: number): void {
  const isAffected = ({ keys }: { keys: string[] }): boolean => keys.some((key) => changes.keys?.has(key) ?? true);
  const outdated = new Map(
    listSequences(store)
      .filter(isAffected)
      .map(({ moment, sample }) => [moment, sample]),
  );
  const trails = new Map<number, Trail>();
  const trailFor = (id: number): Trail => {
    if (trails.size > MAX_CACHED_TRAILS) trails.clear();
    const trail = trails.get(id) ?? trailOf(tasksOfSession(store, id));
    trails.set(id, trail);
    return trail;
  };

  for (const recurrence of findRecurrences(sessionsWithKeys(store, changes.keys), minSessions).filter(isAffected)) {
    const { keys } = recurrence;
    const id = digest('sequence', ...keys);
    const starts = recurrence.starts.slice(0, Math.max(minSessions, MAX_CITED_SESSIONS));
    const sample = starts.map(({ session }) => session.id).join();
    const isCurrent =
      changes.keys && outdated.get(id) === sample && !starts.some(({ session }) => changes.sessions.has(session.id));
    const sequence = isCurrent ? null : describeSequence(runsOf({ keys, starts }, trailFor), minSessions);
    if (isCurrent || sequence) outdated.delete(id);
    if (!sequence) continue;
    const moment = toMoment(id, sequence);
    saveSequence(store, { keys, sample, moment, tasks: sequence.tasks.map((task) => task.id) }, now);
    citeNewSessions(store, moment, now);
  }
  for (const id of outdated.keys()) deleteSequence(store, id);
}

function runsOf({ keys, starts }: Recurrence, trailFor: (id: number) => Trail): Run[] {
  const length = keys.length + Number(endsAsItBegan({ keys, starts }));
  return starts.map(({ session, at }) => {
    const trail = trailFor(session.id);
    return { trail, places: trail.places.slice(at, at + length) };
  });
}

/**
 * Each of the sessions has seen all of the lines, so any of them may stand as their source. The moment hangs on
 * the latest task, and so waits until the sequence can grow no further.
 */
function toMoment(id: string, { lines, priority, tasks, latest }: Sequence): Moment {
  const source: Place = tasks.find((task) => task.origin !== LOCAL_ORIGIN) ?? latest;
  const { agent, origin, session, project, visited, file, offset, time } = source;
  const place = { agent, origin, session, project, visited, file, offset, time };
  return { ...place, id, task: latest.id, kind: 'sequence', priority, lines, extent: 0 };
}
