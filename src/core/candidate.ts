import type { CandidateRecord, Outcome, Score } from '../../state/generated/candidate.js';
import type { CommunitySkill } from '../../state/generated/community.js';
import type { Proposal } from '../../state/generated/proposal.js';

/** What waits for a person's decision. On disk all kinds have one shape, which `toRecord` gives. */
export type Candidate = Mined | Proposed | Outside | Own;

type Scoring = 'score' | 'signals' | 'trace_outcome' | 'outcome_reason' | 'judge' | 'replay' | 'repeats_rejected';
type Common = Omit<CandidateRecord, 'v' | 'proposal' | 'community' | Scoring>;

/** A lesson drawn from the user's sessions. Only this kind is scored, merged and judged. */
export type Mined = Common & Pick<CandidateRecord, Scoring> & { kind: 'mined'; score: Score; trace_outcome: Outcome };

/** A change to something that is installed. */
export type Proposed = Common & { kind: 'proposal'; proposal: Proposal };

/** A lesson that somebody else wrote. */
export type Outside = Common & { kind: 'outside'; community: CommunitySkill };

/** A lesson that the user wrote. It is kept as a candidate too, so that a duplicate of it is not offered as new. */
export type Own = Common & { kind: 'own' };

export const BY_USER = 'user';

export function isUndecided({ status }: Pick<Candidate, 'status'>): boolean {
  return status === 'scratch' || status === 'pending';
}

export function fromRecord({ v: _, proposal, community, ...record }: CandidateRecord): Candidate {
  const { score, signals, trace_outcome, outcome_reason, judge, replay, repeats_rejected, ...common } = record;
  if (proposal) return { kind: 'proposal', ...common, proposal };
  if (common.source.backend === BY_USER) return { kind: 'own', ...common };
  return community ? { kind: 'outside', ...common, community } : ({ kind: 'mined', ...record } as Mined);
}

export function toRecord({ kind, ...record }: Candidate): CandidateRecord {
  const unscored = { trace_outcome: null, outcome_reason: '', score: null, signals: {} };
  return { v: 1, ...record, ...(kind !== 'mined' && unscored) } as CandidateRecord;
}

export function isMined(candidate: Candidate | undefined): candidate is Mined {
  return candidate?.kind === 'mined';
}

/** The candidate's field of this name holds the proposed text, and is the one that a reviewer may edit. */
export function editableField({ items: [{ field }] }: Proposal): 'description' | 'body' | null {
  return field === 'description' ? field : field === 'body' || field === 'line' ? 'body' : null;
}

export type TextFields = Pick<
  Candidate,
  'name' | 'title' | 'description' | 'trigger' | 'body' | 'tags' | 'said' | 'response_guard' | 'check'
>;

export function textFieldsOf({
  name,
  title,
  description,
  trigger,
  body,
  tags,
  said,
  response_guard,
  check,
}: TextFields): TextFields {
  const lines = (text: string): string => text.replaceAll('\r\n', '\n');
  return {
    name,
    title,
    description: lines(description),
    trigger: lines(trigger),
    body: lines(body),
    tags: [...new Set(tags)],
    said,
    response_guard,
    check,
  };
}
