// The themes as they stand now. Every count of what the user repeats starts here.

import type { ThemeFact } from '../../../state/generated/theme.js';
import { digest } from '../../core/digest.js';
import { groupBy } from '../../core/group.js';
import { provenanceOf } from '../../core/material.js';
import { countSessions } from '../../core/session-key.js';
import { HISTORY_ORIGIN, type Theme, type Turn } from '../../core/theme.js';
import type { Store } from '../../store/store.js';
import { listThemeFacts } from '../../store/themes.js';
import { byTime, listTurns } from '../../store/turns.js';
import { groupByWords, MIN_SESSIONS, type WordGroup } from './by-words.js';
import { tieLessons } from './lessons.js';
import { type Row, Rows } from './rows.js';
import { tasksAfter, usualSteps } from './steps.js';
import { kindOf, wordingsOf } from './wordings.js';

const ID_CHARS = 8;
/** Enough of a group's latest turns to tell whether the agent always does the same. */
const ROUTINE_SAMPLE = 30;

/** Grouping is the slow part, and one command may load the themes several times. */
let lastGrouping: { key: string; groups: WordGroup[] } | undefined;

export interface Loading {
  /** Whether a model can be asked about it. */
  isRouted(turn: Turn): boolean;
  isHidden(turn: Turn): boolean;
  /** Leave out what only words would find, which is the slow part. */
  sortedOnly?: boolean;
}

export interface Themes {
  /** Those of most sessions first. */
  themes: Theme[];
  /** All that the user typed, oldest first. */
  turns: Turn[];
  /** Those of them that a model has yet to sort. */
  waiting: Turn[];
}

export function loadThemes(store: Store, { isRouted, isHidden, sortedOnly = false }: Loading): Themes {
  const turns = listTurns(store).filter((turn) => !isHidden(turn));
  const facts = listThemeFacts(store);
  const moved = new Map(facts.flatMap(({ moved }) => (moved ? [[moved.turn, moved.themes] as const] : [])));
  const waits = (turn: Turn): boolean => turn.themes === null && turn.isOpen && !moved.has(turn.id) && isRouted(turn);
  const free = turns.filter(({ id }) => !moved.has(id));

  const rows = new Rows();
  for (const turn of free) for (const id of turn.themes ?? []) rows.at(id).members.set(turn, turn.words);
  // A turn that the user has moved still helps to make its group, or the rest of the group might vanish with it.
  if (!sortedOnly) addWordGroups(store, rows, turns, waits);
  for (const { members } of moved.size > 0 ? rows.all : [])
    for (const turn of members.keys()) if (moved.has(turn.id)) members.delete(turn);
  rows.claim(facts);
  for (const turn of turns) for (const id of moved.get(turn.id) ?? []) rows.at(id).members.set(turn, turn.words);
  for (const { id, joined } of facts) if (joined) rows.merge(rows.at(joined), rows.at(id));
  const unsorted = sortedOnly ? [] : free.filter((turn) => turn.themes === null && !waits(turn));
  tieLessons(store, rows, { facts, turns: free, unsorted, moved: new Set(moved.keys()) });

  const factsOf = groupBy(facts, ({ id }) => rows.find(id));
  const themes = rows.all
    .filter(({ members, lessons }) => members.size + lessons.length > 0)
    .map((row) => describe(row, factsOf.get(row) ?? [], waits));
  themes.sort((a, b) => b.sessions - a.sessions || b.turns.length - a.turns.length);
  return { themes, turns, waiting: turns.filter(waits) };
}

export function newThemeId(...parts: string[]): string {
  return digest('theme', ...parts).slice(0, ID_CHARS);
}

/** The turns in the model's themes take part, so that a request which it has found gets no second row. */
function addWordGroups(store: Store, rows: Rows, turns: Turn[], waits: (turn: Turn) => boolean): void {
  if (turns.every(({ themes }) => themes !== null)) return;
  const hasRoutine = (some: { id: string }[]): boolean =>
    usualSteps(tasksAfter(store, some.slice(-ROUTINE_SAMPLE))).length > 0;
  const themed = turns.filter(({ themes }) => themes?.length !== 0);
  const byId = new Map(themed.map((turn) => [turn.id, turn]));
  const key = digest(themed.map(({ id, words }) => id + words).join('\n'));
  if (lastGrouping?.key !== key) lastGrouping = { key, groups: groupByWords(themed, hasRoutine) };
  for (const { label, members: found, isContested } of lastGrouping.groups) {
    const members = new Map([...found].map(([id, quote]) => [byId.get(id) as Turn, quote]));
    const isFound = [...members.keys()].some(({ themes }) => themes !== null);
    for (const turn of members.keys())
      if (turn.themes !== null || (isFound && (waits(turn) || turn.origin === HISTORY_ORIGIN))) members.delete(turn);
    const [first] = [...members.keys()].sort(byTime);
    if (first && countSessions([...members.keys()]) >= MIN_SESSIONS)
      Object.assign(rows.at(newThemeId(first.id, label)), { members, sentence: label, isContested });
  }
}

function describe(row: Row, facts: ThemeFact[], waits: (turn: Turn) => boolean): Theme {
  const { ids, members, sentence, lessons, isContested = false } = row;
  const [id = ''] = ids;
  const turns = [...members].map(([turn, quote]) => ({ ...turn, quote, waits: waits(turn) })).sort(byTime);
  const isSorted = turns.some(({ themes }) => themes?.some((each) => ids.includes(each)));
  // The user's word wins over the model's, and a row's own id over those that were joined to it.
  const rank = (fact: ThemeFact): number => (fact.decision ? ids.length : 0) - ids.indexOf(fact.id);
  const ranked = facts.toSorted((a, b) => rank(a) - rank(b));
  const latest = (field: keyof ThemeFact): ThemeFact | undefined => ranked.findLast((fact) => field in fact);
  const [labelled, dismissal] = [latest('label'), facts.findLast((fact) => fact.id === id && 'dismissed' in fact)];
  const label = labelled?.label ?? sentence ?? wordingsOf(turns)[0]?.text ?? lessons[0]?.title ?? '';
  return {
    id,
    ids,
    label,
    labelFrom: labelled?.from?.map(provenanceOf) ?? [],
    name: labelled?.name,
    kind: latest('kind')?.kind ?? (lessons[0]?.form === 'command' ? 'request' : kindOf(sentence ?? label)),
    sortedBy: isSorted ? 'model' : 'words',
    // A model dismisses only a group of words, as noise. That says nothing of a theme into which it sorts them.
    dismissed: dismissal?.dismissed === true && (dismissal.decision !== undefined || !isSorted),
    isContested,
    written: latest('written')?.written,
    turns,
    sessions: countSessions(turns),
    lessons,
    isAnchored: facts.some((fact) => fact.id === id && fact.turns),
  };
}
