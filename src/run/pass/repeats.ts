import type { Workspace } from '../../core/workspace.js';
import { updateThemes } from '../../find/themes/update.js';
import { acquireLock } from '../../store/lock.js';
import { withStore } from '../../store/open.js';
import type { Store } from '../../store/store.js';
import { hasThemeWork } from '../../store/turns.js';
import type { ReadOptions } from './read/files.js';
import { type ReadSummary, readSources } from './read/read.js';

/** The first step of a pass alone: it reads what is new and groups it. Null if a pass is running. */
export async function readHistory(workspace: Workspace, options: ReadOptions): Promise<ReadSummary | null> {
  const release = acquireLock(workspace.paths, 'miner');
  if (!release) return null;
  try {
    return await withStore(workspace, async (store) => {
      const read = await readSources(store, workspace, { ...options, readOnly: true });
      await groupThemes(store, options.signal);
      return read;
    });
  } finally {
    release();
  }
}

export async function groupThemes(store: Store, signal: AbortSignal | undefined): Promise<void> {
  if (hasThemeWork(store)) await updateThemes(store, signal);
}
