import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.js';
import type { Paths } from '../core/workspace.js';
import { connect } from './database.js';

/** Long enough to outlast another process's `isLocked`. */
const ACQUIRE_TIMEOUT_MS = 250;

export type LockName = 'miner' | 'daemon' | 'connect';

/**
 * Returns the function that releases the lock, or null if another holds it. It is SQLite's lock on an
 * empty database: the operating system frees it the moment its holder dies, so it is never stale.
 */
export function acquireLock(paths: Paths, name: LockName, timeout: number = ACQUIRE_TIMEOUT_MS): (() => void) | null {
  return tryLock(paths, name, timeout, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
}

export function isLocked(paths: Paths, name: LockName): boolean {
  if (!existsSync(lockPath(paths, name))) return false;
  // Probe with a read, which other probes do not block, so that two of them do not take each other for the holder.
  const release = tryLock(paths, name, 0, 'PRAGMA user_version');
  release?.();
  return release === null;
}

function tryLock(paths: Paths, name: LockName, timeout: number, statement: string): (() => void) | null {
  const db = connect(lockPath(paths, name), timeout);
  try {
    db.exec(statement);
    return () => void db.close();
  } catch (error) {
    db.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}

function lockPath(paths: Paths, name: LockName): string {
  return join(paths.state, `${name}.lock`);
}
