// A place in the queue that a decision frees is filled at once, and not only by the next pass.

import { holdWritten } from '../../agents/instructions/hold.js';
import type { Workspace } from '../../core/workspace.js';
import { runUpkeep } from '../../lessons/proposals/upkeep.js';
import { aboutToSurface, asQueued } from '../../mine/score/surface.js';
import { getCandidate, saveCandidates } from '../../store/candidates.js';
import { standingDecisions } from '../../store/decisions.js';
import type { Store } from '../../store/store.js';
import { getNote } from '../../store/tracking.js';

const WHY_NOT_JUDGED = 'It took a free place in the queue between two passes.';

/** Call it with what a decision returned, which it hands back. It asks no model. */
export async function refillAfter<Done extends { id: string }>(
  store: Store,
  workspace: Workspace,
  done: Done,
): Promise<Done> {
  const { config } = workspace;
  const [decision] = standingDecisions(store, { id: done.id, limit: 1 });
  const hasLeft = ({ id, was }: { id: string; was: string }): boolean =>
    was === 'pending' && getCandidate(store, id)?.status !== was;
  if (!decision?.candidates?.some(hasLeft)) return done;
  // As in a pass, proposals go first, or a full scratch would take every place that falls free.
  if (getNote(store, 'upkeep')?.isCrowded) await runUpkeep(store, workspace, false);
  await holdWritten(store, workspace);
  store.write(() => {
    // One only: the others may be waiting for the judge of a pass that is running.
    const [next] = aboutToSurface(store, config);
    // With the decision's mark on it, an undo sends it back.
    if (next) saveCandidates(store, [{ ...asQueued(next, config, () => WHY_NOT_JUDGED), decision: decision.decision }]);
  });
  return done;
}
