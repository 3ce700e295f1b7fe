// The commands and edits of past sessions. Each row belongs to a task, and goes when that does.

import type { Action } from '../core/action.js';
import type { Place } from '../core/moment.js';
import { DAY_MS } from '../core/time.js';
import type { ActionsFound } from '../read/segment/actions.js';
import type { InjectionRow } from './activity.js';
import { fromRow } from './findings.js';
import type { Store } from './store.js';

const KEPT_DAYS = 180;

export type PastAction = Action & Omit<Place, 'offset'> & { failed: boolean };

const SAVE = `INSERT INTO actions SELECT id, ?, ?, ?, coalesce(nullif(?, project_path), ''), ?, ?, 0 FROM tasks WHERE id = ?
  ON CONFLICT (task, seq) DO UPDATE SET kind = excluded.kind, time = excluded.time, cwd = excluded.cwd,
    command = excluded.command, files = excluded.files WHERE excluded.kind != 'stop' OR kind = 'stop'`;
const SELECT = `SELECT a.task, seq, kind, a.time, iif(cwd = '', project_path, cwd) AS cwd, command, a.files, failed,
  agent, origin, session, project_id, project_path, visited, file FROM actions a JOIN tasks t ON t.id = a.task`;
const IN_ORDER = 'ORDER BY agent, session, a.time, t.offset, seq';

/** Call it after the tasks are saved: an action whose task is missing is dropped. */
export function saveActions(store: Store, { actions, failures }: ActionsFound): void {
  const save = store.sql(SAVE);
  for (const { task, seq, kind, time, cwd, command = null, files } of actions) {
    if (seq === 0) store.sql('DELETE FROM actions WHERE task = ? AND seq < 0').run(task);
    save.run(seq, kind, time, cwd, command, files ? JSON.stringify(files) : null, task);
  }
  for (const { task, seq } of failures)
    store.sql('UPDATE actions SET failed = 1 WHERE task = ? AND seq = ?').run(task, seq);
}

/** Where a back-test starts. The days are counted back from the latest session, so that a user who was away still has a history. */
export function oldestKept(store: Store, now: number): string {
  const query = 'SELECT max(time) FROM tasks WHERE time <= ?';
  const latest = store.value<string | null>(query, new Date(now).toISOString());
  return new Date((Date.parse(latest ?? '') || now) - KEPT_DAYS * DAY_MS).toISOString();
}

/** Counts only the days on which there were sessions, so that no wrong clock, here or in a transcript, ages the rest. */
export function dropOldActions(store: Store): void {
  const days = 'SELECT DISTINCT substr(time, 1, 10) FROM tasks WHERE time NOT NULL ORDER BY 1 DESC LIMIT 1 OFFSET ?';
  const first = store.value<string>(days, KEPT_DAYS - 1);
  if (first) store.sql('DELETE FROM actions WHERE time < ?').run(first);
}

/** Session by session, in order. Of the commands, only those that hold one of `words`. */
export function* listActions(store: Store, since: string, words: string[]): Generator<PastAction> {
  const mentions = words.map(() => 'OR instr(command, ?)').join(' ');
  const query = `${SELECT} WHERE coalesce(a.time >= ?, 1) AND (command IS NULL ${mentions}) ${IN_ORDER}`;
  for (const row of store.sql(query).iterate(since, words)) yield actionOf(row);
}

export function actionsOfSession(store: Store, agent: string, session: string): PastAction[] {
  return store.sql(`${SELECT} WHERE agent = ? AND session = ? ${IN_ORDER}`).all(agent, session).map(actionOf);
}

/** Of the sessions of these origins, or of all. */
export function latestCommands(store: Store, origins: string[] | null, limit: number): PastAction[] {
  const query = `${SELECT} WHERE command NOT NULL AND (@origins = 'null' OR origin IN (SELECT value FROM json_each(@origins)))
    ORDER BY a.rowid DESC LIMIT @limit`;
  const rows = store.sql(query).all({ origins: JSON.stringify(origins), limit });
  return rows.map(actionOf);
}

/** Each time that a check of this lesson fired. */
export function listFirings(store: Store, lesson: string): InjectionRow[] {
  const query = `SELECT DISTINCT lesson, event, agent, session, time FROM injections
    WHERE lesson = ? AND event IN ('block', 'ask', 'warn')`;
  return store.sql<InjectionRow>(query).all(lesson);
}

function actionOf(row: unknown): PastAction {
  const { command, files, failed, ...action } = fromRow<PastAction>(row);
  return { ...action, command: command ?? undefined, files: files ?? undefined, failed: Boolean(failed) };
}
