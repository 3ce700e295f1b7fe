// Durable writes to private files.

import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { whenFree } from '../core/system/busy.js';

/** It is there from before a tombstone is written until all that it covers is erased. */
export const FORGETTING_FILE = 'forgetting.json';
export const ERASED_FILE = 'erased.json';

/** All of `text` is on disk afterwards, or none of it. */
export function appendDurably(path: string, text: string | Uint8Array): void {
  const file = openSync(path, 'a', 0o600);
  const { size } = fstatSync(file);
  try {
    writeFileSync(file, text);
    fsyncSync(file);
  } catch (error) {
    // By name, since Windows does not let a file be shortened through a descriptor that appends.
    truncateSync(path, size);
    throw error;
  } finally {
    closeSync(file);
  }
}

/** For files in the state folder, under a lock. The fixed name means that crashes leave at most one stray file. */
export function replaceDurably(path: string, text: string): void {
  const staged = `${path}.new`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(staged, text, { mode: 0o600, flush: true });
    whenFree(() => renameSync(staged, path));
  } finally {
    rmSync(staged, { force: true });
  }
}
