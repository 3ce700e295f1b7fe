// A change to something in use, and the candidate that carries it into the queue.

import { basename, dirname } from 'node:path';
import type { Evidence } from '../../../state/generated/candidate.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalItem, ProposalTarget } from '../../../state/generated/proposal.js';
import type { OwnFile } from '../../agents/instructions/editable.js';
import { type Candidate, editableField, type Proposed } from '../../core/candidate.js';
import { checksOf } from '../../core/check.js';
import { digest } from '../../core/digest.js';
import { countSessionsIn } from '../../core/session-key.js';
import { getCandidate, PROPOSAL_KEY } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { lineOfOnly } from '../../text/replace.js';
import { lessonName } from '../score/name.js';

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
  /** In how many sessions it was seen, if `evidence` quotes only some. */
  sessions?: number;
  also_from?: Candidate['also_from'];
}

export function targetOf(lesson: Lesson): ProposalTarget {
  const { id, name, form, scope, status, title, description, trigger, body, response_guard: guard } = lesson;
  // Hash the content, not the revision number: a pin or an undo raises that without changing the lesson.
  const content = [name, form, scope, status, title, description, trigger, body, guard, lesson.memory, lesson.files];
  return { name, hash: digest(JSON.stringify([...content, ...checksOf(lesson)])), lesson: id, form };
}

/** Null unless the old text is in the file, once. */
export function fileEdit(
  file: OwnFile | null,
  change: Pick<ProposalItem, 'removed' | 'added'>,
  reason: string,
  evidence: Evidence[],
): Offer | null {
  const line = file && lineOfOnly(file.text, change.removed);
  if (!line) return null;
  const { path, form, scope } = file;
  const name = basename(path) === 'SKILL.md' ? basename(dirname(path)) : basename(path);
  const targets: Proposal['targets'] = [{ name, hash: digest(change.removed), path, form }];
  const items: Proposal['items'] = [{ target: 0, field: 'body', line, ...change }];
  return {
    title: `Edit ${form === 'rule' ? name : `the ${form} ${name}`}`,
    proposal: { kind: 'edit', reason, targets, items, basis: [digest(change.removed)] },
    lesson: { id: path, category: 'preference', scope, project_id: '', project_path: '' },
    evidence,
  };
}

/** A key shared by all proposals of one kind on the same targets, and by all edits of the same text. */
export function keyOf({ proposal, lesson }: Offer): string {
  const subjects = new Set([lesson.id, ...placesOf(proposal)]);
  if (proposal.kind === 'edit') subjects.add(proposal.items[0].removed);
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
  const { project = lesson.project_path, project_id = lesson.project_id, session_id = '' } = evidence[0] ?? {};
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

    source: { project, project_id, session_id, segment: '', backend: 'upkeep' },
    status: 'pending',
    surfaced: true,
    proposal,
    occurrences: offer.sessions ?? countSessionsIn(evidence),
    evidence,
    ...(offer.also_from?.length && { also_from: offer.also_from }),
  };
}
