// The stored tasks of each session.

import type { Place, Step } from '../core/moment.js';
import { fromRow, PLACE_COLUMNS } from './findings.js';
import type { Store } from './store.js';

export interface StoredTask extends Place {
  id: string;
  request: string;
  files: string[];
  steps: Step[];
  quietSince: number;
}

/** The sessions that ran or edited something, each as the rowid of its first task, oldest first. */
export function listSessionsWithSteps(store: Store): number[] {
  const query = "SELECT min(rowid) FROM tasks WHERE steps != '[]' GROUP BY agent, session ORDER BY 1";
  return store.column(query);
}

/** All tasks of the session that has the task of this rowid: in order, file by file. */
export function tasksBeside(store: Store, rowid: number): StoredTask[] {
  const session = 'SELECT agent, session FROM tasks WHERE rowid = ?';
  return select(store, `WHERE (agent, session) = (${session}) ORDER BY file, offset`, rowid);
}

/** The tasks that were read last. */
export function latestTasks(store: Store, limit: number): StoredTask[] {
  return select(store, "WHERE request != '' ORDER BY rowid DESC LIMIT ?", limit);
}

export function getTask(store: Store, id: string): StoredTask | undefined {
  return select(store, 'WHERE id = ?', id)[0];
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

function select(store: Store, clauses: string, value: unknown): StoredTask[] {
  const query = `SELECT id, ${PLACE_COLUMNS}, request, files, steps, quiet_since AS quietSince FROM tasks ${clauses}`;
  return store
    .sql(query)
    .all(value)
    .map(fromRow<StoredTask>);
}
