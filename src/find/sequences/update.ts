// Searches all sessions for the command sequences that recur. That takes about a second for a thousand sessions.

import { setImmediate as yieldToLoop } from 'node:timers/promises';
import { LOCAL_ORIGIN } from '../../core/adapter.js';
import { digest } from '../../core/digest.js';
import type { Moment, Place } from '../../core/moment.js';
import type { Workspace } from '../../core/workspace.js';
import { getMeta, setMeta } from '../../store/meta.js';
import { type FoundSequence, replaceSequences } from '../../store/sequences.js';
import { editedFolders, listSessionsWithSteps, tasksBeside } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import { listTombstones } from '../../store/tombstones.js';
import { refreshDomains } from '../context/mental.js';
import { endsAsItBegan, findRecurrences, type Recurrence, type SessionKeys } from './search.js';
import { describeSequence, type Sequence } from './sequence.js';
import { trailOf } from './trail.js';

/** Every cited session adds evidence to a candidate's record, and more would hardly raise its score. */
const MAX_CITED_SESSIONS = 20;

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
    isStale() ? [] : findRecurrences(sessions, minSessions).flatMap((each) => describe(store, each, minSessions)),
  );
  store.write(() => {
    if (isStale()) return;
    const now = workspace.host.now();
    replaceSequences(store, found, now);
    for (const { moment } of found) onFound(store, moment, now);
    setMeta(store, 'sequences_searched', minSessions);
  });
}

function describe(store: Store, recurrence: Recurrence, minSessions: number): FoundSequence[] {
  const length = recurrence.keys.length + Number(endsAsItBegan(recurrence));
  const runs = recurrence.starts.slice(0, Math.max(minSessions, MAX_CITED_SESSIONS)).map(({ session, at }) => {
    const trail = trailOf(tasksBeside(store, session.id));
    return { trail, places: trail.places.slice(at, at + length) };
  });
  const sequence = describeSequence(runs, minSessions);
  const id = digest('sequence', ...recurrence.keys);
  return sequence ? [{ moment: toMoment(id, sequence), tasks: sequence.tasks.map((task) => task.id) }] : [];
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
