// Which candidates and lessons are about a theme already.

import type { Candidate } from '../../core/candidate.js';
import { lackOfGrounds } from '../../core/eligibility.js';
import type { Theme } from '../../core/theme.js';
import { isLesson, isTemplate, survivorOf } from '../../mine/score/repeats.js';
import { candidatesOfTheme, nearestCandidates } from '../../store/candidates.js';
import { sequenceCandidatesAfter } from '../../store/sequences.js';
import type { Store } from '../../store/store.js';
import { readSentence } from '../../text/clauses.js';
import { likeness } from '../../text/likeness.js';
import { findRepeat, meaningOf } from '../../text/meaning.js';

const NEAREST = 8;
const COMPARED_TURNS = 12;
/** A narrower lesson on the same subject fits some of a theme's turns too. */
const MIN_SHARE = 0.7;
const MIN_LIKENESS = 0.4;

/** The decided ones first, and those that the rules wrote last. */
export function coversOf(store: Store, { id, sample }: Theme): Candidate[] {
  const sentences = sample.slice(0, COMPARED_TURNS).map(({ quote }) => readSentence(quote));
  const fits = (candidate: Candidate): boolean => {
    const closeness = sentences.reduce((sum, { text }) => sum + likeness(text, candidate.title), 0) / sentences.length;
    if (isTemplate(candidate) || (closeness < MIN_LIKENESS && !candidate.said?.length)) return false;
    const meaning = meaningOf({ titles: [candidate.title, candidate.name], said: candidate.said });
    return sentences.filter((sentence) => findRepeat(meaning, [sentence])).length >= MIN_SHARE * sentences.length;
  };
  const near = nearestCandidates(
    store,
    sentences.flatMap(({ terms }) => terms),
    NEAREST,
  );
  const all = [
    ...candidatesOfTheme(store, id),
    // A lesson that was written for one theme does not stand in the way of the next.
    ...near.filter((each) => isLesson(each) && !each.themes?.length && !lackOfGrounds(each) && fits(each)),
    ...sequenceCandidatesAfter(store, id),
  ].map((each) => survivorOf(store, each));
  return [...new Map(all.map((each) => [each.id, each])).values()].sort((a, b) => standingOf(b) - standingOf(a));
}

function standingOf({ status, source }: Candidate): number {
  if (status === 'installed' || status === 'rejected') return status === 'installed' ? 3 : 2;
  return Number(source.backend !== 'rules');
}
