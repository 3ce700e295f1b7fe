// What a draft gains from its tasks: their context as tags, and evidence from each session of a sequence.

import type { Draft } from '../../state/generated/draft.js';
import { groupBy } from '../core/group.js';
import type { Moment } from '../core/moment.js';
import { contextOf } from '../find/context/context.js';
import { copiesOfSequence } from '../store/sequences.js';
import { getDomains, getTask } from '../store/sessions.js';
import type { Store } from '../store/store.js';
import type { Redact } from '../text/redact/redact.js';
import { createVerifier } from './score/evidence.js';

// What patterns add to a lesson: evidence from each session of a sequence, and the context of its tasks as tags.

/** A candidate keeps eight tags. The author's come first. */
const OWN_TAGS = 4;
const MAX_TAG_CHARS = 40;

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

/** The tags of more than half of the tasks. */
function sharedTags(store: Store, moments: Moment[], redact: Redact): string[] {
  const tasks = [...new Set(moments.map((moment) => moment.task))].flatMap((id) => getTask(store, id) ?? []);
  const tags = tasks.flatMap((task) => contextOf(task, getDomains(store, task.project.path)));
  return [...groupBy(tags, String)]
    .filter(([tag, same]) => same.length * 2 > tasks.length && tag.length <= MAX_TAG_CHARS && redact(tag) === tag)
    .map(([tag]) => tag);
}
