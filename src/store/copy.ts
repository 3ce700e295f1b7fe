import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Paths } from '../core/workspace.js';
import { connect, isCorruption } from './database.js';
import { ERASED_FILE } from './files.js';
import { JOURNALS } from './journals.js';
import { INDEX_FILE } from './open.js';

const BUSY_TIMEOUT_MS = 10_000;

/** Copies the state without changing it, even while a pass is writing. */
export function copyState(from: Paths, to: Paths): void {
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
