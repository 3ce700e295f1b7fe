// Finds lessons that share most of their words, without comparing every pair.

import type { Lesson } from '../../../state/generated/lesson.js';
import { groupBy } from '../../core/group.js';
import { type Projects, partitionOf } from '../../read/project/projects.js';
import { cosine, weightsOf } from '../../text/likeness.js';

const MIN_LIKENESS = 0.77;
/** The most lessons that one is compared with. It is reached only when hundreds share the same few words. */
const MAX_COMPARED = 64;
const MAX_PAIRS_EACH = 3;

/** Two ids, and how alike their words are. */
export type Overlap = [string, string, number];

/** Only lessons of one scope can stand in for each other. */
export function findOverlaps(lessons: Lesson[], projects: Projects): Overlap[] {
  const scopes = groupBy(lessons, (lesson) => partitionOf(projects, lesson));
  return [...scopes.values()].flatMap(overlapsAmong);
}

/** Prefix filtering: two sets that are alike enough must share one of the rarest few words of each. */
function overlapsAmong(lessons: Lesson[]): Overlap[] {
  const entries = lessons.map(({ id, title, description, body }) => ({
    id,
    terms: weightsOf(`${title}\n${description}\n${body}`),
  }));
  const frequency = new Map<string, number>();
  for (const { terms } of entries) for (const term of terms.keys()) frequency.set(term, (frequency.get(term) ?? 0) + 1);
  const byRarity = (a: string, b: string): number =>
    (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0) || (a < b ? -1 : 1);

  const holders = new Map<string, typeof entries>();
  return entries.flatMap((entry) => {
    const { size } = entry.terms;
    const near = new Set<typeof entry>();
    for (const term of [...entry.terms.keys()]
      .sort(byRarity)
      .slice(0, size - Math.ceil(size * MIN_LIKENESS ** 2) + 1)) {
      const earlier = holders.get(term) ?? [];
      if (near.size < MAX_COMPARED) for (const other of earlier.slice(near.size - MAX_COMPARED)) near.add(other);
      earlier.push(entry);
      holders.set(term, earlier);
    }
    return [...near]
      .map((other): Overlap => [other.id, entry.id, cosine(entry.terms, other.terms)])
      .filter(([, , share]) => share >= MIN_LIKENESS)
      .sort((a, b) => b[2] - a[2])
      .slice(0, MAX_PAIRS_EACH);
  });
}
