// What keeps a candidate in scratch.

import type { Config } from '../../state/generated/config.js';
import { type Candidate, isMined } from './candidate.js';

const NO_PLACE = 'it waits for a place in the queue';

/** The faults that no threshold can excuse. */
export function lackOfSupport(candidate: Candidate): string | null {
  if (candidate.kind === 'outside' || candidate.kind === 'own') return 'it left the queue undecided';
  if (candidate.kind === 'proposal')
    return candidate.proposal.withdrawn ? `it was withdrawn: ${candidate.proposal.withdrawn}` : NO_PLACE;
  if (candidate.repeats_rejected) return `it duplicates ${candidate.repeats_rejected}, which was rejected`;
  if (candidate.merged_into) return `it was merged into ${candidate.merged_into}`;
  if (candidate.judge?.verdict === 'weak') return `the judge found it weak: ${candidate.judge.reason}`;
  return lackOfGrounds(candidate);
}

/** The faults of the evidence itself. */
export function lackOfGrounds(candidate: Candidate): string | null {
  if (!isMined(candidate)) return null;
  if (candidate.signals.doubt) return candidate.signals.doubt;
  if (candidate.evidence.length === 0) return 'none of its quotes was found in the excerpts';
  if (candidate.category === 'preference' && !citesUser(candidate))
    return "a preference needs a quote from the user's own words";
  return null;
}

export function isUnaskedAutomation(candidate: Candidate): boolean {
  return candidate.category === 'automation' && !citesUser(candidate);
}

/** Why a scratch candidate is not pending, in words. */
export function holdReason(candidate: Candidate, config: Config): string {
  const lack = lackOfSupport(candidate);
  if (lack || !isMined(candidate)) return lack ?? '';
  const { score, occurrences } = candidate;
  const short = (has: number, needs: number, fault: string): string | false =>
    has < needs && `${fault} (${has.toFixed(2)}; it needs ${needs})`;
  const reasons = [
    isUnaskedAutomation(candidate) &&
      occurrences < config.min_occurrences &&
      `you never asked for it, and it was seen in ${occurrences} of the ${config.min_occurrences} sessions that it then needs`,
    short(score.confidence, config.min_confidence, 'the miner was not sure enough'),
    short(score.utility, config.min_utility, 'it did not look useful enough'),
    short(score.composite, config.surface_threshold, 'its score is too low'),
  ];
  return reasons.find(Boolean) || NO_PLACE;
}

export function citesUser({ evidence }: Pick<Candidate, 'evidence'>): boolean {
  return evidence.some(({ voice }) => voice === 'user');
}
