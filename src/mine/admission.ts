// What patterns add to a lesson: evidence from each session of a sequence, and the context of its tasks as tags.
import type { Draft } from '../../state/generated/draft.js';
import type { Moment } from '../core/moment.js';
import { sharedTags } from '../find/context/tags.js';
import { copiesOfSequence } from '../store/sequences.js';
import type { Store } from '../store/store.js';
import type { Redact } from '../text/redact/redact.js';
import { createVerifier } from './score/evidence.js';

/** A candidate keeps eight tags. The author's come first. */
const OWN_TAGS = 4;

/** The drafts and moments to hand to `admitDrafts`. */
export function withContext(
  store: Store,
  drafts: Draft[],
  seen: Moment[],
  redact: Redact,
): { drafts: Draft[]; moments: Moment[] } {
  if (drafts.length === 0) return { drafts, moments: seen };
  const moments = seen.flatMap((moment) => (moment.kind === 'sequence' ? copiesOfSequence(store, moment) : moment));
  const verify = createVerifier(moments);
  const tag = (draft: Draft): Draft => {
    const cited = new Set(verify(draft.evidence ?? []).evidence.map((entry) => entry.moment));
    const context = sharedTags(
      store,
      moments.filter(({ id }) => cited.has(id)),
      redact,
    );
    const own = draft.tags ?? [];
    return { ...draft, tags: [...own.slice(0, OWN_TAGS), ...context, ...own.slice(OWN_TAGS)] };
  };
  return { drafts: drafts.map(tag), moments };
}
