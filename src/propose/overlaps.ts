// Finds lessons that share most of their words, without comparing every pair.

import type { Lesson } from '../../state/generated/lesson.js';
import { groupBy } from '../model/group.js';
import { type Projects, partitionOf } from '../project/projects.js';
import { termsOf } from '../text/terms.js';

const MIN_JACCARD = 0.62;
/** The most lessons that one is compared with. It is reached only when hundreds share the same few words. */
const MAX_COMPARED = 64;
const MAX_PAIRS_EACH = 3;

/** Two ids, and the share of their words that they have in common. */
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
    terms: new Set(termsOf(`${title}\n${description}\n${body}`)),
  }));
  const frequency = new Map<string, number>();
  for (const { terms } of entries) for (const term of terms) frequency.set(term, (frequency.get(term) ?? 0) + 1);
  const byRarity = (a: string, b: string): number =>
    (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0) || (a < b ? -1 : 1);

  const holders = new Map<string, typeof entries>();
  return entries.flatMap((entry) => {
    const { size } = entry.terms;
    const near = new Set<typeof entry>();
    for (const term of [...entry.terms].sort(byRarity).slice(0, size - Math.ceil(size * MIN_JACCARD) + 1)) {
      const earlier = holders.get(term) ?? [];
      if (near.size < MAX_COMPARED) for (const other of earlier.slice(near.size - MAX_COMPARED)) near.add(other);
      earlier.push(entry);
      holders.set(term, earlier);
    }
    return [...near]
      .map((other): Overlap => [other.id, entry.id, jaccard(entry.terms, other.terms)])
      .filter(([, , share]) => share >= MIN_JACCARD)
      .sort((a, b) => b[2] - a[2])
      .slice(0, MAX_PAIRS_EACH);
  });
}

function jaccard(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared += 1;
  return shared / (a.size + b.size - shared);
}
