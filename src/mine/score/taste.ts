// What the user has installed and rejected moves the scores of similar candidates, within bounds.
import type { Candidate } from '../../core/candidate.js';
import { type Approval, recentApprovals } from '../../store/decisions.js';
import type { Store } from '../../store/store.js';

const REMEMBERED = 200;
const WEIGHT_PER_DECISION = 0.05;
const MAX_WEIGHT = 0.3;
const CATEGORY_SHARE = 0.6;

/** What is added to utility: between -0.15 and 0.15, and 0 where nothing like it has been decided. */
export function tasteFor(store: Store, { id, category, tags }: Candidate): number {
  const decisions = recentApprovals(store, REMEMBERED).filter((decision) => decision.id !== id);
  const own = new Set(tags.map((tag) => tag.toLowerCase()));
  const byCategory = approval(decisions.filter((decision) => decision.category === category));
  const byTags = approval(decisions.filter((decision) => decision.tags.some((tag) => own.has(tag.toLowerCase()))));
  const prior = CATEGORY_SHARE * byCategory + (1 - CATEGORY_SHARE) * byTags;
  // A shift and not a blend: blending with a prior near one half would lower a good score after an install.
  return Math.min(MAX_WEIGHT, WEIGHT_PER_DECISION * decisions.length) * (prior - 0.5);
}

/** The share that was approved, smoothed so that it is one half before any decision. */
function approval(decisions: Approval[]): number {
  return (decisions.filter((decision) => decision.installed).length + 1) / (decisions.length + 2);
}
