// The only code that rewrites a journal or takes rows out of the index for good.

import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CandidateRecord } from '../../state/generated/candidate.js';
import type { Lesson } from '../../state/generated/lesson.js';
import type { Tombstone } from '../../state/generated/tombstone.js';
import { ifReadable } from '../core/errors.js';
import { asList, asObject, parseJson } from '../core/json.js';
import { candidateJournal } from './candidates.js';
import { decisionJournal } from './decisions.js';
import { replaceDurably } from './files.js';
import { blankTasks, removeFindings } from './findings.js';
import type { Grave } from './forget/grave.js';
import { FORGETTING_FILE } from './forget/grave.js';
import { holds } from './forget/needle.js';
import type { Sifted } from './forget/remains.js';
import {
  callWithout,
  candidateWithout,
  concerns,
  decisionWithout,
  lessonWithout,
  lostQuotes,
  sift,
  withoutSaid,
} from './forget/remains.js';
import { readJournal } from './history.js';
import { COPY_FILES } from './hook-copies.js';
import { appendRecords, follow, type Journal } from './journal.js';
import { JOURNALS } from './journals.js';
import { usageJournal } from './ledger.js';
import { lessonJournal } from './lessons.js';
import type { Store } from './store.js';
import { defineTests, forgottenIn, guardForgotten, listGraves, NO_WORDS, tombstoneJournal } from './tombstones.js';

/** What cannot be searched with any certainty: torn lines, corrupt indexes, and what a crash or an editor left. */
const LEFTOVER = /\.torn$|\.corrupt-|\.new$|^edit-|^reading$/;
const TESTS = forgottenIn('');
const SIFTED_HERE: Journal<unknown>[] = [
  tombstoneJournal,
  usageJournal,
  decisionJournal,
  lessonJournal,
  candidateJournal,
];

/** From the moment that the tombstones are written, nothing that they cover is stored or sent. */
export function bury(store: Store, tombstones: Tombstone[]): void {
  store.write(() => {
    const salts = [...unfinishedSalts(store), ...tombstones.map(({ salt }) => salt)];
    replaceDurably(join(store.paths.state, FORGETTING_FILE), JSON.stringify({ v: 1, salts }));
    appendRecords(store, tombstoneJournal, tombstones);
  });
}

/** Erases what the latest tombstones cover. If it is cut off, the next command that opens the store calls it again. */
export function finishForgetting(store: Store): void {
  const done = store.write(() => {
    const salts = unfinishedSalts(store);
    for (const grave of listGraves(store).filter(({ salt }) => salts.includes(salt))) erase(store, grave);
    return salts.join();
  });
  store.scrub();
  store.write(() => {
    if (unfinishedSalts(store).join() === done) rmSync(join(store.paths.state, FORGETTING_FILE), { force: true });
  });
}

function unfinishedSalts({ paths }: Store): string[] {
  return asList(
    asObject(parseJson(ifReadable(() => readFileSync(join(paths.state, FORGETTING_FILE), 'utf8')) ?? '')).salts,
  ).map(String);
}

export function siftJournals(
  store: Store,
  graves: Grave[],
): { history: CandidateRecord[]; candidates: Sifted<CandidateRecord>; lessons: Sifted<Lesson> } {
  const without = <T>(record: T, remove: (record: T, grave: Grave) => T | null): T | null =>
    graves.reduce<T | null>((rest, grave) => rest && remove(rest, grave), record);
  const history = readJournal(store, candidateJournal);
  const unsaid = <T extends { said?: string[] }>(record: T): T => withoutSaid(record, lost, graves);
  const lost = lostQuotes(history, graves);
  const candidates = sift(history, (candidate) => without(unsaid(candidate), candidateWithout));
  const gone = new Set(candidates.gone.map(({ id }) => id));
  const lessons = sift(readJournal(store, lessonJournal), (lesson) =>
    gone.has(lesson.id) ? null : without(unsaid(lesson), lessonWithout),
  );
  return { history, candidates, lessons };
}

