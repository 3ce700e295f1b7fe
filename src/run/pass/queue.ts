import { isConfigCurrent } from '../../config/load.js';
import type { Workspace } from '../../core/workspace.js';
import { runUpkeep } from '../../lessons/proposals/upkeep.js';
import { approveMemories } from '../../lessons/review/auto-approve.js';
import { labelRisks } from '../../lessons/review/risk-labels.js';
import type { WhyNotJudged } from '../../mine/score/surface.js';
import { surfaceCandidates } from '../../mine/score/surface.js';
import { countCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';

interface Circumstances {
  /** Something was read or mined in this pass. */
  hasNews: boolean;
  whyNotJudged?: WhyNotJudged | undefined;
  signal: AbortSignal | undefined;
}

/** The last step of a pass. Returns how many candidates now wait for the user that did not before. */
export async function fillQueue(
  store: Store,
  workspace: Workspace,
  { hasNews, whyNotJudged, signal }: Circumstances,
): Promise<number> {
  const { config } = workspace;
  // Proposals go first, or a full scratch would take every place that falls free.
  const proposed = await runUpkeep(store, workspace, hasNews);
  // What was kept from the judge waits for it.
  if (config.model_judge && (signal?.aborted || !isConfigCurrent(workspace))) return proposed;
  const queued = surfaceCandidates(store, config, whyNotJudged);
  const approves = config.auto_approve_memories && countCandidates(store).pending > 0;
  const approved = approves ? approveMemories(store, workspace) : [];
  const surfaced = proposed + queued.filter(({ id }) => !approved.includes(id)).length;
  if (surfaced > 0) await labelRisks(store);
  return surfaced;
}
