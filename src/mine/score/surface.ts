import type { Config } from '../../../state/generated/config.js';
import type { Candidate, Mined } from '../../core/candidate.js';
import type { Workspace } from '../../core/workspace.js';
import { countCandidates, eligibleCandidates, saveCandidates, syncPendingFile } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { Known } from './known.js';

/** Says why a candidate has no verdict. */
export type WhyNotJudged = (candidate: Candidate) => string;

/** Fills the free places of the pending queue with the best of scratch, and returns those. */
export function surfaceCandidates(
  store: Store,
  workspace: Workspace,
  whyNotJudged: WhyNotJudged = () => 'No model was asked.',
): Mined[] {
  return store.write(() => {
    const surfaced = aboutToSurface(store, workspace).map((each) => asQueued(each, workspace.config, whyNotJudged));
    saveCandidates(store, surfaced);
    syncPendingFile(store);
    return surfaced;
  });
}

export function asQueued(candidate: Mined, config: Config, whyNotJudged: WhyNotJudged): Mined {
  const queued: Mined = { ...candidate, status: 'pending', surfaced: true };
  if (config.model_judge && awaitsJudge(queued))
    queued.judge = { verdict: 'not_judged', reason: whyNotJudged(candidate) };
  return queued;
}

/** The candidates that would enter the queue now, best first. */
export function aboutToSurface(store: Store, workspace: Workspace): Mined[] {
  const free = workspace.config.max_pending - countCandidates(store).pending;
  const eligible = free > 0 ? eligibleCandidates(store, workspace.config) : [];
  if (eligible.length === 0) return [];
  const known = new Known(store, workspace);
  let taken = 0;
  return eligible.filter((candidate) => taken < free && !known.coverOf(candidate) && ++taken);
}

export function awaitsJudge(candidate: Mined): boolean {
  return (candidate.judge?.verdict ?? 'not_judged') === 'not_judged';
}
