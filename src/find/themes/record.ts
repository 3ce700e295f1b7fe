// Writes down what has to outlast a grouping: the answer for each turn, the ids of rows, and the keys for recall.

import type { ThemeFact } from '../../../state/generated/theme.js';
import type { SortedTurn } from '../../../state/generated/turn.js';
import { firstOfEach, groupBy } from '../../core/group.js';
import { quoteAt } from '../../core/material.js';
import { sessionKey } from '../../core/session-key.js';
import type { Theme, Turn } from '../../core/theme.js';
import type { Store } from '../../store/store.js';
import { replaceRecallKeys } from '../../store/themes.js';
import { hasSortedTurns, listTurns, saveSortedTurns } from '../../store/turns.js';
import { sentencesOf } from '../../text/clauses.js';
import { cuesOf } from '../../text/meaning.js';
import { loadThemes } from './load.js';
import { wordingKey, wordingsOf } from './wordings.js';

/** Enough of a row's latest turns to find it again. */
const ANCHOR_TURNS = 200;
/** A longer turn is mostly about something else, and would bring the lesson for that. */
const RECALL = { wordings: 24, chars: 160 };

/** A cue marks a theme if it stood in this many of its sessions, and this share of its uses in the latest turns were there. */
const CUE = { sessions: 3, share: 0.75, turns: 3000 };

/** The quote is kept only where it is evidence. It is the user's own words, so the folders that the task visited do not count. */
export function recordOfAnswer(turn: Turn, themes: string[] | null): SortedTurn {
  const said = quoteAt({ ...turn, visited: [] }, turn.words);
  return { v: 1, id: turn.id, themes, ...(themes?.length && { said }) };
}

/** Gives each new turn the answer that its very words have had, at no cost. */
export function shareAnswers(store: Store): void {
  if (!hasSortedTurns(store)) return;
  const turns = listTurns(store);
  const answered = turns.filter(({ themes, isOpen }) => themes !== null && !isOpen);
  const answers = new Map(answered.map((turn) => [wordingKey(turn), turn.themes]));
  const shared = turns.flatMap((turn) => {
    const themes = turn.isOpen && answers.get(wordingKey(turn));
    return themes ? recordOfAnswer(turn, themes) : [];
  });
  saveSortedTurns(store, shared);
}

/** What it takes for a row's id to outlast its grouping. A lesson's id needs nothing, and must not pass to another row. */
export function anchorOf({ id, turns, isAnchored, lessons }: Theme): Omit<ThemeFact, 'v'>[] {
  return isAnchored || lessons.some((lesson) => lesson.id === id)
    ? []
    : [{ id, turns: turns.slice(-ANCHOR_TURNS).map((turn) => turn.id) }];
}

/** For a label or the like, which was drawn from these turns. */
export function sourcesOf(turns: Turn[]): NonNullable<ThemeFact['from']> {
  const apart = firstOfEach(turns, (turn) =>
    JSON.stringify([sessionKey(turn), turn.origin, turn.project, turn.visited]),
  );
  return apart.map((turn) => quoteAt(turn, ''));
}

/** Call it when turns were sorted or moved, or a lesson has changed. */
export function keyLessonsForRecall(store: Store): void {
  if (!hasSortedTurns(store)) return;
  const { themes, turns } = loadThemes(store, { isRouted: () => false, isHidden: () => false, sortedOnly: true });
  const taught = themes.filter(({ lessons, sortedBy }) => lessons.length > 0 && sortedBy === 'model');
  const latest = taught.length > 0 ? turns.filter((turn) => turn.themes !== null).slice(-CUE.turns) : [];
  const uses = latest.flatMap((turn) =>
    [...new Set(sentencesOf(turn.words).flatMap(cuesOf))].map((cue) => ({ cue, turn })),
  );
  const common = [...groupBy(uses, ({ cue }) => cue)].filter(([, { length }]) => length >= CUE.sessions);
  const entries = taught.flatMap(({ lessons, turns: said }) => {
    const own = new Set(said.map(({ id }) => id));
    const cues = common.flatMap(([cue, all]) => {
      const within = all.flatMap(({ turn }) => (own.has(turn.id) ? sessionKey(turn) : []));
      return new Set(within).size >= CUE.sessions && within.length >= CUE.share * (all.length + 1) ? cue : [];
    });
    const short = wordingsOf(said.filter(({ quote }) => quote.length <= RECALL.chars));
    const wordings = short.slice(0, RECALL.wordings).map(({ text }) => text);
    return lessons.map(({ id }) => ({ id, wordings, cues }));
  });
  replaceRecallKeys(store, entries);
}
