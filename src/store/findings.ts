// The rows of what the reader finds. Every write is an upsert by id, so reading anything twice doubles nothing.

import { LOCAL_ORIGIN } from '../core/adapter.js';
import type { Json } from '../core/json.js';
import type { Moment, Place, Task } from '../core/moment.js';
import { HISTORY_ORIGIN } from '../core/theme.js';
import type { Store } from './store.js';

/** In whichever table they are. */
export const JSON_COLUMNS = ['visited', 'lines', 'steps', 'failures', 'files', 'skills', 'memory'];
export const PLACE_COLUMNS = 'agent, origin, session, project_id, project_path, file, offset, time, visited';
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

/** The prefix of the session id that is made up for a prompt that names no session. */
export const NO_SESSION = 'day-';
/** A prompt reaches the history when it is typed, and the transcript when the agent takes it up. */
const SAME_TURN_SECONDS = 600;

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

/** Reads a row that has a place: its lists are parsed, and its two columns for the project become one field. */
export function fromRow<T>(row: unknown): T {
  const { project_id: id, project_path: path, ...fields } = row as Json;
  for (const name of JSON_COLUMNS) if (typeof fields[name] === 'string') fields[name] = JSON.parse(fields[name]);
  return Object.assign(fields, { project: { id, path } }) as T;
}

/** A turn that only a prompt history holds: a moment with no task, in a state that no miner looks at. */
export function savePastPrompt(store: Store, moment: Moment, now: number): void {
  saveMoment(store, moment, now);
  store.sql("UPDATE moments SET state = 'counted' WHERE id = ?").run(moment.id);
}

export function hasTranscript(store: Store, agent: string, session: string): boolean {
  return store.sql('SELECT 1 FROM workplaces WHERE agent = ? AND session = ?').get(agent, session) !== undefined;
}

/** Drops the history's copy of a turn that a transcript holds too, so that it counts once. */
export function dropTranscribedPrompts(store: Store): void {
  store.db.exec(`DELETE FROM moments AS p WHERE state = 'counted' AND
    EXISTS (SELECT 1 FROM workplaces w WHERE w.agent = p.agent AND w.session = p.session)`);
  const words = "(SELECT value ->> 1 FROM json_each(lines) WHERE value ->> 0 = 'user')";
  const unplaced = `state = 'counted' AND session GLOB '${NO_SESSION}*'`;
  if (!store.sql(`SELECT 1 FROM moments WHERE ${unplaced}`).get()) return;
  store.db.exec(`WITH p AS MATERIALIZED (SELECT id, agent, unixepoch(time) AS at, ${words} AS words FROM moments WHERE ${unplaced}),
      t AS MATERIALIZED (SELECT agent, unixepoch(time) AS at, ${words} AS words FROM moments
        WHERE kind = 'said' AND origin != '${HISTORY_ORIGIN}' AND unixepoch(time) <= (SELECT max(at) FROM p) + ${SAME_TURN_SECONDS})
    DELETE FROM moments WHERE id IN (SELECT id FROM p JOIN t USING (agent, words) WHERE abs(p.at - t.at) <= ${SAME_TURN_SECONDS})`);
}
