import { isConfigCurrent } from '../../config/load.js';
import type { Workspace } from '../../core/workspace.js';
import { approveMemories } from '../../lessons/review/auto-approve.js';
import { aboutToSurface, asQueued, surfaceCandidates, type WhyNotJudged } from '../../mine/score/surface.js';
import { countCandidates, getCandidate, listProposals, saveCandidates } from '../../store/candidates.js';
import { standingDecisions } from '../../store/decisions.js';
import { getMeta } from '../../store/meta.js';
import type { Store } from '../../store/store.js';

const WHY_NOT_JUDGED = 'It took a free place in the queue between two passes.';

interface Circumstances {
  whyNotJudged?: WhyNotJudged | undefined;
  signal: AbortSignal | undefined;
  /** The pass found nothing new to mine. */
  isIdle: boolean;
}

/** The last step of a pass. Returns how many candidates now wait for the user that did not before. */
export async function fillQueue(
  store: Store,
  workspace: Workspace,
  { whyNotJudged, signal, isIdle }: Circumstances,
): Promise<number> {
  const { config } = workspace;
  // Proposals go first, or a full scratch would take every place that falls free.
  const isMoot = isIdle && countCandidates(store).installed === 0 && listProposals(store).length === 0;
  const proposed = isMoot ? 0 : await propose(store, workspace);
  // After an interruption, hold back the candidates that the judge has not seen, until the next pass.
  if (config.model_judge && (signal?.aborted || !isConfigCurrent(workspace))) return proposed;
  const queued = surfaceCandidates(store, workspace, whyNotJudged);
  const approves = config.auto_approve_memories && countCandidates(store).pending > 0;
  const approved = approves ? approveMemories(store, workspace) : [];
  return proposed + queued.filter(({ id }) => !approved.includes(id)).length;
}

/** Fills the place that a decision freed, and asks no model. It hands back `done`, which the decision returned. */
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
  if (getMeta(store, 'proposal_waits')) await propose(store, workspace);
  store.write(() => {
    // One only: the others may be waiting for the judge of a pass that is running.
    const [next] = aboutToSurface(store, workspace);
    // With the decision's mark on it, an undo sends it back.
    if (next) saveCandidates(store, [{ ...asQueued(next, config, () => WHY_NOT_JUDGED), decision: decision.decision }]);
  });
  return done;
}

async function propose(store: Store, workspace: Workspace): Promise<number> {
  return (await import('../../lessons/proposals/propose.js')).updateProposals(store, workspace);
}
