// Each session's commands, as the search for sequences keeps them.

import type { Place, Step } from '../core/moment.js';
import { getMeta, setMeta } from './meta.js';
import type { PlaceColumns } from './place-row.js';
import { withPlace } from './place-row.js';
import type { Store } from './store.js';

export interface SessionKeys {
  id: number;
  keys: string[];
}

export interface StoredTask extends Place {
  id: string;
  request: string;
  files: string[];
  steps: Step[];
  quietSince: number;
}

type TaskRow = Omit<StoredTask, 'project' | 'visited' | 'files' | 'steps'> &
  PlaceColumns &
  Record<'files' | 'steps', string>;

const TASK_COLUMNS = `t.id, t.agent, t.origin, t.session, project_id, project_path, visited, file, offset, time, request, files, steps,
  quiet_since AS quietSince`;

export function hasPatternWork(store: Store, minSessions: number): boolean {
  return !isSearched(store, minSessions) || staleSessions(store, 1).length > 0;
}

export function isSearched(store: Store, minSessions: number): boolean {
  return getMeta(store, 'sequences_searched') === minSessions;
}

export function markSearched(store: Store, minSessions: number): void {
  setMeta(store, 'sequences_searched', minSessions);
}

/** The sessions whose commands have changed, with the keys from before the change. */
export function staleSessions(store: Store, limit: number): SessionKeys[] {
  return selectKeys(store, 'WHERE stale LIMIT ?', limit);
}

/** The sessions that hold one of these keys. With null, all that have any. */
export function sessionsWithKeys(store: Store, keys: Set<string> | null): SessionKeys[] {
  if (!keys) return selectKeys(store, "WHERE keys != '' ORDER BY id");
  const holders = 'SELECT session FROM command_keys WHERE key IN (SELECT value FROM json_each(?))';
  return selectKeys(store, `WHERE id IN (${holders}) ORDER BY id`, JSON.stringify([...keys]));
}

/** An empty key is a break, which no sequence crosses. */
export function saveKeys(store: Store, { id, keys }: SessionKeys): void {
  store.sql('UPDATE session_commands SET stale = 0, keys = ? WHERE id = ?').run(keys.join(' '), id);
  store.sql('DELETE FROM command_keys WHERE session = ?').run(id);
  for (const key of new Set(keys)) if (key) store.sql('INSERT INTO command_keys VALUES (?, ?)').run(key, id);
}

/** In order, file by file. */
export function tasksOfSession(store: Store, id: number): StoredTask[] {
  const query = `SELECT ${TASK_COLUMNS} FROM session_commands s CROSS JOIN tasks t USING (agent, session)
    WHERE s.id = ? ORDER BY file, offset`;
  return store.sql<TaskRow>(query).all(id).map(fromRow);
}

export function getTask(store: Store, id: string): StoredTask | undefined {
  const row = store.sql<TaskRow>(`SELECT ${TASK_COLUMNS} FROM tasks t WHERE id = ?`).get(id);
  return row && fromRow(row);
}

/** The working folders in which files were edited, in sessions that have changed or in all. */
export function editedFolders(store: Store, { all }: { all: boolean }): string[] {
  const query = `SELECT DISTINCT project_path FROM session_commands s CROSS JOIN tasks USING (agent, session)
    WHERE ${all ? '' : 'stale AND'} files != '[]'`;
  return store.sql<string>(query).pluck().all();
}

export function getDomains(store: Store, folder: string): string[] {
  return JSON.parse(
    store.sql<string>('SELECT names FROM project_domains WHERE project_path = ?').pluck().get(folder) ?? '[]',
  );
}

/** Nothing is saved for a folder that was forgotten in the meantime. */
export function saveDomains(store: Store, folder: string, names: string[]): void {
  store
    .sql('REPLACE INTO project_domains SELECT project_path, ? FROM tasks WHERE project_path = ? LIMIT 1')
    .run(JSON.stringify(names), folder);
}

function selectKeys(store: Store, filter: string, ...values: unknown[]): SessionKeys[] {
  const rows = store
    .sql<{ id: number; keys: string }>(`SELECT id, keys FROM session_commands ${filter}`)
    .all(...values);
  return rows.map(({ id, keys }) => ({ id, keys: keys.split(' ') }));
}

function fromRow(row: TaskRow): StoredTask {
  return { ...withPlace(row), files: JSON.parse(row.files), steps: JSON.parse(row.steps) };
}
