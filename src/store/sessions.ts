// The stored tasks of each session.

import type { Place, Step } from '../core/moment.js';
import { type PlaceColumns, withPlace } from './findings.js';
import type { Store } from './store.js';

export interface StoredTask extends Place {
  id: string;
  request: string;
  files: string[];
  steps: Step[];
  quietSince: number;
}

type Row = Omit<StoredTask, 'project' | 'visited' | 'files' | 'steps'> &
  PlaceColumns &
  Record<'files' | 'steps', string>;

const TASK_COLUMNS = `t.id, t.agent, t.origin, t.session, project_id, project_path, visited, file, offset, time, request, files, steps,
  quiet_since AS quietSince`;

/** Each by the row number of one of its tasks, in the order in which they were first read. */
export function listSessionsWithSteps(store: Store): number[] {
  const query = "SELECT min(rowid) FROM tasks WHERE steps != '[]' GROUP BY agent, session ORDER BY 1";
  return store.column(query);
}

/** All tasks of the session that has the task of this row number: in order, file by file. */
export function tasksBeside(store: Store, id: number): StoredTask[] {
  const query = `SELECT ${TASK_COLUMNS} FROM tasks t
    WHERE (agent, session) = (SELECT agent, session FROM tasks WHERE rowid = ?) ORDER BY file, offset`;
  return store.sql<Row>(query).all(id).map(fromRow);
}

/** The tasks that were read last. */
export function latestTasks(store: Store, limit: number): StoredTask[] {
  const query = `SELECT ${TASK_COLUMNS} FROM tasks t WHERE request != '' ORDER BY rowid DESC LIMIT ?`;
  return store.sql<Row>(query).all(limit).map(fromRow);
}

export function getTask(store: Store, id: string): StoredTask | undefined {
  const row = store.sql<Row>(`SELECT ${TASK_COLUMNS} FROM tasks t WHERE id = ?`).get(id);
  return row && fromRow(row);
}

/** The skills and commands that were started in a task, or in the one before it. */
export function calledAround(store: Store, task: string): string[] {
  const query = `SELECT DISTINCT value FROM json_each((SELECT skills FROM tasks WHERE id = @task))
    UNION SELECT value FROM json_each((SELECT t.skills FROM tasks own JOIN tasks t USING (agent, session, file)
      WHERE own.id = @task AND t.offset < own.offset ORDER BY t.offset DESC LIMIT 1))`;
  return store.column(query, { task });
}

/** The working folders in which files were edited, the latest first. */
export function editedFolders(store: Store): string[] {
  const query = "SELECT project_path FROM tasks WHERE files != '[]' GROUP BY 1 ORDER BY max(time) DESC";
  return store.column(query);
}

export function getDomains(store: Store, folder: string): string[] {
  return store.records<string[]>('SELECT names FROM project_domains WHERE project_path = ?', folder)[0] ?? [];
}

/** Nothing is saved for a folder that was forgotten in the meantime. */
export function saveDomains(store: Store, folder: string, names: string[]): void {
  store
    .sql('REPLACE INTO project_domains SELECT project_path, ? FROM tasks WHERE project_path = ? LIMIT 1')
    .run(JSON.stringify(names), folder);
}

function fromRow(row: Row): StoredTask {
  return { ...withPlace(row), files: JSON.parse(row.files), steps: JSON.parse(row.steps) };
}
