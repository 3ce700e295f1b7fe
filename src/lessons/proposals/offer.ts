// A change that the measurements suggest, and the candidate that carries it into the queue.

import type { Evidence } from '../../../state/generated/candidate.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal } from '../../../state/generated/proposal.js';
import type { Candidate, Proposed } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { lessonName } from '../../mine/score/name.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { PROPOSAL_KEY } from '../../store/tracking.js';
import { editableField } from '../review/proposal-diff.js';

const MAX_QUOTES = 3;

export interface Offer {
  title: string;
  proposal: Proposal;
  /** The lesson whose record led to the offer, or a stand-in if it concerns a line of the user's own instructions. */
  lesson: Pick<Lesson, 'id' | 'category' | 'scope' | 'project_id' | 'project_path'>;
  /** The target's scope, if it differs from the lesson's. */
  scope?: Lesson['scope'];
  /** Where its words are from, if not from the lesson. `forget` goes by this. */
  evidence?: Evidence[];
}

/** A key shared by all proposals of one kind on the same targets. */
export function keyOf({ proposal, lesson }: Offer): string {
  const subjects = new Set([lesson.id, ...placesOf(proposal)]);
  return `${PROPOSAL_KEY}${proposal.kind}:${digest(...[...subjects].sort())}`;
}

/** The lessons and files that it would change. */
export function placesOf({ targets }: Proposal): string[] {
  return targets.map(({ lesson, path = '' }) => lesson ?? path);
}

export function proposalOf(store: Store, offer: Offer, now: number): Proposed {
  const { title, proposal, lesson } = offer;
  const key = keyOf(offer);
  const evidence = offer.evidence ?? getCandidate(store, lesson.id)?.evidence.slice(0, MAX_QUOTES) ?? [];
  const field = editableField(proposal);
  return {
    kind: 'proposal',
    id: digest(key, ...proposal.targets.map(({ hash }) => hash), ...proposal.basis).slice(0, 12),
    key,
    created: new Date(now).toISOString(),
    name: lessonName(`${proposal.kind.replace('_', '-')}-${proposal.targets[0]?.name}`, title),
    category: lesson.category,
    title,
    description: proposal.reason,
    trigger: '',
    body: proposal.reason,
    ...(field && { [field]: proposal.items[0]?.added }),
    tags: [],
    scope: (offer.scope ?? lesson.scope) === 'global' ? 'global' : 'project',

    source: sourceFrom(lesson, evidence[0]),
    status: 'pending',
    surfaced: true,
    proposal,
    occurrences: new Set(evidence.map((entry) => entry.session_id)).size,
    evidence,
  };
}

function sourceFrom(lesson: Offer['lesson'], first: Evidence | undefined): Candidate['source'] {
  return {
    project: first?.project ?? lesson.project_path,
    project_id: first?.project_id ?? lesson.project_id,
    session_id: first?.session_id ?? '',
    segment: '',
    backend: 'upkeep',
  };
}
