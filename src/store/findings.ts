// The rows of what the reader finds. Every write is an upsert by id, so reading anything twice doubles nothing.

import { LOCAL_ORIGIN } from '../core/adapter.js';
import type { Moment, Place, Task } from '../core/moment.js';
import type { Store } from './store.js';

const PLACE_COLUMNS = 'agent, origin, session, project_id, project_path, file, offset, time, visited';
const PLACE_SLOTS = '?, ?, ?, ?, ?, ?, ?, ?, ?';
/**
 * The more complete copy gives the content. The first copy keeps the session, so that a fork's history counts
 * once. A sign that any copy ran elsewhere sticks.
 */
const ON_ANOTHER_COPY = `ON CONFLICT (id) DO UPDATE SET extent = excluded.extent, visited = excluded.visited,
  file = iif(session = excluded.session, excluded.file, file),
  offset = iif(session = excluded.session, excluded.offset, offset),
  origin = iif(origin = excluded.origin, origin, '${LOCAL_ORIGIN}')`;
const IF_AS_COMPLETE = 'WHERE excluded.extent >= extent';

const SAVE_TASK = `INSERT INTO tasks (id, ${PLACE_COLUMNS}, extent, quiet_since, outcome, measured, reason, tool_calls, tool_errors,
    request, skills, files, steps, failures) VALUES (?, ${PLACE_SLOTS}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ${ON_ANOTHER_COPY}, quiet_since = excluded.quiet_since, revised = revised OR measured != excluded.measured,
    outcome = excluded.outcome, measured = excluded.measured, reason = excluded.reason, tool_calls = excluded.tool_calls,
    tool_errors = excluded.tool_errors, request = excluded.request, skills = excluded.skills, files = excluded.files,
    steps = excluded.steps, failures = excluded.failures ${IF_AS_COMPLETE}`;

const SAVE_MOMENT = `INSERT INTO moments (id, state, ${PLACE_COLUMNS}, task, kind, priority, extent, added, lines)
  VALUES (?, coalesce((SELECT state FROM attempts WHERE moment = ?), 'new'), ${PLACE_SLOTS}, ?, ?, ?, ?, ?, ?)
  ${ON_ANOTHER_COPY}, priority = excluded.priority, lines = excluded.lines ${IF_AS_COMPLETE}`;

/** The columns in which tasks and moments keep their place. */
export interface PlaceColumns {
  project_id: string;
  project_path: string;
  visited: string;
}

/** `quietSince` is when the task's file last changed. */
export function saveTask(store: Store, task: Task, quietSince: number): void {
  const { id, extent, outcome, measured, reason, toolCalls, toolErrors, request } = task;
  const lists = [task.skills, task.files, task.steps, task.failures].map((list) => JSON.stringify(list));
  const quiet = task.open ? quietSince : 0;
  store
    .sql(SAVE_TASK)
    .run(id, placeValues(task), extent, quiet, outcome, measured, reason, toolCalls, toolErrors, request, lists);
}

export function saveMoment(store: Store, moment: Moment, now: number): void {
  const { id, task, kind, priority, extent, lines } = moment;
  store.sql(SAVE_MOMENT).run(id, id, placeValues(moment), task, kind, priority, extent, now, JSON.stringify(lines));
}

/** A session that shows a sign of having run elsewhere stays local as a whole. */
export function keepSessionLocal(store: Store, agent: string, session: string): void {
  for (const table of ['tasks', 'moments']) {
    store
      .sql(`UPDATE ${table} SET origin = @local WHERE agent = @agent AND session = @session AND origin = @agent`)
      .run({ local: LOCAL_ORIGIN, agent, session });
  }
}

export function withdrawFile(store: Store, agent: string, session: string, file: string): void {
  for (const table of ['tasks', 'moments']) {
    store.sql(`DELETE FROM ${table} WHERE agent = ? AND session = ? AND file = ?`).run(agent, session, file);
  }
}

/** Lets the next read replace every task and moment, even with less than it holds now. */
export function outdateFindings(store: Store): void {
  store.db.exec('UPDATE tasks SET extent = -1; UPDATE moments SET extent = -1');
}

/** Removes the moments that a task no longer gave when it was read again. */
export function dropOutdated(store: Store): void {
  store.db.exec(`DELETE FROM moments WHERE extent = -1 AND kind != 'sequence'
    AND task IN (SELECT id FROM tasks WHERE extent >= 0)`);
}

function placeValues({ agent, origin, session, project, file, offset, time, visited }: Place): unknown[] {
  return [agent, origin, session, project.id, project.path, file, offset, time, JSON.stringify(visited)];
}

export function withPlace<Row extends PlaceColumns>(
  row: Row,
): Omit<Row, keyof PlaceColumns> & Pick<Place, 'project' | 'visited'> {
  const { project_id: id, project_path: path, visited, ...rest } = row;
  return { ...rest, project: { id, path }, visited: JSON.parse(visited) };
}
