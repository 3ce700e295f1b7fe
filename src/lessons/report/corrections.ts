// Where the user said what a lesson says: in its candidate's quotes, in its themes, and in any turn that means the same.

import type { Evidence } from '../../../state/generated/candidate.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Candidate } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { groupBy } from '../../core/group.js';
import { catchUpThemes } from '../../find/themes/update.js';
import { hasStandingCue, readFeedback } from '../../read/segment/feedback.js';
import { getSaid, type Sighting } from '../../store/activity.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { momentsInThemes } from '../../store/themes.js';
import { getNote, setNote } from '../../store/tracking.js';
import { turnsAfter } from '../../store/turns.js';
import { unpackSentences } from '../../text/clauses.js';
import { findRepeat, keyTermsOf, type Meaning, meaningOf } from '../../text/meaning.js';

const QUOTES_FOR_MEANING = 6;
const KEY_TERMS = 8;

export interface Correction extends Sighting {
  lesson: Lesson;
  quote: string;
  /** The words were said no later than this. It stands in where a transcript has no times. */
  seen: number;
}

interface Search {
  lesson: Lesson;
  candidate: Candidate | undefined;
  meaning: Meaning;
  /** It changes with the meaning. */
  stamp: string;
  /** The last turn that was looked at, and the moments that were found up to there. */
  upTo: number;
  moments: string[];
}

/** The caller holds the write lock. */
export function findCorrections(store: Store, lessons: Lesson[]): Correction[] {
  catchUpThemes(store);
  const searches = lessons.map((lesson) => resumeSearch(store, lesson));
  searchTurns(store, searches);
  return searches.flatMap(({ lesson, candidate, moments }) => {
    const turns = [...moments, ...(candidate?.themes ? momentsInThemes(store, candidate.themes) : [])];
    const said = [...new Set(turns)].flatMap((id): Correction[] => {
      const turn = getSaid(store, id);
      if (!turn?.words || !isCorrection(lesson, turn.words, ['automation', 'technique'])) return [];
      return [{ ...turn, lesson, quote: turn.words, seen: turn.added }];
    });
    const all = [...(candidate ? quotedIn(store, lesson, candidate) : []), ...said];
    return [...groupBy(all, ({ id }) => id).values()].flatMap((same) => same.slice(0, 1));
  });
}

export function sourceOf({ moment, session_id: session, offset }: Evidence): string {
  return moment ?? digest(session, offset);
}

function resumeSearch(store: Store, lesson: Lesson): Search {
  const candidate = getCandidate(store, lesson.id);
  const quotes = candidate?.evidence.flatMap(({ quote, voice = 'user' }) => (voice === 'user' ? quote : []));
  // The trigger is left out: it tells of the situation, which comes up whether or not the lesson holds.
  const wordings = {
    titles: [lesson.title, lesson.name],
    said: lesson.said?.length ? lesson.said : [...new Set(quotes)].slice(0, QUOTES_FOR_MEANING),
  };
  const stamp = digest(JSON.stringify(wordings));
  const last = getNote(store, `said:${lesson.id}`);
  return {
    lesson,
    candidate,
    meaning: meaningOf(wordings),
    ...(last?.stamp === stamp ? last : { stamp, upTo: 0, moments: [] }),
  };
}

/** One walk through the turns serves every lesson, and starts where the last one ended. */
function searchTurns(store: Store, searches: Search[]): void {
  const entries = searches.flatMap((search) => keyTermsOf(search.meaning, KEY_TERMS).map((term) => ({ term, search })));
  const byTerm = groupBy(entries, ({ term }) => term);
  let last = searches.reduce((least, { upTo }) => Math.min(least, upTo), Number.MAX_SAFE_INTEGER);
  for (const { seq, moment, sentences } of turnsAfter(store, last)) {
    last = seq;
    const near = new Set<Search>();
    for (const term of sentences.split(' '))
      for (const { search } of byTerm.get(term) ?? []) if (search.upTo < seq) near.add(search);
    const unpacked = near.size > 0 ? unpackSentences(sentences) : [];
    for (const search of near) if (findRepeat(search.meaning, unpacked)) search.moments.push(moment);
  }
  for (const { lesson, stamp, upTo, moments } of searches)
    if (upTo < last) setNote(store, `said:${lesson.id}`, { stamp, upTo: last, moments });
}

function quotedIn(store: Store, lesson: Lesson, { evidence, updated, created }: Candidate): Correction[] {
  return evidence.flatMap((entry, at) => {
    const { quote, voice = 'user', agent, session_id: session, project, project_id = project, file, time } = entry;
    if (voice !== 'user' || !isCorrection(lesson, quote, ['automation'])) return [];
    const known = at === 0 ? Date.parse(lesson.installed) - 1 : Date.parse(updated ?? created);
    const read = time ? undefined : getSaid(store, entry.moment ?? '')?.added;
    const seen = Math.min(known, read ?? known);
    return { id: sourceOf(entry), agent, session, project_id, project_path: project, file, time, lesson, quote, seen };
  });
}

/** To call a lesson by its name is to use it. So is to ask for one of the `jobs`, unless the words are a reproof. */
function isCorrection({ name, category }: Lesson, words: string, jobs: Lesson['category'][]): boolean {
  if (words.startsWith(`/${name}`) || words.startsWith(`$${name}`)) return false;
  return !jobs.includes(category) || readFeedback(words) === 'complaint' || hasStandingCue(words);
}