/** Safe to run again after a crash: the records that say what to erase (lessons, candidates, the index) are erased last. */
function erase(store: Store, grave: Grave): void {
  const { candidates, lessons } = siftJournals(store, [grave]);
  const calls = readJournal(store, usageJournal);
  const errors = calls.flatMap(({ error }) => error?.message || []);
  eraseFromFiles(
    store,
    (line) => holds([line, parseJson(line)], grave) || errors.some((error) => line.includes(error)),
  );
  // An erased candidate's moments from other sessions go back to the backlog, so that the lesson can be mined again.
  const reopened = new Set(
    candidates.gone.flatMap(({ evidence, status }) =>
      status === 'rejected' ? [] : evidence.map(({ moment }) => moment),
    ),
  );
  const isStillPaid = (moment: string): boolean => grave.kind === 'text' || !reopened.has(moment);
  rewriteJournal(
    store,
    usageJournal,
    calls.map((call) => callWithout({ ...call, moments: call.moments.filter(isStillPaid) })),
  );
  for (const id of reopened)
    if (id && !isStillPaid(id)) store.sql("UPDATE moments SET state = 'new' WHERE id = ?").run(id);
  const lost = new Set([...candidates.gone, ...lessons.gone].map(({ id }) => id));
  const decisions = readJournal(store, decisionJournal).flatMap((each) =>
    lost.has(each.id) ? [] : decisionWithout(each, grave),
  );
  rewriteJournal(store, decisionJournal, decisions);
  for (const journal of JOURNALS.filter((each) => !SIFTED_HERE.includes(each)))
    rewriteJournal(
      store,
      journal,
      readJournal(store, journal).filter((record) => !concerns(record, grave)),
    );
  rewriteJournal(store, lessonJournal, lessons.kept);
  rewriteJournal(store, candidateJournal, candidates.kept);
  eraseFromIndex(store, grave);
}

interface IndexMatches {
  tasks: string[];
  moments: string[];
  /** The time of the latest of them. */
  latest: string;
}

export function findInIndex(store: Store, graves: Grave[]): IndexMatches {
  defineTests(store, graves);
  const find = (query: string): { id: string; time: string | null }[] =>
    store.sql<{ id: string; time: string | null }>(query).all();
  const tasks = find(`SELECT id, time FROM tasks WHERE ${TESTS.place}`);
  const moments = find(
    `SELECT id, time FROM moments WHERE ${TESTS.place} OR ${TESTS.moment} OR (kind != 'said' AND ${TESTS.visit})`,
  );
  const latest = [...tasks, ...moments].reduce((most, { time }) => (time && time > most ? time : most), '');
  return { tasks: tasks.map(({ id }) => id), moments: moments.map(({ id }) => id), latest };
}

function eraseFromIndex(store: Store, grave: Grave): void {
  defineTests(store, [grave]);
  store.db.function('forgotten_text', (text: unknown) => Number(holds(text, grave)));
  store.db.exec(`DELETE FROM cursors WHERE forgotten_text(path) OR path IN (SELECT file FROM tasks WHERE id IN forgotten_ids);
    DELETE FROM actions WHERE ${TESTS.action};
    DELETE FROM moments WHERE ${TESTS.moment}`);
  removeFindings(store, `id IN forgotten_ids OR ${TESTS.place}`, TESTS.visit);
  blankTasks(store, TESTS.task, NO_WORDS);
  store.db.exec(`DELETE FROM session_cursors WHERE forgotten_text(path) OR forgotten_text(key);
    DELETE FROM workplaces WHERE ${TESTS.place};
    UPDATE workplaces SET learnt = 0;
    UPDATE cursors SET memory = NULL WHERE ${TESTS.memory};
    DELETE FROM meta WHERE key IN ('last_pass', 'daemon') AND (forgotten_text(value) OR value ->> 'problems' != '[]');
    DELETE FROM risk_labels;
    DELETE FROM known_skills`);
  // The SQL functions were narrowed to one tombstone above. The triggers need them back for all tombstones.
  guardForgotten(store);
  // A full-text table keeps the words of deleted rows until its segments are merged.
  const query =
    "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE%fts5 %' OR sql LIKE 'CREATE VIRTUAL TABLE%fts5(%'";
  for (const { name } of store.sql<{ name: string }>(query).all())
    store.db.exec(`INSERT INTO "${name}" ("${name}") VALUES ('optimize')`);
}

/** Replaces the file in one step, and indexes it afresh. */
function rewriteJournal<T>(store: Store, journal: Journal<T>, records: T[]): void {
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

function eraseFromFiles(store: Store, isForgotten: (line: string) => boolean): void {
  for (const path of listLeftovers(store)) rmSync(path, { force: true, recursive: true });
  for (const name of Object.values(COPY_FILES)) rmSync(join(store.paths.state, name), { force: true });
  const { logs } = store.paths;
  if (!statSync(logs, { throwIfNoEntry: false })) return;
  for (const entry of readdirSync(logs, { withFileTypes: true }).filter((each) => each.isFile())) {
    const path = join(logs, entry.name);
    const lines = readFileSync(path, 'utf8').split(/(?<=\n)/);
    const kept = lines.filter((line) => !isForgotten(line));
    // In place, since a daemon may have the log open.
    if (kept.length < lines.length) writeFileSync(path, kept.join(''), { flush: true });
  }
}
