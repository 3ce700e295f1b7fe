// How well something that a person typed fits a lesson. The answer does not depend on what else is stored.

import { type Clause, type Sentence, sentencesOf } from './clauses.js';
import { isEveryday, termsOf } from './terms.js';

/** From this fit, a lesson is worth bringing to the agent. */
export const FITS = 0.7;
const EVERYDAY_WEIGHT = 0.6;
/** What the user really typed outweighs what a lesson calls itself. */
const SAID_WEIGHT = 1.5;
/** In what the user typed, the clauses that share no word with the title are mostly about other things. */
const ASIDE_WEIGHT = 0.3;
/** So that one everyday word is never enough. */
const LEAST_FULL = 1.25;
const DETAIL_WEIGHT = 0.7;
/** The terms of a typical request. The words of a longer one each tell less. */
const PLAIN_TERMS = 4;
/** Terms count together only this near to one another, or a long paste would fit everything. */
const WINDOW = 10;
/** One shared term may be chance, unless the sentence has no other. */
const ONE_OF_MANY = 0.85;
const MAX_FIELD_CHARS = 1000;
const ERROR_CODE = /\bE[A-Z]{6,}\b/g;

export interface Meaning {
  weights: Map<string, number>;
  /** The weight of its two heaviest terms. A sentence that has as much fits fully. */
  full: number;
}

export interface Wordings {
  /** What a lesson calls itself. */
  titles: string[];
  /** When it applies. */
  details?: string[];
  said?: string[] | undefined;
}

export function meaningOf({ titles, details = [], said = [] }: Wordings): Meaning {
  const weights = new Map<string, number>();
  const termsIn = (texts: string[]): string[] => texts.flatMap((text) => termsOf(text.slice(0, MAX_FIELD_CHARS)));
  const title = new Set(termsIn(titles));
  for (const term of termsIn(details)) weights.set(term, DETAIL_WEIGHT);
  for (const term of title) weights.set(term, 1);
  const turns = said.map((text) => sentencesOf(text.slice(0, MAX_FIELD_CHARS)).flatMap(({ clauses }) => clauses));
  for (const clauses of turns) {
    const isOnTopic = ({ terms }: Clause): boolean => terms.some((term) => title.has(term) && !isEveryday(term));
    const share =
      (SAID_WEIGHT / turns.length) * Math.sqrt(Math.min(1, PLAIN_TERMS / clauses.flatMap(({ terms }) => terms).length));
    const main = new Set((clauses.some(isOnTopic) ? clauses.filter(isOnTopic) : clauses).flatMap(({ terms }) => terms));
    for (const term of new Set(clauses.flatMap(({ terms }) => terms)))
      weights.set(term, (weights.get(term) ?? 0) + share * (main.has(term) ? 1 : ASIDE_WEIGHT));
  }
  for (const [term, weight] of weights) weights.set(term, weight * weightOf(term));
  const [first = 0, second = 0] = [...weights.values()].sort((a, b) => b - a);
  // EADDRINUSE means one thing only, and is enough by itself.
  for (const term of termsIn([...titles, ...details].flatMap((text) => text.match(ERROR_CODE) ?? [])))
    weights.set(term, 2 * (first + second));
  return { weights, full: Math.max(LEAST_FULL, first + second) };
}

/** Its telling words, and its pairs of neighbouring words. One that a person uses for one theme alone marks that theme. */
export function cuesOf({ terms }: Sentence): string[] {
  return terms.flatMap((term, at) => {
    const next = terms
      .slice(at + 1, at + 3)
      .filter((other) => other !== term && !(isEveryday(term) && isEveryday(other)));
    return [...(isEveryday(term) ? [] : [term]), ...next.map((other) => [term, other].sort().join(' '))];
  });
}

export function weightOf(term: string): number {
  return isEveryday(term) ? EVERYDAY_WEIGHT : 1;
}

/** `fit` is 0 for no term in common, and about 1 where a sentence holds the heaviest terms and little else. */
export function bestMatch({ weights, full }: Meaning, { terms }: Sentence): { fit: number; terms: string[] } {
  const total = (list: Iterable<string>, weigh: (term: string) => number): number =>
    [...list].reduce((sum, term) => sum + weigh(term), 0);
  let best = { fit: 0, terms: [] as string[] };
  for (const [at, term] of terms.entries()) {
    if (!weights.has(term)) continue;
    const shared = [...new Set(terms.slice(at, at + WINDOW))].filter((each) => weights.has(each));
    // A long sentence holds more words by chance, which counts against it, though mildly.
    const coverage = (total(shared, weightOf) / total(new Set(terms), weightOf)) ** 0.25;
    const alone = shared.length === 1 && terms.length > 1 ? ONE_OF_MANY : 1;
    const fit = Math.min(1.2, total(shared, (each) => weights.get(each) ?? 0) / full) * coverage * alone;
    if (fit > best.fit) best = { fit, terms: shared };
  }
  return best;
}
