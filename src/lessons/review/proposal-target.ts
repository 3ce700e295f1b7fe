// A proposal is bound to what its targets held when it was made, and an edit only to the text that it replaces.

import { isUtf8 } from 'node:buffer';
import { dirname } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Proposal, ProposalItem } from '../../../state/generated/proposal.js';
import { codeOf } from '../../core/errors.js';
import { targetOf } from '../../mine/edit/offer.js';
import { ConflictError, hashOf, readInside } from '../../store/changes.js';
import { getLesson } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { lineOfOnly } from '../../text/replace.js';
import { stateOfTarget } from './file-plan.js';

/** Why the proposal is out of date, or null if it can still be applied as it was shown. */
export function whyStale(store: Store, { kind, targets, items }: Proposal): string | null {
  for (const [index, { name, hash, lesson: id = '', path }] of targets.entries()) {
    if (path) {
      const bytes = readOwnFile(path);
      const [{ removed }] = items;
      const stands = removed ? bytes && isUtf8(bytes) && lineOfOnly(String(bytes), removed) : hashOf(bytes) === hash;
      if (!stands) return `${path} has changed`;
      continue;
    }
    const lesson = getLesson(store, id);
    const stands =
      lesson && (kind === 'edit' ? items.every((item) => holds(lesson, item)) : targetOf(lesson).hash === hash);
    if (!stands) return `${name} has changed`;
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

function holds(lesson: Lesson, { field, removed }: ProposalItem): boolean {
  if (lesson.status !== 'active') return false;
  if (field === 'body') return lineOfOnly(lesson.body, removed) !== null;
  return removed === (field === 'check' ? JSON.stringify(lesson.check) : lesson[field as keyof Lesson]);
}

export function readOwnFile(path: string): Buffer | null {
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
