// Where the user said what a lesson says: the quotes of its candidate, and the same words in any other moment.
import type { Evidence } from '../../state/generated/candidate.js';
import type { Lesson } from '../../state/generated/lesson.js';
import { digest } from '../model/digest.js';
import { hasStandingCue, readFeedback } from '../segment/feedback.js';
import { getSaid, type Sighting, saidSince } from '../store/activity.js';
import { getCandidate } from '../store/candidates.js';
import type { Store } from '../store/store.js';
import { getNote } from '../store/tracking.js';
import { createMatcher, type Phrase, phrasesOf } from './phrases.js';

interface Correction extends Sighting {
  lesson: Lesson;
  /** The words were said no later than this. It stands in where a transcript has no times. */
  seen: number;
}

interface Search {
  corrections: Correction[];
  searched: { phrases: string; added: number };
}

/** Moments that were searched for the same phrases before are left out. */
export function findCorrections(store: Store, lessons: Lesson[]): Search {
  const corrections: Correction[] = [];
  const phrases: Phrase[] = [];
  for (const lesson of lessons) {
    const candidate = getCandidate(store, lesson.id);
    if (!candidate) continue;
    const quoted = candidate.evidence.filter((entry) => isCorrection(lesson, entry));
    const changed = Date.parse(candidate.updated ?? candidate.created);
    for (const entry of quoted) {
      const known = entry === candidate.evidence[0] ? Date.parse(lesson.installed) - 1 : changed;
      const read = entry.time ? undefined : getSaid(store, entry.moment ?? '')?.added;
      corrections.push({ ...sightingOf(entry), lesson, seen: Math.min(known, read ?? known) });
    }
    phrases.push(...phrasesOf(lesson, [...new Set(quoted.map(({ quote }) => quote))]));
  }

  const stamp = digest(JSON.stringify(phrases.map(({ lesson, words }) => [lesson.id, words])));
  const last = getNote(store, 'searched');
  const searched = { phrases: stamp, added: last?.phrases === stamp ? last.added : 0 };
  const match = createMatcher(phrases);
  for (const said of phrases.length > 0 ? saidSince(store, searched.added) : []) {
    searched.added = Math.max(searched.added, said.added);
    const words = said.words ?? '';
    for (const lesson of match(words))
      if (lesson.category !== 'technique' || isReproof(words)) corrections.push({ ...said, lesson, seen: said.added });
  }
  return { corrections, searched };
}

export function sourceOf({ moment, session_id: session, offset }: Evidence): string {
  return moment ?? digest(session, offset);
}

/** To ask for an automation again is to use it. */
function isCorrection({ category }: Lesson, { voice = 'user', quote }: Evidence): boolean {
  return voice === 'user' && (category !== 'automation' || isReproof(quote));
}

function isReproof(words: string): boolean {
  return readFeedback(words) === 'complaint' || hasStandingCue(words);
}

function sightingOf(entry: Evidence): Sighting {
  const { agent, session_id: session, project, project_id = project, file, time } = entry;
  return { id: sourceOf(entry), agent, session, project_id, project_path: project, file, time };
}
