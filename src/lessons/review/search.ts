// A person's search. It finds what was typed, letter for letter, and also other forms of a word.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Candidate, TextFields } from '../../core/candidate.js';
import { groupBy } from '../../core/group.js';
import { candidatesWithTerms, listCandidates } from '../../store/candidates.js';
import { standingDecisions } from '../../store/decisions.js';
import { type LessonFilter, listLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { termsOf } from '../../text/terms.js';

const MAX_WORDS = 40;

/** The candidates that hold every word in their text, projects, quotes or comments. Matches in the title come first. */
export function findInCandidates(store: Store, query: string, status?: Candidate['status']): Candidate[] {
  const decisions = groupBy(standingDecisions(store), ({ id }) => id);
  return search(store, query, listCandidates(store, status), ({ id, source, evidence }) => [
    source.project,
    ...evidence.flatMap(({ quote, project }) => [quote, project]),
    ...(decisions.get(id) ?? []).map(({ comment }) => comment),
  ]);
}

export function findInLessons(store: Store, query: string, filter: LessonFilter): Lesson[] {
  return search(store, query, listLessons(store, filter), ({ project_path: project, memory = {} }) => [
    project,
    ...Object.values(memory).flat(),
  ]);
}

/** Whether these texts hold every word of the query, in any case and with or without accents. */
export function holdsWords(query: string, texts: string[]): boolean {
  const text = fold(texts.join('\n'));
  return wordsIn(query).every((word) => text.includes(fold(word)));
}

function search<T extends TextFields & { id: string }>(
  store: Store,
  query: string,
  all: T[],
  moreOf: (each: T) => string[],
): T[] {
  const words = wordsIn(query).map((word) => ({ typed: fold(word), ids: candidatesWithTerms(store, termsOf(word)) }));
  const found = all.filter((each) => {
    const { id, name, title, description, trigger, body, tags, said = [] } = each;
    const text = fold([id, name, title, description, trigger, body, ...tags, ...said, ...moreOf(each)].join('\n'));
    return words.every(({ typed, ids }) => ids.has(id) || text.includes(typed));
  });
  const byTitle = groupBy(found, ({ title }) => holdsWords(query, [title]));
  return [...(byTitle.get(true) ?? []), ...(byTitle.get(false) ?? [])];
}

function wordsIn(query: string): string[] {
  return (query.match(/[^\s"“”]+/g) ?? []).slice(0, MAX_WORDS);
}

function fold(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}
