// The sequences that recur, and the sessions that are cited for each.

import type { Candidate } from '../core/candidate.js';
import { digest } from '../core/digest.js';
import type { Moment } from '../core/moment.js';
import { getCandidate } from './candidates.js';
import { saveMoment } from './findings.js';
import { getTask } from './sessions.js';
import type { Store } from './store.js';

interface StoredSequence {
  moment: string;
  keys: string[];
  /** The ids of the sessions that its text was written from. When they change, the text is written again. */
  sample: string;
}

export function listSequences(store: Store): StoredSequence[] {
  const rows = store.sql<Record<keyof StoredSequence, string>>('SELECT moment, keys, sample FROM sequences').all();
  return rows.map((row) => ({ ...row, keys: row.keys.split(' ') }));
}

/** Its moment and sightings go with it. The ledger still knows whether it was paid for. */
export function deleteSequence(store: Store, moment: string): void {
  store.sql('DELETE FROM sequences WHERE moment = ?').run(moment);
}

/** `tasks` has one task for each session. A moment that reads as before keeps its state and its time of waiting. */
export function saveSequence(
  store: Store,
  { keys, sample, moment, tasks }: Omit<StoredSequence, 'moment'> & { moment: Moment; tasks: string[] },
  now: number,
): void {
  const before = store
    .sql<{ state: string; added: number; lines: string }>('SELECT state, added, lines FROM moments WHERE id = ?')
    .get(moment.id);
  deleteSequence(store, moment.id);
  store.sql('INSERT INTO sequences VALUES (?, ?, ?)').run(moment.id, keys.join(' '), sample);
  saveMoment(store, moment, before?.added ?? now);
  if (before?.lines === JSON.stringify(moment.lines))
    store.sql('UPDATE moments SET state = ? WHERE id = ?').run(before.state, moment.id);
  // The prefix lets `candidatesOfSequence` find citations of sightings that are gone.
  for (const task of tasks)
    store.sql('INSERT INTO sightings VALUES (?, ?, ?)').run(`${moment.id}-${digest(task)}`, moment.id, task);
}

/** A copy of a sequence's moment for each of its sessions, placed where that session ran it. */
export function sightingsOf(store: Store, moment: Moment): Moment[] {
  const rows = store
    .sql<{ id: string; task: string }>('SELECT id, task FROM sightings WHERE moment = ?')
    .all(moment.id);
  return rows.flatMap(({ id, task }) => {
    const found = getTask(store, task);
    if (!found) return [];
    const { agent, origin, session, project, visited, file, offset, time } = found;
    return { ...moment, id, task, agent, origin, session, project, visited, file, offset, time };
  });
}

export function candidatesOfSequence(store: Store, moment: string): string[] {
  const query = "SELECT DISTINCT candidate FROM citations WHERE moment > @moment || '-' AND moment < @moment || '.'";
  return store.sql<string>(query).pluck().all({ moment });
}

/** The candidates for command sequences that were mostly run in answer to this theme. */
export function sequenceCandidatesAfter(store: Store, theme: string): Candidate[] {
  const query = `SELECT candidate FROM sightings s CROSS JOIN citations c ON c.moment = s.id
    LEFT JOIN turns u ON u.moment = s.task LEFT JOIN theme_turns t ON t.theme = ? AND t.turn = u.seq
    GROUP BY candidate HAVING 2 * count(t.turn) >= count(*)`;
  return store
    .sql<string>(query)
    .pluck()
    .all(theme)
    .flatMap((id) => getCandidate(store, id) ?? []);
}
