import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readChunks } from '../core/system/bytes.js';
import { splitLines } from '../read/tail/lines.js';
import { parseLine } from '../read/tail/records.js';
import type { Journal } from './journal.js';
import type { Store } from './store.js';

/** Every line that a journal holds for one id, oldest first. The index keeps only the last. */
export function readHistory<T extends { id: string }>(store: Store, journal: Journal<T>, id: string): T[] {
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
