// SQLite never opens the client's own files. Even a read-only connection takes a lock, writes to -shm, and
// leaves -wal and -shm behind if they were not there.

import { constants, copyFileSync, mkdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf } from '../../src/core/errors.js';
import { readRange } from '../../src/core/system/bytes.js';

const WAL_HEADER_BYTES = 32;
const MAX_TRIES = 5;

/** Opens a private copy of the database and its log. Where the file system can clone, that takes no space. */
export function openSnapshot(database: string, scratch: string): Database.Database {
  const copy = join(scratch, 'snapshot.db');
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  copyConsistently(realpathSync(database), copy);
  // Bundled into the command, the package cannot find its native part by itself.
  const nativeBinding = createRequire(import.meta.url).resolve('better-sqlite3/build/Release/better_sqlite3.node');
  const db = new Database(copy, { readonly: true, nativeBinding });
  try {
    db.pragma('schema_version');
    // The copy is not redacted, so unlink it as soon as it is open. A crash then leaves nothing behind.
    if (process.platform !== 'win32') rmSync(scratch, { recursive: true });
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** A checkpoint may tear the copy. The WAL, copied afterwards, repairs that unless SQLite has reset it meanwhile. */
function copyConsistently(database: string, copy: string): void {
  for (let tries = 0; tries < MAX_TRIES; tries += 1) {
    const before = generationOf(database);
    copyFileSync(database, copy, constants.COPYFILE_FICLONE);
    rmSync(`${copy}-wal`, { force: true });
    ifPresent(() => copyFileSync(`${database}-wal`, `${copy}-wal`, constants.COPYFILE_FICLONE));
    if (generationOf(database) === before) return;
  }
  throw new Error('it kept changing while it was copied. The next pass tries again');
}

/** The log's header changes whenever it is started anew. With no log, the file itself must stay as it is. */
function generationOf(database: string): string {
  const header = ifPresent(() => readRange(`${database}-wal`, 0, WAL_HEADER_BYTES));
  const { size, mtimeMs } = statSync(database);
  return header?.length === WAL_HEADER_BYTES ? header.toString('hex') : `${size}:${mtimeMs}`;
}

function ifPresent<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    return undefined;
  }
}
