// The sequences that recur, and the sessions that are cited for each.

import type { Candidate } from '../core/candidate.js';
import { digest } from '../core/digest.js';
import { materialOfMoment } from '../core/material.js';
import type { Moment } from '../core/moment.js';
import { getCandidate } from './candidates.js';
import { saveMoment } from './findings.js';
import { getTask } from './sessions.js';
import type { Store } from './store.js';
import { everForgotten } from './tombstones.js';

/** Only so many runs of a sequence are on record, so this many stand for any number. */
const MANY_RUNS = 15;

export interface FoundSequence {
  moment: Moment;
  /** One for each session that is cited. */
  tasks: string[];
}

/** A moment that reads as before keeps its state and its time of waiting. The ledger knows which were paid for. */
export function replaceSequences(store: Store, found: FoundSequence[], now: number): void {
  const removed = store
    .sql<{ id: string; state: string; added: number; lines: string }>(
      'DELETE FROM moments WHERE id IN (SELECT moment FROM sequence_runs) RETURNING id, state, added, lines',
    )
    .all();
  const earlier = new Map(removed.map((row) => [row.id, row]));
  const forgotten = everForgotten(store);
  for (const { moment, tasks } of found.filter(({ moment }) => !forgotten.holds(materialOfMoment(moment).text))) {
    const before = earlier.get(moment.id);
    saveMoment(store, moment, before?.added ?? now);
    if (before?.lines === JSON.stringify(moment.lines))
      store.sql('UPDATE moments SET state = ? WHERE id = ?').run(before.state, moment.id);
    // The prefix lets `candidatesOfSequence` find citations of runs that are gone.
    for (const task of tasks)
      store.sql('INSERT INTO sequence_runs VALUES (?, ?, ?)').run(`${moment.id}-${digest(task)}`, moment.id, task);
  }
}

/** A copy of a sequence's moment for each of its sessions, placed where that session ran it. */
export function copiesOfSequence(store: Store, moment: Moment): Moment[] {
  const rows = store
    .sql<{ id: string; task: string }>('SELECT id, task FROM sequence_runs WHERE moment = ?')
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
  return store.column(query, { moment });
}

/** The candidates for command sequences that were mostly run in answer to these turns, and after a third of them at least. */
export function sequenceCandidatesAfter(store: Store, turns: string[]): Candidate[] {
  const query = `SELECT candidate, sum(s.task IN (SELECT value FROM json_each(?))) AS after
    FROM sequence_runs s CROSS JOIN citations c ON c.moment = s.id
    GROUP BY candidate HAVING 2 * after >= count(*) AND (3 * after >= ? OR after >= ${MANY_RUNS})`;
  return store.column(query, JSON.stringify(turns), turns.length).flatMap((id) => getCandidate(store, id) ?? []);
}
