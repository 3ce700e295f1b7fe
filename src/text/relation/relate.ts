// Whether two lessons say the same, the opposite, or neither. docs/benchmarks.md has the figures.
import { cosine } from '../likeness.js';
import { findObstacle, leanAlike, onlyForbids, subjectOf } from './opposition.js';
import { type Compared, type Profile, profileOf } from './profile.js';

export type Relation = 'same' | 'opposite' | 'different';

/** Lessons that disagree are in conflict from this similarity. Below it they are on different subjects. */
const ONE_SUBJECT = { contradiction: 0.45, rivalry: 0.55 };

type Words = Pick<Profile, 'weights' | 'title'>;

/** `vouched` means that something other than their words, such as a name or an embedding, says that they are alike. */
export function relate(a: Compared, b: Compared, threshold: number, vouched = false): Relation {
  if (a.title === b.title && a.body === b.body) return 'same';
  const [first, second] = [profileOf(a), profileOf(b)];
  const obstacle = findObstacle(first, second);
  if (obstacle === 'substitution') return 'different';
  if (obstacle) {
    return vouched || compare(bySubject(first), bySubject(second)) >= ONE_SUBJECT[obstacle] ? 'opposite' : 'different';
  }
  const closeness = compare(first, second);
  if (leanAlike(first, second)) return vouched || closeness >= threshold ? 'same' : 'different';
  // Two bans in different languages have no word in common, and are alike if something else says so.
  const bothForbid = onlyForbids(first.headline) && onlyForbids(second.headline);
  return vouched && (bothForbid || (a.name === b.name && closeness >= threshold)) ? 'same' : 'different';
}

/** 0 to 1: the mean of the cosine of their weighted words, and of how much of each title the other lesson holds. */
export function similarity(a: Compared, b: Compared): number {
  return compare(profileOf(a), profileOf(b));
}

function compare(a: Words, b: Words): number {
  // A geometric mean, so that a broad lesson does not swallow a narrow one that mentions it.
  return (cosine(a.weights, b.weights) + Math.sqrt(coverage(a, b) * coverage(b, a))) / 2;
}

function coverage({ title, weights }: Words, other: Words): number {
  const weigh = (words: string[]): number => words.reduce((sum, word) => sum + (weights.get(word) ?? 0), 0);
  return weigh([...title].filter((word) => other.weights.has(word))) / Math.max(1, weigh([...title]));
}

function bySubject({ weights, title }: Words): Words {
  const folded = new Map<string, number>();
  for (const [word, weight] of weights) folded.set(subjectOf(word), Math.max(weight, folded.get(subjectOf(word)) ?? 0));
  return { weights: folded, title: new Set([...title].map(subjectOf)) };
}
