// The only code that rewrites a journal or takes rows out of the index for good.

import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Grave } from '../forget/grave.js';
import { holds } from '../forget/needle.js';
import { parseJson } from '../model/json.js';
import { replaceDurably } from './files.js';
import { follow, type Journal } from './journal.js';
import type { Store } from './store.js';
import { defineTests, forgottenIn, NO_WORDS } from './tombstones.js';

/** What cannot be searched with any certainty: torn lines, corrupt indexes, and what a crash or an editor left. */
const LEFTOVER = /\.torn$|\.corrupt-|\.new$|^edit-/;
const TESTS = forgottenIn('');

interface IndexMatches {
  tasks: string[];
  moments: string[];
  /** The time of the latest of them. */
  latest: string;
}

export function findInIndex(store: Store, grave: Grave): IndexMatches {
  defineTests(store, [grave]);
  const find = (query: string): { id: string; time: string | null }[] =>
    store.sql<{ id: string; time: string | null }>(query).all();
  const tasks = find(`SELECT id, time FROM tasks WHERE ${TESTS.place}`);
  const moments = find(`SELECT id, time FROM moments WHERE ${TESTS.place} OR ${TESTS.moment}`);
  const latest = [...tasks, ...moments].reduce((most, { time }) => (time && time > most ? time : most), '');
  return { tasks: tasks.map(({ id }) => id), moments: moments.map(({ id }) => id), latest };
}

/** Call it with the grave's tombstone in the journal. */
export function eraseFromIndex(store: Store, grave: Grave): void {
  defineTests(store, [grave]);
  store.db.function('forgotten_text', (text: unknown) => Number(holds(text, grave)));
  store.db.exec(`DELETE FROM cursors WHERE forgotten_text(path) OR path IN (SELECT file FROM tasks WHERE id IN forgotten_ids);
    DELETE FROM session_cursors WHERE forgotten_text(path) OR forgotten_text(key);
    DELETE FROM moments WHERE id IN forgotten_ids;
    DELETE FROM tasks WHERE id IN forgotten_ids;
    -- Deleted and put back, so that whatever was drawn from such a task goes too.
    CREATE TEMP TABLE blanked AS SELECT * FROM tasks WHERE ${TESTS.task};
    DELETE FROM tasks WHERE id IN (SELECT id FROM blanked);
    UPDATE blanked ${NO_WORDS};
    INSERT INTO tasks SELECT * FROM blanked;
    DROP TABLE blanked;
    UPDATE cursors SET memory = NULL WHERE ${TESTS.memory};
    DELETE FROM meta WHERE key IN ('last_pass', 'daemon') AND forgotten_text(value);
    DELETE FROM risk_labels;
    DELETE FROM known_skills`);
  // A full-text table keeps the words of deleted rows until its segments are merged.
  const query =
    "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE%fts5 %' OR sql LIKE 'CREATE VIRTUAL TABLE%fts5(%'";
  for (const { name } of store.sql<{ name: string }>(query).all())
    store.db.exec(`INSERT INTO "${name}" ("${name}") VALUES ('optimize')`);
}

/** Replaces the file in one step, and indexes it afresh. */
export function rewriteJournal<T>(store: Store, journal: Journal<T>, records: T[]): void {
  const path = join(store.paths.state, journal.name);
  if (!records.every((record) => journal.isRecord(record))) throw new TypeError(`Not a record for ${journal.name}`);
  if (!statSync(path, { throwIfNoEntry: false })) return;
  replaceDurably(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  follow(store, journal);
}

export function listLeftovers({ paths }: Store): string[] {
  return readdirSync(paths.state)
    .filter((name) => LEFTOVER.test(name))
    .map((name) => join(paths.state, name));
}

export function eraseFromFiles(store: Store, grave: Grave): void {
  for (const path of listLeftovers(store)) rmSync(path, { force: true, recursive: true });
  const { logs } = store.paths;
  if (!statSync(logs, { throwIfNoEntry: false })) return;
  for (const entry of readdirSync(logs, { withFileTypes: true }).filter((each) => each.isFile())) {
    const path = join(logs, entry.name);
    const lines = readFileSync(path, 'utf8').split(/(?<=\n)/);
    const kept = lines.filter((line) => !holds([line, parseJson(line)], grave));
    // In place, since a daemon may have the log open.
    if (kept.length < lines.length) writeFileSync(path, kept.join(''), { flush: true });
  }
}
