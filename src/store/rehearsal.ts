// Stores that are thrown away, for commands that must change nothing.

import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathsUnder } from '../config/paths.js';
import type { Paths, Workspace } from '../core/workspace.js';
import { connect, isCorruption } from './database.js';
import { ERASED_FILE } from './files.js';
import { JOURNALS } from './journals.js';
import { INDEX_FILE, withStore } from './open.js';
import type { Store } from './store.js';

const BUSY_TIMEOUT_MS = 10_000;

/** Runs `work` with a state folder of its own, which is removed afterwards. */
export async function rehearse<T>(workspace: Workspace, work: (temporary: Workspace) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'skillmine-'));
  const { state, logs } = pathsUnder(folder);
  try {
    return await work({ ...workspace, paths: { ...workspace.paths, state, logs } });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs `work` on a copy of the state, which leaves the state itself unchanged, even while a pass is writing. */
export function withCopy<T>(workspace: Workspace, work: (store: Store, copy: Workspace) => Promise<T>): Promise<T> {
  return rehearse(workspace, (copy) => {
    copyState(workspace.paths, copy.paths);
    return withStore(copy, (store) => work(store, copy));
  });
}

function copyState(from: Paths, to: Paths): void {
  mkdirSync(to.state, { recursive: true, mode: 0o700 });
  const index = join(from.state, INDEX_FILE);
  if (existsSync(index)) {
    const db = connect(index, BUSY_TIMEOUT_MS);
    try {
      db.prepare('VACUUM INTO ?').run(join(to.state, INDEX_FILE));
    } catch (error) {
      // The copy is then rebuilt from the journals, as the original will be.
      if (!isCorruption(error)) throw error;
    } finally {
      db.close();
    }
  }
  for (const name of [...JOURNALS.map((journal) => journal.name), 'consent.json', ERASED_FILE]) {
    if (existsSync(join(from.state, name))) copyFileSync(join(from.state, name), join(to.state, name));
  }
}
