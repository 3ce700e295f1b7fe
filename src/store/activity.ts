// What the report counts: sessions, their tasks, and the lessons that were loaded or injected.

import { type Injection, validateInjection } from '../../state/generated/injection.js';
import { type Observation, validateObservation } from '../../state/generated/observation.js';
import type { Outcome } from '../core/moment.js';
import { appendRecords, type Journal } from './journal.js';
import type { Store } from './store.js';

export interface Occasion {
  id: string;
  agent: string;
  session: string;
  project_id: string;
  project_path: string;
  file: string;
  time: string | null;
}

interface SessionRow extends Omit<Occasion, 'id'>, Record<Outcome, number> {
  until: string | null;
  /** When its file last changed, or it was first read. Zero if neither is known. */
  seen: number;
  /** How many turns a person typed. */
  typed: number;
}

export interface TaskRow extends Occasion {
  outcome: Outcome;
}

export type InjectionRow = Pick<Injection, 'event' | 'agent' | 'session' | 'time'> & { lesson: string };

const PLACE = 'agent, session, project_id, project_path, file';

/** One row for each project that a session worked in. */
export function listSessions(store: Store): SessionRow[] {
  const query = `SELECT agent, session, project_id, min(project_path) AS project_path, min(file) AS file,
      min(time) AS time, max(time) AS until, coalesce(max(quiet), min(added), 0) AS seen, sum(typed) AS typed,
      sum(outcome = 'success') AS success, sum(outcome = 'meh') AS meh, sum(outcome = 'failure') AS failure
    FROM (SELECT ${PLACE}, time, outcome, nullif(quiet_since, 0) AS quiet, NULL AS added, 0 AS typed FROM tasks
      UNION ALL SELECT ${PLACE}, time, '', NULL, added, 1 FROM moments WHERE kind = 'said')
    GROUP BY agent, session, project_id`;
  return store.sql<SessionRow>(query).all();
}

/** One row for each skill that a task loaded. */
export function listSkillLoads(store: Store): (TaskRow & { skill: string })[] {
  const query = `SELECT tasks.id, ${PLACE}, time, outcome, value AS skill FROM tasks, json_each(skills) WHERE skills != '[]'`;
  return store.sql<TaskRow & { skill: string }>(query).all();
}

export function tasksOfSession(store: Store, agent: string, session: string): TaskRow[] {
  const query = `SELECT id, ${PLACE}, time, outcome FROM tasks WHERE agent = ? AND session = ? ORDER BY time`;
  return store.sql<TaskRow>(query).all(agent, session);
}

export function listInjections(store: Store): InjectionRow[] {
  return store.sql<InjectionRow>('SELECT DISTINCT lesson, event, agent, session, time FROM injections').all();
}

/** The tasks whose request opens with a heading, as the text of a command does. */
export function listHeadedTasks(store: Store): (TaskRow & { request: string })[] {
  const query = `SELECT id, ${PLACE}, time, outcome, request FROM tasks WHERE request GLOB '# *'`;
  return store.sql<TaskRow & { request: string }>(query).all();
}

/** Hooks append to it without the write lock, which they cannot wait for. */
export const injectionJournal: Journal<Injection> = {
  name: 'injections.jsonl',
  isRecord: validateInjection,
  clear: 'DELETE FROM injections',
  index(store, { lessons, event, agent, session, time }) {
    const insert = store.sql('INSERT INTO injections (lesson, event, agent, session, time) VALUES (?, ?, ?, ?, ?)');
    for (const lesson of lessons) insert.run(lesson, event, agent, session, time);
  },
};

/** Agents delete their transcripts, so what the report counts is kept in a journal, and not in the index alone. */
export const observationJournal: Journal<Observation> = {
  name: 'observations.jsonl',
  isRecord: validateObservation,
  clear: 'DELETE FROM observations',
  index: (store, record) =>
    void store.sql('REPLACE INTO observations (id, record) VALUES (?, ?)').run(record.id, JSON.stringify(record)),
};

export function listObservations(store: Store): Observation[] {
  return store.records('SELECT record FROM observations');
}

export function saveObservations(store: Store, observations: Observation[]): void {
  appendRecords(store, observationJournal, observations);
}
