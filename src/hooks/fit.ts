// Whether a lesson fits a prompt. The measure is absolute: the same with one lesson stored as with thousands.
import type { Lesson } from '../../state/generated/lesson.js';
import type { Query } from './query.js';
import { rootOf, wordsOf } from './vocabulary.js';

export const MIN_FIT = 1.45;

/** Terms count together only this near to one another, or a long paste would fit everything. */
const WINDOW = 16;
const PLACE_WEIGHTS = { cue: 1, description: 0.7, body: 0.3 };
const PHRASE_BONUS = 0.3;
const TRIGGER_BONUS = 0.6;
const MIN_HEAD_FIT = 1.2;
const SHORT_PROMPT_TERMS = 3;
const MAX_FIELD_CHARS = 1000;

interface Profile {
  /** For each of the lesson's words, the weight of the best place that it stands in. */
  places: Map<string, number>;
  phrases: Set<string>;
  trigger: string[];
}

export function measureFit(query: Query, lesson: Lesson): number {
  const { body, memory = {} } = lesson;
  const profile = profileOf(lesson);
  const headFit = scoreBestWindow(query, profile);
  // The body says what to do and not when, so it can only add to a fit that is nearly there.
  if (headFit < MIN_HEAD_FIT) return headFit;
  for (const root of rootsOf([memory.root_cause, memory.fix, memory.verification, body].join('\n'))) {
    if (!profile.places.has(root)) profile.places.set(root, PLACE_WEIGHTS.body);
  }
  return scoreBestWindow(query, profile);
}

function scoreBestWindow({ roots, weights, passages }: Query, { places, phrases, trigger }: Profile): number {
  const hits: { at: number; root: string; score: number }[] = [];
  roots.forEach((root, at) => {
    const place = places.get(root);
    if (place === undefined) return;
    const weight = weights[at] ?? 0;
    const phrase = phrases.has(`${roots[at - 1]} ${root}`) ? PHRASE_BONUS * Math.min(1, weight * 2) : 0;
    hits.push({ at, root, score: place * weight + phrase });
  });
  const scoreWindow = (start: number, end: number): number => {
    const scores = new Map<string, number>();
    for (const { at, root, score } of hits) {
      if (at >= start && at < end) scores.set(root, Math.max(scores.get(root) ?? 0, score));
    }
    const covered = trigger.filter((root) => scores.has(root)).length;
    const isTriggered = covered * 2 > trigger.length && (covered > 1 || roots.length <= SHORT_PROMPT_TERMS);
    return [...scores.values()].reduce((sum, score) => sum + score, isTriggered ? TRIGGER_BONUS : 0);
  };
  const sums = passages.flatMap(({ start, end, cost }) =>
    hits
      .filter(({ at }) => at >= start && at < end)
      .map(({ at }) => scoreWindow(at, Math.min(end, at + WINDOW)) - cost),
  );
  return Math.max(0, ...sums);
}

function profileOf({ name, title, trigger, tags, description, memory = {} }: Lesson): Profile {
  const places = new Map<string, number>();
  const phrases = new Set<string>();
  const take = (weight: number, text = ''): string[] => {
    const roots = rootsOf(text);
    roots.forEach((root, at) => {
      places.set(root, weight);
      if (at > 0) phrases.add(`${roots[at - 1]} ${root}`);
    });
    return roots;
  };
  take(PLACE_WEIGHTS.description, description);
  for (const text of [name, title, memory.symptom]) take(PLACE_WEIGHTS.cue, text);
  for (const root of rootsOf(tags.join(' '))) places.set(root, PLACE_WEIGHTS.cue);
  return { places, phrases, trigger: [...new Set(take(PLACE_WEIGHTS.cue, trigger))] };
}

function rootsOf(text: string): string[] {
  return wordsOf(text.slice(0, MAX_FIELD_CHARS)).map(rootOf);
}
