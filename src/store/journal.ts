// The journals are the record. The index follows each by byte offset, as the reader follows a transcript.
import { existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmineError } from '../core/errors.js';
import { asObject, type Json, parseJson } from '../core/json.js';
import { readChunks } from '../core/system/bytes.js';
import { fingerprintAt } from '../read/tail/cursor.js';
import { LineSplitter } from '../read/tail/lines.js';
import { parseLine } from '../read/tail/records.js';
import { NewerFormatError } from './database.js';
import type { Erasure } from './erase/erasure.js';
import { appendDurably, replaceDurably } from './files.js';
import type { Store } from './store.js';

export interface Journal<T> {
  /** The file's name in the state folder. */
  name: string;
  /** The `v` of its records, if that is not 1. */
  version?: number;
  isRecord(value: unknown): value is T;
  index(store: Store, record: T, offset: number): void;
  /** Empties all that `index` has filled. */
  clear(store: Store): void;
  /**
   * What stays of a record after `forget`, or when a setting switches something off. A journal that holds transcript
   * text needs one. By default, a record goes only if it mentions what was forgotten.
   */
  without?(record: T, erasure: Erasure): T | null;
  /** Runs after each batch of `index` calls, in the same transaction. */
  afterIndexing?(store: Store): void;
}

interface Position {
  stamp: string;
  offset: number;
  fingerprint: string;
  skipped: number;
}

const START: Position = { stamp: '', offset: 0, fingerprint: '', skipped: 0 };

export function isIndexed(store: Store, name: string): boolean {
  return positionOf(store, name).stamp === inspect(join(store.paths.state, name)).stamp;
}

/** Indexes what is new. The caller holds the write lock, so a last line with no end is the work of a crash. */
export function follow<T>(store: Store, journal: Journal<T>, appended = false): void {
  const path = join(store.paths.state, journal.name);
  const { size, stamp, inode } = inspect(path);
  let position = positionOf(store, journal.name);
  if (stamp === position.stamp) return;

  const grew = size > position.offset && position.stamp.startsWith(`${inode}:`);
  if (!appended && !(grew && fingerprintAt(path, position.offset) === position.fingerprint)) {
    journal.clear(store);
    position = START;
  }
  let { skipped } = position;
  const take = (record: Json, offset: number): void => {
    if (Number(record.v) > (journal.version ?? 1)) throw new NewerFormatError(path);
    if (journal.isRecord(record)) journal.index(store, record, offset);
    else skipped += 1;
  };
  const splitter = new LineSplitter(position.offset, false, (line, offset) => {
    const parsed = line && parseLine(line);
    if (!parsed || parsed.damaged) skipped += 1;
    for (const record of parsed?.records ?? []) if (!parsed?.damaged || 'v' in record) take(record, offset);
  });
  for (const chunk of readChunks(path, position.offset, size)) splitter.push(chunk);
  let mended = false;
  splitter.finish((line, offset) => {
    mended = true;
    const { complete, records } = parseLine(line);
    if (complete) for (const record of records) take(record, offset);
    mendEnd(path, complete ? null : { line, offset });
    return true;
  });

  // Hooks append without the lock, and what they added during this read must be left for the next.
  const end = mended ? inspect(path) : { stamp, size };
  store
    .sql('REPLACE INTO journals (name, stamp, offset, fingerprint, skipped) VALUES (?, ?, ?, ?, ?)')
    .run(journal.name, end.stamp, end.size, fingerprintAt(path, end.size), skipped);
  journal.afterIndexing?.(store);
}

export function appendRecords<T>(store: Store, journal: Journal<T>, records: T[]): void {
  if (records.length === 0) return;
  if (!records.every((record) => journal.isRecord(record))) throw new TypeError(`Not a record for ${journal.name}`);
  store.write(() => {
    appendDurably(
      join(store.paths.state, journal.name),
      records.map((record) => `${JSON.stringify(record)}\n`).join(''),
    );
    follow(store, journal, true);
  });
}

/** Replaces the file in one step, and indexes it afresh. Only erasing may do so. */
export function rewriteJournal<T>(store: Store, journal: Journal<T>, records: T[]): void {
  const path = join(store.paths.state, journal.name);
  if (!records.every((record) => journal.isRecord(record))) throw new TypeError(`Not a record for ${journal.name}`);
  if (!existsSync(path)) return;
  refuseUnknownRecords(store, journal);
  replaceDurably(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  follow(store, journal);
}

/** A newer release may write new kinds of record under the same `v`, and a rewrite would drop them. */
export function refuseUnknownRecords<T>(store: Store, journal: Journal<T>): void {
  const path = join(store.paths.state, journal.name);
  if (positionOf(store, journal.name).skipped === 0) return;
  const lines = readFileSync(path, 'utf8').split('\n').map(parseJson);
  const index = lines.findIndex((line) => 'v' in asObject(line) && !journal.isRecord(line));
  if (index < 0) return;
  throw new SkillmineError(
    `Line ${index + 1} of ${path} is a record that this skillmine does not know, so it cannot erase from that file. ` +
      'If a newer skillmine wrote it, upgrade. Otherwise mend or remove the line.',
  );
}

export function damagedJournals(store: Store): { name: string; skipped: number }[] {
  return store.sql<{ name: string; skipped: number }>('SELECT name, skipped FROM journals WHERE skipped > 0').all();
}

/** Leaves a file that `jq` can read. A torn line is moved to a side file. */
function mendEnd(path: string, torn: { line: Buffer; offset: number } | null): void {
  if (!torn) {
    appendDurably(path, '\n');
    return;
  }
  appendDurably(`${path}.torn`, Buffer.concat([torn.line, Buffer.from('\n')]));
  truncateSync(path, torn.offset);
}

function positionOf(store: Store, name: string): Position {
  return (
    store.sql<Position>('SELECT stamp, offset, fingerprint, skipped FROM journals WHERE name = ?').get(name) ?? START
  );
}

function inspect(path: string): { size: number; inode: number; stamp: string } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { size: 0, inode: 0, stamp: '' };
  return { size: stats.size, inode: stats.ino, stamp: `${stats.ino}:${stats.size}:${stats.mtimeMs}` };
}
