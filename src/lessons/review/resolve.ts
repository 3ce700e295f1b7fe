// What the user means by an id, the start of an id, or a name.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Candidate } from '../../core/candidate.js';
import { SkillmineError } from '../../core/errors.js';
import { findCandidates } from '../../store/candidates.js';
import { findLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';

export function resolveCandidate(store: Store, reference: string): Candidate {
  return onlyOne(findCandidates(store, reference), 'Candidate', reference, 'review list --all');
}

export function resolveLesson(store: Store, reference: string): Lesson {
  return onlyOne(findLessons(store, reference), 'Lesson', reference, 'lessons');
}

/** For what has no name to go by: a repeat, a mistake or a turn. */
export function resolveById<T extends { id: string; ids?: string[] }>(all: T[], reference: string, kind: string): T {
  const found = all.filter(({ id, ids = [id] }) => reference && ids.some((each) => each.startsWith(reference)));
  return onlyOne(found, kind, reference, kind === 'Turn' ? 'repeats show ID' : `${kind.toLowerCase()}s --all`);
}

/** `listing` is the command that lists all of the kind. */
export function onlyOne<T extends { id: string }>(found: T[], kind: string, reference: string, listing: string): T {
  const [first, another] = found;
  if (!first) throw new SkillmineError(`${kind} "${reference}" was not found. "skillmine ${listing}" shows every id.`);
  const ids = found.map(({ id }) => id).join(', ');
  if (another) throw new SkillmineError(`"${reference}" could be any of ${ids}. Give the whole id.`);
  return first;
}
