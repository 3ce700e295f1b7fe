import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, SkillmineError } from '../core/errors.js';
import type { Paths, Workspace } from '../core/workspace.js';
import { TERMS_VERSION } from '../text/terms.js';
import { hasOpenCommit, recoverCommit } from './commit.js';
import { isCorruption, openDatabase, setAside } from './database.js';
import { finishForgetting } from './erase.js';
import { FORGETTING_FILE } from './files.js';
import { follow, isIndexed } from './journal.js';
import { JOURNALS } from './journals.js';
import { getMeta, setMeta } from './meta.js';
import { convert, needsConverting } from './migrate/migrate.js';
import { Store } from './store.js';

export const INDEX_FILE = 'index.db';

/**
 * Opens the store for the length of `work`. A corrupt index is set aside and rebuilt from the journals.
 * If that shows only during `work`, it runs again, unless `repeatable` is false.
 */
export async function withStore<T>(
  { paths, host }: Pick<Workspace, 'paths' | 'host'>,
  work: (store: Store) => T | Promise<T>,
  { repeatable = true }: { repeatable?: boolean } = {},
): Promise<T> {
  const path = join(paths.state, INDEX_FILE);
  let started = false;
  const attempt = async (rebuiltFrom: string | null): Promise<T> => {
    const store = new Store(openDatabase(path), paths, rebuiltFrom, catchUp);
    try {
      if (isBehind(store)) store.write(() => undefined);
      if (existsSync(join(paths.state, FORGETTING_FILE))) finishForgetting(store);
      started = true;
      return await work(store);
    } finally {
      store.db.close();
    }
  };
  try {
    return await attempt(null).catch((error: unknown) => {
      if (!isCorruption(error)) throw error;
      const kept = setAside(path, host.now());
      if (repeatable || !started) return attempt(kept);
      throw new SkillmineError(`${path} was corrupt and is now ${kept}. The next run rebuilds it from the journals.`);
    });
  } catch (error) {
    throw explainDiskFault(error, paths);
  }
}

export function explainDiskFault(error: unknown, paths: Paths): unknown {
  if (/^SQLITE_(?:CANTOPEN|READONLY|PERM)/.test(codeOf(error))) {
    const remedy = 'Check that it is a file, and that you may write to it and to its folder.';
    return new SkillmineError(`Cannot open ${join(paths.state, INDEX_FILE)} (${codeOf(error)}). ${remedy}`, {
      cause: error,
    });
  }
  if (!/^(?:ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR)/.test(codeOf(error))) return error;
  const cause = `Cannot write to ${paths.state}: the disk is full or failing (${codeOf(error)}).`;
  return new SkillmineError(`${cause} What was saved is intact. Free some space, and run skillmine again.`, {
    cause: error,
  });
}

/** A journal has changed, or a decision was cut short. Otherwise a reader needs no lock. */
function isBehind(store: Store): boolean {
  return (
    hasOpenCommit(store) ||
    needsConverting(store) ||
    hasOldTerms(store) ||
    !JOURNALS.every((journal) => isIndexed(store, journal.name))
  );
}

function catchUp(store: Store): void {
  if (hasOldTerms(store)) {
    // A journal whose position is not known is indexed afresh.
    store.db.exec(`UPDATE journals SET stamp = '-' WHERE name IN ('candidates.jsonl', 'lessons.jsonl');
      DELETE FROM recall_keys`);
    setMeta(store, 'terms_version', TERMS_VERSION);
  }
  for (const journal of JOURNALS) follow(store, journal);
  if (needsConverting(store)) {
    convert(store);
    for (const journal of JOURNALS) follow(store, journal);
  }
  recoverCommit(store);
}

function hasOldTerms(store: Store): boolean {
  return getMeta(store, 'terms_version') !== TERMS_VERSION;
}
