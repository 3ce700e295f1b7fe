// The only code that rewrites a journal or takes text out of the index for good. To have it reach a new journal, give
// that a `without`. For a new table, add a line to `TABLES` in erase/rows.ts.

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { CandidateRecord } from '../../state/generated/candidate.js';
import type { Tombstone } from '../../state/generated/tombstone.js';
import type { Usage } from '../../state/generated/usage.js';
import { asList, asObject, parseJson } from '../core/json.js';
import { readJson } from '../core/system/files.js';
import { candidateJournal } from './candidates.js';
import { decisionJournal } from './decisions.js';
import { type Erasure, erasureOfTombstones } from './erase/erasure.js';
import { decisionWithout, siftRecords } from './erase/records.js';
import { eraseRows } from './erase/rows.js';
import { FORGETTING_FILE, replaceDurably } from './files.js';
import { appendRecords, type Journal, readJournal, refuseUnknownRecords, rewriteJournal } from './journal.js';
import { JOURNALS } from './journals.js';
import { usageJournal } from './ledger.js';
import { lessonJournal } from './lessons.js';
import type { Store } from './store.js';
import { listTombstones, tombstoneJournal } from './tombstones.js';
import { turnJournal } from './turns.js';

/** What cannot be searched with any certainty: torn lines, corrupt indexes, and what a crash or an editor left. */
const LEFTOVER = /\.torn$|\.corrupt-|\.new$|-copy\.json$|^edit-|^reading$/;

/** From the moment that the tombstones are written, nothing that they cover is stored or sent. */
export function startForgetting(store: Store, tombstones: Tombstone[]): void {
  store.write(() => {
    for (const journal of JOURNALS) refuseUnknownRecords(store, journal);
    const salts = [...unfinishedSalts(store), ...tombstones.map(({ salt }) => salt)];
    replaceDurably(join(store.paths.state, FORGETTING_FILE), JSON.stringify({ v: 1, salts }));
    appendRecords(store, tombstoneJournal, tombstones);
  });
}

/** Erases what the latest tombstones cover. If it is cut off, the next command that opens the store calls it again. */
export function finishForgetting(store: Store): void {
  const done = store.write(() => {
    const salts = unfinishedSalts(store);
    const tombstones = listTombstones(store).filter(({ salt }) => salts.includes(salt));
    if (tombstones.length > 0) erase(store, erasureOfTombstones(tombstones));
    return salts.join();
  });
  store.scrub();
  store.write(() => {
    if (unfinishedSalts(store).join() === done) rmSync(join(store.paths.state, FORGETTING_FILE), { force: true });
  });
}

function unfinishedSalts({ paths }: Store): string[] {
  return asList(asObject(readJson(join(paths.state, FORGETTING_FILE))).salts).map(String);
}

/**
 * The caller holds the write lock, and scrubs the index afterwards. It is safe to run again after a crash, since the
 * records that say what else to erase (lessons, candidates, the index) are erased last.
 */
export function erase(store: Store, erasure: Erasure): void {
  const { candidates, lessons } = siftJournals(store, erasure);
  const calls = readJournal(store, usageJournal);
  eraseFromFiles(store, erasure, calls);
  const lost = new Set([...candidates.gone, ...lessons.gone].map(({ id }) => id));
  const rewrite = <T>(journal: Journal<T>, records: T[]): void => {
    // `forget` also removes the lines that cannot be read. A setting leaves alone a journal that it does not change.
    if (erasure.isForget || JSON.stringify(records) !== JSON.stringify(readJournal(store, journal)))
      rewriteJournal(store, journal, records);
  };

  rewrite(usageJournal, reopenEvidence(store, calls, erasure.coversPlaces ? candidates.gone : []));
  const decisions = readJournal(store, decisionJournal)
    .filter(({ id }) => !lost.has(id))
    .map((decision) => decisionWithout(decision, erasure));
  if (erasure.isForget) rewrite(decisionJournal, decisions);
  const done: Journal<unknown>[] = [usageJournal, decisionJournal, lessonJournal, candidateJournal];
  for (const journal of JOURNALS.filter((each) => !done.includes(each))) {
    const { without = (record) => (erasure.mentions(record) ? null : record) } = journal;
    const kept = readJournal(store, journal).flatMap((record) => without(record, erasure) ?? []);
    rewrite(journal, kept);
  }
  rewrite(lessonJournal, lessons.kept);
  rewrite(candidateJournal, candidates.kept);
  eraseFromIndex(store, erasure);
}

