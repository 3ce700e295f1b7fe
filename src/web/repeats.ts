// The calls behind the Repeats and Mistakes screens.

import type { Written } from '../agents/instructions/written.js';
import { SkillmineError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import type { ListedMistake } from '../lessons/report/mistakes.js';
import type { Repeat } from '../lessons/report/repeats.js';
import { lessonIdOf } from '../lessons/review/outside.js';
import { joinThemes, LISTS, type ListName, moveTurn, renameTheme } from '../lessons/review/repeats.js';
import { holdsWords } from '../lessons/review/search.js';
import { readHistory } from '../run/pass/read/history.js';
import { getCandidate } from '../store/candidates.js';
import { stampOfFailures } from '../store/failures.js';
import { getLesson } from '../store/lessons.js';
import type { Store } from '../store/store.js';
import { latestTurnTime, stampOfThemes } from '../store/turns.js';
import { type Asked, recording } from './deciding.js';
import { firstRows, type Rows, readVersion, readWrittenLine, type Standing, standingOf } from './reading.js';

/** How long the cached list is used. The user's instructions can change without any write to the store. */
const FRESH_MS = 10_000;

/** The candidate or lesson that covers a repeat. */
interface Cover {
  id: string;
  title: string;
  standing: Standing;
  installed: string | undefined;
}

type Entry = Repeat | ListedMistake;

export interface RepeatRow extends Pick<Repeat, 'id' | 'label' | 'sessions' | 'trend' | 'dismissed'> {
  times: number;
  /** The line of the user's instructions that says a repeat, or causes a mistake. */
  written: Written | null;
  sorted_by?: Repeat['sorted_by'];
  cover: Cover | undefined;
}

export type Detail<Of = Entry> = Of & {
  cover: Cover | undefined;
  /** When the last turn of the whole history was typed. */
  until: number;
  written_line: string;
};

let last: { stamp: string; time: number; isAll: boolean; entries: Entry[] } | undefined;

/** The first twenty. A search, or a look at the dismissed, takes in all. */
export function listRepeatRows(store: Store, workspace: Workspace, request: Asked): Rows<RepeatRow> {
  const { query, repeats: show = 'top', id: selected, list } = request;
  const textsOf = (entry: Entry): string[] =>
    'error' in entry ? [entry.fix ?? ''] : [...entry.steps, ...entry.evidence.map(({ quote }) => quote)];
  const found = currentEntries(store, workspace, list, show !== 'top' || query.trim() !== '').filter(
    (each) =>
      each.dismissed === (show === 'dismissed') && holdsWords(query, [each.label, ...each.projects, ...textsOf(each)]),
  );
  return firstRows(found, selected, (entry) => {
    const { id, label, sessions, trend, dismissed, evidence } = entry;
    const row = { id, label, sessions, trend, dismissed, times: evidence.length, written: lineOf(entry) };
    return { ...row, ...('sorted_by' in entry && { sorted_by: entry.sorted_by }), cover: coverOf(store, entry) };
  });
}

export function readRepeat(store: Store, workspace: Workspace, { id, list }: Asked): Detail {
  const listed = last?.stamp === stampOf(store, workspace, list) ? last.entries : [];
  const entry = listed.find((each) => each.id === id) ?? LISTS[list].list(store, workspace, { id })[0];
  if (!entry) throw new SkillmineError(`This is no longer among your ${list}.`);
  const until = Math.max(latestTurnTime(store) ?? workspace.host.now(), Date.parse(entry.last ?? '') || 0);
  return { ...entry, cover: coverOf(store, entry), until, written_line: readWrittenLine(workspace, lineOf(entry)) };
}

export const keep = recording((store, workspace, { list, id }) => LISTS[list].keep(store, workspace, id));
export const dismiss = recording((store, workspace, { list, id }) => LISTS[list].dismiss(store, workspace, id));
export const restore = recording((store, workspace, { list, id }) => LISTS[list].restore(store, workspace, id));
export const rename = recording((store, workspace, { id, label = '' }) => renameTheme(store, workspace, id, label));
export const join = recording((store, workspace, { id, to = '' }) => joinThemes(store, workspace, id, to));
export const move = recording((store, workspace, { id, turn = '', to }) =>
  moveTurn(store, workspace, turn, { from: id, to: to || null }),
);

/** Reads what is new, with no model. Returns a sentence on what came of it. */
export async function readSessions(_: Store, workspace: Workspace): Promise<string> {
  const read = await readHistory(workspace, {});
  if (!read) return 'A pass is reading your sessions right now.';
  if (read.files === 0) return 'No agent’s sessions were found. "skillmine doctor" says where it looked.';
  const summary = `${read.changed} of ${read.files} sessions had something new. Nothing was sent anywhere.`;
  return [summary, ...read.problems].join(' ');
}

/** The list is slow to make, so it is kept while a person steps through it or types a search. */
function currentEntries(store: Store, workspace: Workspace, list: ListName, isAll: boolean): Entry[] {
  const [stamp, time] = [stampOf(store, workspace, list), workspace.host.now()];
  if (last?.stamp !== stamp || last.isAll !== isAll || time - last.time > FRESH_MS)
    last = { stamp, time, isAll, entries: LISTS[list].list(store, workspace, { all: isAll }) };
  return last.entries;
}

function stampOf(store: Store, workspace: Workspace, list: string): string {
  const found = [stampOfThemes(store), stampOfFailures(store)];
  return JSON.stringify([workspace.paths.state, list, readVersion(workspace), found, workspace.config]);
}

function lineOf(entry: Entry): Written | null {
  return 'error' in entry ? entry.caused_by : entry.written;
}

function coverOf(store: Store, { lesson }: Entry): Cover | undefined {
  const candidate = getCandidate(store, lesson ?? '');
  if (!candidate) return undefined;
  const standing = standingOf(store, candidate);
  const made = candidate.status === 'installed' ? getLesson(store, lessonIdOf(candidate)) : undefined;
  return { id: made?.id ?? candidate.id, title: candidate.title, standing, installed: made?.installed };
}
