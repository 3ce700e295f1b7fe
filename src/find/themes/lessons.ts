// An installed lesson is a theme. This finds the rows that are that theme, and the turns that only words can add.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { ThemeFact } from '../../../state/generated/theme.js';
import type { Candidate } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import { groupBy } from '../../core/group.js';
import { countSessions, sessionKey } from '../../core/session-key.js';
import type { Turn } from '../../core/theme.js';
import { hasStandingCue, readFeedback } from '../../read/segment/feedback.js';
import { getCandidate } from '../../store/candidates.js';
import { listLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { turnOfQuote } from '../../store/turns.js';
import { sentencesOf } from '../../text/clauses.js';
import { squeeze } from '../../text/cut.js';
import { asksFor } from '../../text/says.js';
import { conceptsOf } from '../../text/terms.js';
import { scanSentences } from './by-words.js';
import type { Row, Rows } from './rows.js';

const QUOTES_FOR_MEANING = 6;
const SHORT_BODY_CHARS = 120;
const SAME_GROUP = 0.8;
/** A group of words with less of a sorted theme than this may be a special case of it. */
const MINOR_PART = 1 / 3;
/** A turn and a `said` may be cut at different places, so only their openings are compared. */
const OPENING_LETTERS = 80;

interface Placing {
  facts: ThemeFact[];
  /** All but those that the user has placed, whose ids are in `moved`. */
  turns: Turn[];
  moved: Set<string>;
  /** Those that no model has sorted, or will. */
  unsorted: Turn[];
}

export function tieLessons(store: Store, rows: Rows, { facts, turns, unsorted, moved }: Placing): void {
  const lessons = listLessons(store, { status: 'active' }).reverse();
  if (lessons.length === 0) return;
  const bySession = groupBy(turns, sessionKey);
  const byOpening = groupBy(lessons.some(({ said }) => said?.length) ? turns : [], ({ words }) => openingOf(words));
  const named = groupBy(facts, ({ name }) => name);
  const labels = new Map(facts.flatMap(({ id, label }) => (label ? [[id, label] as const] : [])));
  const holdersOf = rows.holders();

  const searches = lessons.map((lesson) => {
    const candidate = getCandidate(store, lesson.id);
    const quoted = quotedTurns(candidate, bySession).filter(
      ([turn]) => !moved.has(turn.id) && (lesson.category !== 'automation' || isReproof(turn.words)),
    );
    const quotes = [...new Set(quoted.map(([, quote]) => quote))].slice(0, QUOTES_FOR_MEANING);
    // The trigger is left out: it tells of the situation, which comes up whether or not the lesson holds.
    const wordings = { titles: [lesson.title, lesson.name], said: lesson.said?.length ? lesson.said : quotes };
    // A short lesson that the user wrote is itself how they put it.
    const isBare = wordings.said.length === 0 && lesson.body.length <= SHORT_BODY_CHARS;
    const ways = isBare ? [wordings, { ...wordings, said: [lesson.body] }] : [wordings];
    return {
      lesson,
      candidate,
      quoted,
      asks: unsorted.length > 0 ? ways.map(asksFor) : [],
      found: new Map<Turn, string>(),
    };
  });
  scanSentences(
    groupBy(unsorted, ({ words }) => words),
    sentencesOf,
    searches,
    ({ asks }) => asks.flatMap(({ keyTerms }) => keyTerms),
    ({ lesson, asks, found }, { sentence, turns: same }) => {
      const isJob = lesson.category === 'automation' || lesson.category === 'technique';
      if (asks.some(({ test }) => test(sentence)) && (!isJob || isReproof(same[0]?.words ?? '')))
        for (const turn of same) found.set(turn, sentence.text);
    },
  );

  for (const { lesson, candidate, quoted, found } of searches) {
    const said = (lesson.said ?? []).flatMap((text) => byOpening.get(openingOf(text)) ?? []);
    const own = new Map([...said.map((turn): [Turn, string] => [turn, turn.words]), ...quoted]);
    const ties = [...(candidate?.themes ?? []), ...(named.get(lesson.name) ?? []).map(({ id }) => id)];
    const labelOf = ({ ids }: Row): string => ids.map((id) => labels.get(id)).join(' ');
    const isOfWords = candidate?.source.backend === 'rules' && candidate.themes !== undefined;
    const fits = (row: Row): boolean =>
      row.members.size > 0 && !(isOfWords && !row.sentence && isSpecialCase(lesson, own.size, row, labelOf(row)));
    const tied = ties.flatMap((id) => rows.find(id) ?? []).filter(fits);
    const sortedHolders = (ids: string[]): [Row, number][] =>
      holdersOf(ids).filter(([row]) => !row.sentence && fits(row));
    // A group of words may be wider than the lesson, so it is the same theme only if the lesson has nearly all of it.
    const groups = holdersOf([...new Map([...own, ...found]).keys()].map(({ id }) => id))
      .filter(([row, count]) => row.sentence && count >= SAME_GROUP * row.members.size)
      .flatMap(([row]) => (rows.at(row.ids[0] ?? '').lessons.length === 0 ? row : []));
    const homes = [...(tied.length > 0 ? tied : holderOf(lesson, own, sortedHolders, labelOf)), ...groups];
    // A row may have been merged into another lesson's since the holders were noted.
    const row = rows.at(homes[0]?.ids[0] ?? lesson.id);
    for (const id of [...homes.flatMap(({ ids }) => ids), lesson.id]) rows.merge(row, rows.at(id));
    row.lessons.push(lesson);
    for (const [turn, quote] of [...(tied.length > 0 ? [] : own), ...found])
      if (!row.members.has(turn)) row.members.set(turn, quote);
    for (const turn of row.members.keys()) if (callsLesson(turn.words, lesson)) row.members.delete(turn);
  }
}

/** "Commit to master directly" may be sorted under "commit and push", and must not then stand for all of that. */
function isSpecialCase({ title, installed }: Lesson, quoted: number, { members }: Row, label: string): boolean {
  const earlier = [...members.keys()].filter(({ time }) => (time ?? '') < installed);
  const [own, theirs] = [conceptsOf(title), conceptsOf(label)];
  return (
    quoted < MINOR_PART * countSessions(earlier) && 2 * own.filter((word) => theirs.includes(word)).length < own.length
  );
}

/** To start a lesson by its name is to use it. OpenCode and pi record a command's text, which opens with its title. */
export function callsLesson(words: string, { name, title, form }: Lesson): boolean {
  const [first = ''] = words.split(' ', 1);
  return (
    first === `/${name}` ||
    first === `$${name}` ||
    (form === 'command' && `${words} ⏎`.startsWith(`# ${title || name} ⏎`))
  );
}

/**
 * The row that holds most of these turns. A turn may ask for two things, so where a lesson quotes only a part of
 * each, the row's label must share a word with it too.
 */
export function holderOf<Holder>(
  { title, name }: Pick<Lesson, 'title' | 'name'>,
  quotes: Map<Pick<Turn, 'id' | 'words'>, string>,
  holdersOf: (turns: string[]) => [Holder, number][],
  labelOf: (holder: Holder) => string,
): Holder[] {
  const words = new Set(conceptsOf(`${title} ${name}`));
  const shared = (holder: Holder): number => conceptsOf(labelOf(holder)).filter((term) => words.has(term)).length;
  const areWhole = [...quotes].every(([turn, quote]) => quote.length * 2 > turn.words.length);
  return holdersOf([...quotes.keys()].map(({ id }) => id))
    .filter(([holder, count]) => 2 * count > quotes.size && (areWhole || shared(holder) > 0))
    .sort((a, b) => shared(b[0]) - shared(a[0]) || b[1] - a[1])
    .slice(0, 1)
    .map(([holder]) => holder);
}

/** A quote may cite its task's digest and not the turn, or a turn that the index has lost. */
export function quotedTurns(candidate: Candidate | undefined, bySession: Map<string, Turn[]>): [Turn, string][] {
  return (candidate?.evidence ?? []).flatMap((entry): [Turn, string][] => {
    const { quote, voice = 'user', agent, session_id: session, moment, offset } = entry;
    const turns = voice === 'user' ? (bySession.get(sessionKey({ agent, session })) ?? []) : null;
    const turn = turns?.find(({ id }) => id === moment) ?? turns?.find(({ words }) => words.includes(quote));
    return turns ? [[turn ?? turnOfQuote(moment ?? digest(session, offset), entry), quote]] : [];
  });
}

/** To ask for a job that the agent has learnt by itself is to use the lesson, unless the words are a reproof. */
function isReproof(words: string): boolean {
  return readFeedback(words) === 'complaint' || hasStandingCue(words);
}

function openingOf(words: string): string {
  return squeeze(words.slice(0, 2 * OPENING_LETTERS)).slice(0, OPENING_LETTERS);
}
