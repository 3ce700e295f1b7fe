// The special cases for candidates that were imported from a catalog.

import type { Shared } from '../../../state/generated/community.js';
import type { Candidate } from '../../core/candidate.js';

export function sharedOf(candidate: Candidate | undefined): Shared | undefined {
  return candidate?.kind === 'outside' ? candidate.community.shared : undefined;
}

/** A catalog's newer version of a lesson is a candidate of its own, and becomes a revision of that lesson. */
export function lessonIdOf(candidate: Candidate): string {
  return sharedOf(candidate)?.updates ?? candidate.id;
}
