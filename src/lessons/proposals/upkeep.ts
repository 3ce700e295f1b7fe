// Every pass calls this, so the heavy modules are loaded only when there is work.

import { statSync } from 'node:fs';
import { codeOf } from '../../core/errors.js';
import { DAY_MS } from '../../core/time.js';
import type { Workspace } from '../../core/workspace.js';
import { countCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { getNote, hasLessons, setNote, stampOfStore } from '../../store/tracking.js';
import { updateProposals } from './propose.js';

const AT_LEAST_EVERY_MS = DAY_MS;

/** Records what was observed and updates the proposals, if anything has changed. Returns how many it queued. */
export async function runUpkeep(store: Store, workspace: Workspace, hasNews: boolean): Promise<number> {
  if (!hasLessons(store) && countCandidates(store).scratch === 0) return 0;
  const now = workspace.host.now();
  const stampOf = (watched: string[]): string =>
    JSON.stringify([stampOfStore(store), workspace.config.max_pending, watched.map(stampOfFile)]);
  const last = getNote(store, 'upkeep');
  if (!hasNews && last && Math.abs(now - last.time) < AT_LEAST_EVERY_MS && last.stamp === stampOf(last.watched))
    return 0;

  const { made, watched, isCrowded } = updateProposals(store, workspace);
  store.write(() => setNote(store, 'upkeep', { stamp: stampOf(watched), time: now, watched, isCrowded }));
  return made;
}

function stampOfFile(path: string): string {
  try {
    const { size, ctimeMs } = statSync(path);
    return `${size}:${ctimeMs}`;
  } catch (error) {
    return codeOf(error);
  }
}
