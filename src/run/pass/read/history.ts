// Reading with no mining, for the commands that show what is new.

import type { Workspace } from '../../../core/workspace.js';
import type { Themes } from '../../../find/themes/load.js';
import { anchorOf, keyLessonsForRecall, shareAnswers } from '../../../find/themes/record.js';
import { isRepeat } from '../../../lessons/report/repeats.js';
import { updateCandidates } from '../../../mine/rules/themes.js';
import { themesOf } from '../../../mine/themes.js';
import { acquireLock } from '../../../store/lock.js';
import { getMeta, setMeta } from '../../../store/meta.js';
import { convertThemes } from '../../../store/migrate/themes.js';
import { withStore } from '../../../store/open.js';
import type { Store } from '../../../store/store.js';
import { saveThemeFacts } from '../../../store/themes.js';
import { stampOfThemes } from '../../../store/turns.js';
import type { ReadOptions } from './files.js';
import { type ReadSummary, readSources } from './read.js';

/** The first step of a pass alone. Null if a pass is running. */
export async function readHistory(workspace: Workspace, options: ReadOptions): Promise<ReadSummary | null> {
  const release = acquireLock(workspace.paths, 'miner');
  if (!release) return null;
  try {
    return await withStore(workspace, async (store) => {
      const read = await readSources(store, workspace, { ...options, readOnly: true });
      if (!options.signal?.aborted) recordThemes(store, workspace);
      return read;
    });
  } finally {
    release();
  }
}

/** Brings all that is stored of themes up to date with the turns. Returns the themes, unless nothing has changed. */
export function recordThemes(store: Store, workspace: Workspace): Themes | undefined {
  if (getMeta(store, 'themes_recorded') === stampOfThemes(store)) return undefined;
  store.write(() => {
    convertThemes(store);
    shareAnswers(store);
  });
  // Grouping a long history takes seconds, so it holds no lock.
  const before = stampOfThemes(store);
  const loaded = themesOf(store, workspace);
  return store.write(() => {
    if (stampOfThemes(store) !== before) return undefined;
    const listed = loaded.themes.filter(isRepeat);
    saveThemeFacts(store, listed.flatMap(anchorOf));
    for (const theme of listed) theme.isAnchored = true;
    updateCandidates(store, listed, workspace.host.now());
    keyLessonsForRecall(store);
    setMeta(store, 'themes_recorded', stampOfThemes(store));
    return loaded;
  });
}
