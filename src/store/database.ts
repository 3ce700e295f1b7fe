import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { shippedPath } from '../config/paths.js';
import { codeOf, messageOf, SkillmineError } from '../core/errors.js';
import { whenFree } from '../core/system/busy.js';
import { MINUTE_MS } from '../core/time.js';

export type Database = Sqlite.Database;

const CHECKPOINT_PAGES = 16_384;
const BUSY_TIMEOUT_MS = MINUTE_MS;

export class NewerFormatError extends SkillmineError {
  constructor(what: string) {
    super(`${what} was written by a newer skillmine, and was left untouched. Upgrade skillmine to use it.`);
  }
}

/** Opens the index, and brings its tables up to date. */
export function openDatabase(path: string): Database {
  const db = connect(path, BUSY_TIMEOUT_MS);
  try {
    migrate(db);
    db.pragma('synchronous = NORMAL');
    // Each checkpoint waits for the disk twice, and a first read would make dozens.
    db.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function connect(path: string, timeout: number): Database {
  // SQLite would create the file readable by all, and gives its side files the same mode. An existing file is
  // not opened here, since closing any descriptor of a file drops this process's locks on it.
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'a', 0o600));
  }
  return load(path, timeout);
}

export function openMemoryDatabase(): Database {
  return load(':memory:', 0);
}

/** Reads the whole database. Returns the first thing that is wrong with it, or null. */
export function findDamage(path: string): string | null {
  const db = load(path, BUSY_TIMEOUT_MS);
  try {
    const verdict = String(db.pragma('quick_check(1)', { simple: true }));
    return verdict === 'ok' ? null : verdict;
  } catch (error) {
    if (isCorruption(error)) return messageOf(error);
    throw error;
  } finally {
    db.close();
  }
}

function load(path: string, timeout: number): Database {
  try {
    // Naming the binary spares a search for it, which takes several milliseconds.
    const nativeBinding = createRequire(import.meta.url).resolve('better-sqlite3/build/Release/better_sqlite3.node');
    return new Sqlite(path, { timeout, nativeBinding });
  } catch (error) {
    if (!['ERR_DLOPEN_FAILED', 'MODULE_NOT_FOUND'].includes(codeOf(error))) throw error;
    const remedy = `Run "npm rebuild better-sqlite3" in ${shippedPath()}.`;
    throw new SkillmineError(`The SQLite module was not built for this Node (${process.version}). ${remedy}`, {
      cause: error,
    });
  }
}

export function isCorruption(error: unknown): boolean {
  return /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error));
}

/** Renames a corrupt index. It is kept, and not deleted: it may hold the only copy of moments whose transcripts are gone. */
export function setAside(path: string, now: number): string {
  const target = `${path}.corrupt-${now}`;
  for (const suffix of ['-wal', '-shm', '']) {
    if (existsSync(path + suffix)) whenFree(() => renameSync(path + suffix, target + suffix));
  }
  return target;
}

function migrate(db: Database): void {
  const migrations = readdirSync(shippedPath('state', 'migrations')).sort();
  const version = (): number => Number(db.pragma('user_version', { simple: true }));
  if (version() > migrations.length) throw new NewerFormatError(db.name);
  if (version() === migrations.length) return;
  db.pragma('journal_mode = WAL');
  db.transaction(() => {
    for (const name of migrations.slice(version()))
      db.exec(readFileSync(shippedPath('state', 'migrations', name), 'utf8'));
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
