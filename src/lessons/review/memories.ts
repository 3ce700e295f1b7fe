import type { Lesson } from '../../../state/generated/lesson.js';
import { SkillmineError } from '../../core/errors.js';
import { findLessons, listLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';

const MIN_ID_CHARS = 4;

/** Active and archived memories. A partition is a project's id, or '' for the global one; null means all. */
export function listMemories(store: Store, partitions: string[] | null): Lesson[] {
  return (partitions ?? [undefined]).flatMap((project) => listLessons(store, { form: 'memory', project }));
}

/** By its id or the start of it, never by name: two projects may each have a memory of one name. */
export function resolveMemory(store: Store, reference: string): Lesson {
  const [found, ...others] = findLessons(store, reference).filter(
    ({ id }) => id === reference || (reference.length >= MIN_ID_CHARS && id.startsWith(reference)),
  );
  if (!found) throw new SkillmineError(`No memory has the id "${reference}". "skillmine memory --all" shows every id.`);
  if (others.length > 0)
    throw new SkillmineError(
      `"${reference}" could be any of ${[found, ...others].map(({ id }) => id).join(', ')}. Give the whole id.`,
    );
  if (found.form !== 'memory')
    throw new SkillmineError(`${found.id} is a ${found.form}, not a memory. Use "skillmine lessons" for it.`);
  return found;
}