export function siftJournals(store: Store, erasure: Erasure): ReturnType<typeof siftRecords> {
  return siftRecords(readJournal(store, candidateJournal), readJournal(store, lessonJournal), erasure);
}

/**
 * Puts the moments of erased candidates back in the backlog, so that a lesson which other sessions support can be mined
 * again. Returns the ledger to match. What was spent stays on record, but no error message, since one may quote a reply.
 */
function reopenEvidence(store: Store, calls: Usage[], erased: CandidateRecord[]): Usage[] {
  const evidence = erased.flatMap(({ evidence, status }) => (status === 'rejected' ? [] : evidence));
  const reopened = new Set(evidence.flatMap(({ moment }) => moment ?? []));
  for (const id of reopened) store.sql("UPDATE moments SET state = 'new' WHERE id = ? AND state != 'counted'").run(id);
  // A lesson that came from turns which the model did not sort has no theme to be written from again.
  const turns = readJournal(store, turnJournal);
  const kept = turns.filter(({ id, themes }) => themes !== null || !reopened.has(id));
  if (kept.length < turns.length) rewriteJournal(store, turnJournal, kept);
  return calls.map((call) => ({
    ...call,
    moments: call.moments.filter((id) => !reopened.has(id)),
    error: call.error && { ...call.error, message: '' },
  }));
}

function eraseFromIndex(store: Store, erasure: Erasure): void {
  store.db.function('mentioned', (text: unknown) => Number(erasure.mentions(text)));
  store.db.exec('DELETE FROM cursors WHERE path IN (SELECT file FROM tasks WHERE id IN forgotten_ids)');
  for (const table of ['moments', 'tasks']) store.db.exec(`DELETE FROM ${table} WHERE id IN forgotten_ids`);
  eraseRows(store, erasure);
  store.db.exec(`DELETE FROM session_cursors WHERE mentioned(path) OR mentioned(key);
    UPDATE workplaces SET learnt = 0;
    DELETE FROM meta WHERE key IN ('last_pass', 'daemon') AND (mentioned(value) OR value ->> 'problems' != '[]');
    DELETE FROM project_domains;
    DELETE FROM meta WHERE key = 'sequences_searched'`);
  // A full-text table keeps the words of deleted rows until its segments are merged.
  const query =
    "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE%fts5 %' OR sql LIKE 'CREATE VIRTUAL TABLE%fts5(%'";
  for (const name of store.column(query)) store.db.exec(`INSERT INTO "${name}" ("${name}") VALUES ('optimize')`);
}

export function listLeftovers({ paths }: Store): string[] {
  return readdirSync(paths.state)
    .filter((name) => LEFTOVER.test(name))
    .map((name) => join(paths.state, name));
}

function eraseFromFiles(store: Store, erasure: Erasure, calls: Usage[]): void {
  const { state, logs } = store.paths;
  // An open editor, and what the hooks remember, belong to the lessons, which only `forget` takes.
  const doomed = erasure.isForget
    ? [...listLeftovers(store), ...filesIn(join(state, 'sessions'), /(?<!\.lock)$/)]
    : listLeftovers(store).filter((path) => !basename(path).startsWith('edit-'));
  for (const path of doomed) rmSync(path, { force: true, recursive: true });
  const errors = calls.flatMap(({ error }) => error?.message || []);
  for (const path of filesIn(logs, /./)) {
    const text = readFileSync(path, 'utf8');
    const kept = text
      .split(/(?<=\n)/)
      .filter((line) => !erasure.mentions([line, parseJson(line)]) && !errors.some((error) => line.includes(error)))
      .map((line) => erasure.redact(line))
      .join('');
    // In place, since a daemon may have the log open.
    if (kept !== text) writeFileSync(path, kept, { flush: true });
  }
}

function filesIn(folder: string, pattern: RegExp): string[] {
  return (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((entry) => entry.isFile() && pattern.test(entry.name))
    .map(({ name }) => join(folder, name));
}
