// The journals are the record. The index follows each by byte offset, as the reader follows a transcript.
import { existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmineError } from '../core/errors.js';
import { asObject, parseJson } from '../core/json.js';
import { readChunks } from '../core/system/bytes.js';
import { fingerprintAt } from '../read/tail/cursor.js';
import { splitLines } from '../read/tail/lines.js';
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
  /** The SQL that empties all that `index` has filled. */
  clear: string;
  /**
   * What stays of a record after `forget`, or when a setting switches something off. A journal that holds transcript
   * text needs one. By default, a record goes only if it mentions what was forgotten.
   */
  without?(record: T, erasure: Erasure): T | null;
  /** Runs after each batch of `index` calls, in the same transaction. */
  afterIndexing?(store: Store): void;
}

export interface Position {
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
    store.db.exec(journal.clear);
    position = START;
  }
  let { skipped } = position;
  // Hooks append without the lock, and what they add during this read must be left for the next.
  let end = { stamp, size };
  for (const { bytes, offset, isOpen } of splitLines(readChunks(path, position.offset, size), position.offset)) {
    const line = bytes && parseLine(bytes);
    const isTorn = isOpen && !line?.complete;
    if (!isOpen && (!line || line.damaged)) skipped += 1;
    for (const record of line && !isTorn ? line.records : []) {
      if (line?.damaged && !('v' in record)) continue;
      if (Number(record.v) > (journal.version ?? 1)) throw new NewerFormatError(path);
      if (journal.isRecord(record)) journal.index(store, record, offset);
      else skipped += 1;
    }
    if (!isOpen) continue;
    // Leave a file that `jq` can read: a torn line moves to a side file, and a whole one gets its line feed.
    if (isTorn) {
      appendDurably(`${path}.torn`, Buffer.concat([bytes as Buffer, Buffer.from('\n')]));
      truncateSync(path, offset);
    } else appendDurably(path, '\n');
    end = inspect(path);
  }
  store
    .sql('REPLACE INTO journals (name, stamp, offset, fingerprint, skipped) VALUES (?, ?, ?, ?, ?)')
    .run(journal.name, end.stamp, end.size, fingerprintAt(path, end.size), skipped);
  journal.afterIndexing?.(store);
}

export function appendRecords<T>(store: Store, journal: Journal<T>, records: T[]): void {
  if (records.length === 0) return;
  const text = linesOf(journal, records);
  store.write(() => {
    appendDurably(join(store.paths.state, journal.name), text);
    follow(store, journal, true);
  });
}

/** Replaces the file in one step, and indexes it afresh. Only erasing may do so. */
export function rewriteJournal<T>(store: Store, journal: Journal<T>, records: T[]): void {
  const path = join(store.paths.state, journal.name);
  if (!existsSync(path)) return;
  refuseUnknownRecords(store, journal);
  replaceDurably(path, linesOf(journal, records));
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

function linesOf<T>(journal: Journal<T>, records: T[]): string {
  if (!records.every((record) => journal.isRecord(record))) throw new TypeError(`Not a record for ${journal.name}`);
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

function positionOf(store: Store, name: string): Position {
  return store.sql<Position>('SELECT * FROM journals WHERE name = ?').get(name) ?? START;
}

function inspect(path: string): { size: number; inode: number; stamp: string } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { size: 0, inode: 0, stamp: '' };
  return { size: stats.size, inode: stats.ino, stamp: `${stats.ino}:${stats.size}:${stats.mtimeMs}` };
}

/** Every line that a journal holds for one id, oldest first. The index keeps only the last. */
export function readRevisions<T extends { id: string }>(store: Store, journal: Journal<T>, id: string): T[] {
  return readJournal(store, journal, JSON.stringify(id)).filter((record) => record.id === id);
}

/** The valid records, oldest first. Lines that lack `marker` are not parsed. */
export function readJournal<T>(store: Store, journal: Journal<T>, marker = ''): T[] {
  const path = join(store.paths.state, journal.name);
  const records: T[] = [];
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  for (const { bytes, isOpen } of splitLines(readChunks(path, 0, size))) {
    if (isOpen || !bytes?.includes(marker)) continue;
    for (const record of parseLine(bytes).records) if (journal.isRecord(record)) records.push(record);
  }
  return records;
}
