// What an erasure leaves of the rows in the index. A table that holds transcript text is declared here, in `TABLES`.

import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../../core/action.js';
import { type Json, mapTexts } from '../../core/json.js';
import { type Moment, type Place, redactLines, type Task } from '../../core/moment.js';
import type { Cursor, TranscriptFile } from '../../read/tail/cursor.js';
import { fromRow, JSON_COLUMNS } from '../findings.js';
import type { Store } from '../store.js';
import type { Erasure } from './erasure.js';

/**
 * For each table, what stays of a row, or null. Rows that belong to a task need no place of their own if a trigger
 * deletes them with it, as for `actions`.
 */
const TABLES = {
  moments: momentWithout,
  tasks: taskWithout,
  actions: actionWithout,
  workplaces: workplaceWithout,
  cursors: cursorWithout,
};

/** Of a moment that visited an erased folder, only the user's own words stay. */
export function momentWithout(moment: Moment, erasure: Erasure): Moment | null {
  const hasVisited = erasure.coversVisit(moment);
  if (erasure.covers(moment) || (hasVisited && moment.kind !== 'said')) return null;
  const kept = moment.lines.filter(([role]) => !hasVisited || role === 'user' || role === 'script');
  const lines = redactLines(kept, erasure.redact);
  if (lines.some(([, text]) => erasure.holds(text))) return null;
  return { ...moment, lines, visited: hasVisited ? [] : moment.visited };
}

/** A task that holds forgotten words stays as a blank, since its other moments refer to it. */
export function taskWithout(task: Task, erasure: Erasure): Task | null {
  if (erasure.covers(task)) return null;
  const noWork = { visited: [], steps: [], failures: [], files: [], skills: [] };
  const { request, reason, steps, files, skills } = task;
  if (erasure.holds([request, reason, steps, files, skills])) return { ...task, ...noWork, request: '', reason: '' };
  const text = mapTexts({ request, reason, files, skills }, erasure.redact);
  if (erasure.coversVisit(task)) return { ...task, ...text, ...noWork };
  const failures = task.failures
    .map(({ kind, time, passed, ...texts }) => ({
      kind,
      time,
      ...(passed && { passed }),
      ...mapTexts(texts, erasure.redact),
    }))
    .filter(({ command, error, fix }) => !erasure.holds([command, error, fix]));
  return {
    ...task,
    ...text,
    failures,
    steps: steps.map(({ kind, ...step }) => ({ kind, ...mapTexts(step, erasure.redact) })),
  };
}

export function actionWithout(action: Action, erasure: Erasure): Action | null {
  const text = { cwd: action.cwd, command: action.command, files: action.files };
  return erasure.holds(text) ? null : { ...action, ...mapTexts(text, erasure.redact) };
}

/** It holds no text, and `doctor` counts those of excluded folders. */
function workplaceWithout(place: Place, erasure: Erasure): Place | null {
  return erasure.covers(erasure.isForget ? place : { agent: place.agent }) ? null : place;
}

function cursorWithout(cursor: Cursor & TranscriptFile, erasure: Erasure): Cursor | null {
  if (erasure.covers({ agent: cursor.agent }) || erasure.mentions(cursor.path)) return null;
  return { ...cursor, memory: memoryWithout(cursor.memory, erasure) };
}

/** Without its memory, a file that grows is read from its start. */
export function memoryWithout(memory: Cursor['memory'], erasure: Erasure): Cursor['memory'] {
  if (!memory) return null;
  const { session, segments } = memory;
  const { place, said } = segments.task ?? {};
  const [earliest] = [session.time ?? [], place?.time ?? [], said?.time ?? []].flat().sort();
  const folders = [session.cwd, place?.project.path ?? [], place?.visited ?? [], said?.visited ?? []].flat();
  const named = { session: session.id, memory, folders: folders.map((folder) => `${folder}/`) };
  return erasure.mentions(named, earliest) ? null : memory;
}

type Table = keyof typeof TABLES;
/** `changes` has the columns that change, and is null if the row goes. */
type RowChange = { row: Json; changes: Json | null };

export function eraseRows(store: Store, erasure: Erasure): void {
  for (const name of Object.keys(TABLES) as Table[]) {
    const key = store.column('SELECT name FROM pragma_table_info(?) WHERE pk', name);
    const isThisRow = (key.length > 0 ? key : ['rowid']).map((column) => `${column} = @${column}`).join(' AND ');
    for (const { row, changes } of findChanges(store, name, erasure, key.length > 0 ? '*' : 'rowid, *')) {
      const values = { ...row, ...changes };
      // A row that loses its visit is deleted and inserted again, so that triggers take away the rows of its work.
      const isReplaced = changes === null || 'visited' in changes;
      if (isReplaced) store.sql(`DELETE FROM ${name} WHERE ${isThisRow}`).run(row);
      if (changes === null) continue;
      const columns = Object.keys(isReplaced ? values : changes);
      const slots = columns.map((column) => `@${column}`);
      const write = isReplaced
        ? `INSERT INTO ${name} (${columns}) VALUES (${slots})`
        : `UPDATE ${name} SET (${columns}) = (${slots}) WHERE ${isThisRow}`;
      store.sql(write).run(values);
    }
  }
}

/** The tasks or the moments that go as a whole. */
export function findErased(store: Store, name: 'tasks' | 'moments', erasure: Erasure): { id: string; time: string }[] {
  return findChanges(store, name, erasure).flatMap(({ row, changes }) =>
    changes ? [] : { id: String(row.id), time: String(row.time ?? '') },
  );
}

/** A quick look, which reads no text. */
export function coversAnyRow(store: Store, erasure: Erasure): boolean {
  const query = `SELECT DISTINCT project_id, project_path, visited, iif(project_path = '', file, '') AS file FROM tasks
    UNION SELECT project_id, project_path, visited, '' FROM moments WHERE state = 'counted'`;
  const places = store
    .sql(query)
    .all()
    .map(fromRow<Place>);
  return places.some((place) => erasure.covers(place) || erasure.coversVisit(place));
}

function findChanges(store: Store, name: Table, erasure: Erasure, columns = '*'): RowChange[] {
  const found: RowChange[] = [];
  for (const row of store.sql<Json>(`SELECT ${columns} FROM ${name}`).iterate()) {
    const parsed = { ...row, ...fromRow<Json>(row) };
    const kept = TABLES[name](parsed as never, erasure) as Json | null;
    const changed = Object.keys(row).flatMap((column) => {
      const [value, isJson] = [kept?.[column] ?? null, JSON_COLUMNS.includes(column)];
      const same = isJson ? isDeepStrictEqual(value, parsed[column]) : value === row[column];
      return same ? [] : [[column, isJson && value !== null ? JSON.stringify(value) : value]];
    });
    if (!kept || changed.length > 0) found.push({ row, changes: kept && Object.fromEntries(changed) });
  }
  return found;
}
