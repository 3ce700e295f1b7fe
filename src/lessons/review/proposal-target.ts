// A proposal is bound to what its targets held when it was made.

import { dirname } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalTarget } from '../../../state/generated/proposal.js';
import { checksOf } from '../../core/check.js';
import { digest } from '../../core/digest.js';
import { codeOf } from '../../core/errors.js';
import { ConflictError, hashOf, readInside } from '../../store/changes.js';
import { getLesson } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { stateOfTarget } from './file-plan.js';

export function targetOf(lesson: Lesson): ProposalTarget {
  const { id, name, form, scope, status, title, description, trigger, body, response_guard: guard } = lesson;
  // Hash the content, not the revision number: a pin or an undo raises that without changing the lesson.
  const content = [name, form, scope, status, title, description, trigger, body, guard, lesson.memory, lesson.files];
  return { name, hash: digest(JSON.stringify([...content, ...checksOf(lesson)])), lesson: id, form };
}

/** Why the proposal is out of date, or null if it can still be applied as it was shown. */
export function whyStale(store: Store, { kind, targets, items }: Proposal): string | null {
  for (const [index, { name, hash, lesson: id = '', path }] of targets.entries()) {
    if (path) {
      if (hashOf(readOwnSkill(path)) !== hash) return `${path} has changed`;
      continue;
    }
    const lesson = getLesson(store, id);
    if (!lesson || targetOf(lesson).hash !== hash) return `${name} has changed`;
    if (lesson.pinned && items.some(({ target, field }) => target === index && field === 'status'))
      return `${name} is pinned`;
    for (const target of lesson.targets) {
      const state = ifAccessible(() => stateOfTarget(target, lesson)) ?? 'unreadable';
      // Only archiving may go ahead when a file is missing. Other changes would bring back a file that the user
      // removed.
      if (state !== 'intact' && (state !== 'missing' || kind !== 'archive')) return `${target.path} is ${state}`;
    }
  }
  return null;
}

export function readOwnSkill(path: string): Buffer | null {
  return ifAccessible(() => readInside(dirname(path), path));
}

export function ifAccessible<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof ConflictError || codeOf(error) !== '') return null;
    throw error;
  }
}
