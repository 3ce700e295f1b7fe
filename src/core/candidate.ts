import type { CandidateRecord } from '../../state/generated/candidate.js';
import type { CommunitySkill } from '../../state/generated/community.js';
import type { Proposal } from '../../state/generated/proposal.js';

/** What waits for a person's decision. On disk all kinds have one shape, which `toRecord` gives. */
export type Candidate = Mined | Proposed | Outside | Own;

type Scoring = 'score' | 'signals' | 'trace_outcome' | 'outcome_reason' | 'judge' | 'replay' | 'repeats_rejected';
type Common = Omit<CandidateRecord, 'v' | 'proposal' | 'community' | Scoring>;

/** A lesson drawn from the user's sessions. Only this kind is scored, merged and judged. */
export type Mined = Common & Pick<CandidateRecord, Scoring> & { kind: 'mined' };

/** A change to something that is installed. */
export type Proposed = Common & { kind: 'proposal'; proposal: Proposal };

/** A lesson that somebody else wrote. */
export type Outside = Common & { kind: 'outside'; community: CommunitySkill };

/** A lesson that the user wrote. It is kept as a candidate too, so that what repeats it is not offered as new. */
export type Own = Common & { kind: 'own' };

export const BY_USER = 'user';

/** Where the kinds that have no score stand in the queue. What the user keeps correcting comes before tidying. */
const PLACE_IN_QUEUE: Record<Proposal['kind'] | 'outside' | 'own', number> = {
  check: 0.97,
  reword: 0.95,
  patch: 0.8,
  make_rule: 0.75,
  widen: 0.7,
  patch_skill: 0.7,
  describe: 0.65,
  merge: 0.6,
  archive: 0.55,
  outside: 0.5,
  own: 0.5,
};

export function fromRecord({ v: _, proposal, community, ...record }: CandidateRecord): Candidate {
  const { score, signals, trace_outcome, outcome_reason, judge, replay, repeats_rejected, ...common } = record;
  if (proposal) return { kind: 'proposal', ...common, proposal };
  if (common.source.backend === BY_USER) return { kind: 'own', ...common };
  return community ? { kind: 'outside', ...common, community } : { kind: 'mined', ...record };
}

/** The format has a score on every line, by which scripts sort. For the unscored kinds it holds their place in the queue. */
export function toRecord(candidate: Candidate): CandidateRecord {
  if (candidate.kind === 'mined') {
    const { kind: _, ...record } = candidate;
    return { v: 1, ...record };
  }
  const { kind: _, ...record } = candidate;
  const place = PLACE_IN_QUEUE[candidate.kind === 'proposal' ? candidate.proposal.kind : candidate.kind];
  const score = { confidence: place, utility: place, outcome_quality: 0.5, composite: place };
  return { v: 1, ...record, trace_outcome: 'meh', outcome_reason: '', score, signals: {} };
}

export function isMined(candidate: Candidate | undefined): candidate is Mined {
  return candidate?.kind === 'mined';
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
