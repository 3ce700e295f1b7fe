// Whether a sentence asks for a given thing, where no model can be asked. It would rather miss than be wrong.

import { memoize } from '../core/memoize.js';
import { readSentence, type Sentence, sentencesOf } from './clauses.js';
import { bestMatch, FITS, meaningOf, type Wordings } from './meaning.js';
import { stanceOf } from './relation/stance.js';
import { conceptsOf } from './terms.js';

const KEY_TERMS = 6;
/** This "no" answers the agent, and forbids nothing. */
const OPENING_NO = /^no (?=(?:use|run|do|just|please|i|we|you|it|that)\b)/i;

const banned = new WeakMap<Sentence, Set<string>>();

/** The terms of what it forbids. */
export function bannedIn(sentence: Sentence): Set<string> {
  const read = (): string[] => stanceOf(sentence.text.replace(OPENING_NO, '')).bans.flatMap(({ words }) => words);
  if (!banned.has(sentence)) banned.set(sentence, new Set(read()));
  return banned.get(sentence) as Set<string>;
}

/** It holds every word, number and file name of the wish. It may still ask for the opposite. */
export function holdsAll({ terms, values }: Pick<Sentence, 'terms' | 'values'>, wish: Sentence): boolean {
  return wish.terms.every((term) => terms.includes(term)) && wish.values.every((value) => values.includes(value));
}

/** It forbids just those of the wish's words that the wish forbids. */
export function agrees(sentence: Sentence, wish: Sentence): boolean {
  const [own, wanted] = [bannedIn(sentence), bannedIn(wish)];
  return own.size + wanted.size === 0 || conceptsOf(wish.text).every((term) => own.has(term) === wanted.has(term));
}

/**
 * Gives a test for whether a sentence asks for a lesson again. To wonder about it, or to ask for its opposite, is not.
 * Only a sentence with one of the `keyTerms` can pass.
 */
export function asksFor(lesson: Wordings): { keyTerms: string[]; test(sentence: Sentence): boolean } {
  const meaning = meaningOf(lesson);
  // The other titles are names, whose hyphens hide a "not".
  const known = [...lesson.titles.slice(0, 1).map(readSentence), ...(lesson.said ?? []).flatMap(sentencesOf)];
  /** Whether the lesson ever forbids the term (true), and whether it ever asks for it (false). */
  const stances = memoize(
    (term: string) => new Set(known.flatMap((each) => (each.terms.includes(term) ? bannedIn(each).has(term) : []))),
  );
  const isAskedAsQuestion = known.some(({ clauses }) => clauses.some(({ isQuestion }) => isQuestion));
  // A word of its title that the user has used every time is what sets it apart: "review", in "create a PR and review it".
  const wordings = (lesson.said ?? []).map(conceptsOf);
  const essential = conceptsOf(lesson.titles[0] ?? '').filter(
    (term) => wordings.length > 1 && wordings.every((words) => words.includes(term)),
  );
  const test = (sentence: Sentence): boolean => {
    if (!essential.every((term) => sentence.terms.includes(term))) return false;
    const { fit, terms } = bestMatch(meaning, sentence);
    if (fit < FITS) return false;
    const isTurned = (term: string): boolean =>
      stances(term).size > 0 && !stances(term).has(bannedIn(sentence).has(term));
    const telling = conceptsOf(sentence.text).filter((term) => terms.includes(term));
    return (
      !telling.some(isTurned) &&
      sentence.clauses.some(
        ({ terms: own, isOrder, isQuestion }) =>
          own.some((term) => terms.includes(term)) &&
          (isOrder || (terms.length > 1 && (isAskedAsQuestion || !isQuestion))),
      )
    );
  };
  const heaviest = [...meaning.weights].sort((a, b) => b[1] - a[1]).slice(0, KEY_TERMS);
  return { keyTerms: heaviest.map(([term]) => term), test };
}
