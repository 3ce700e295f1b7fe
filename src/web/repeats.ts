// The calls behind the Repeats screen.

import type { PageRequest } from '../../state/generated/request.js';
import { SkillmineError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import type { Repeat } from '../lessons/report/repeats.js';
import { listRepeats } from '../lessons/report/repeats.js';
import { lessonIdOf } from '../lessons/review/outside.js';
import { holdsWords } from '../lessons/review/search.js';
import { dismissTheme, joinThemes, keepTheme, moveTurn, renameTheme, restoreTheme } from '../lessons/review/themes.js';
import { refillAfter } from '../run/pass/queue.js';
import { readHistory } from '../run/pass/read/history.js';
import { getCandidate } from '../store/candidates.js';
import { getLesson } from '../store/lessons.js';
import type { Store } from '../store/store.js';
import { latestTurnTime, stampOfThemes } from '../store/turns.js';
import { type Done, record } from './deciding.js';
import { firstOf, type Rows, readWrittenLine, type Standing, standingOf } from './reading.js';
import { readVersion } from './version.js';

/** How long the cached list is used. The user's instructions can change without any write to the store. */
const FRESH_MS = 10_000;

/** The candidate or lesson that covers a repeat. */
interface Cover {
  id: string;
  title: string;
  standing: Standing;
  installed: string | undefined;
}

export interface RepeatRow
  extends Pick<Repeat, 'id' | 'label' | 'sessions' | 'turns' | 'trend' | 'sorted_by' | 'dismissed' | 'written'> {
  cover: Cover | undefined;
}

export interface RepeatDetail extends Repeat {
  cover: Cover | undefined;
  /** When the last turn of the whole history was typed. */
  until: number;
  written_line: string;
}

let last: { stamp: string; time: number; isAll: boolean; repeats: Repeat[] } | undefined;

/** The first twenty. A search, or a look at the dismissed, takes in all. */
export function listRepeatRows(store: Store, workspace: Workspace, request: PageRequest): Rows<RepeatRow> {
  const { query = '', repeats: show = 'top', id: selected } = request;
  const found = currentRepeats(store, workspace, show !== 'top' || query.trim() !== '').filter(
    ({ label, projects, evidence, steps, dismissed }) =>
      dismissed === (show === 'dismissed') &&
      holdsWords(query, [label, ...projects, ...steps, ...evidence.map(({ quote }) => quote)]),
  );
  const rows = firstOf(found, selected).map((repeat) => {
    const { id, label, sessions, turns, trend, sorted_by, dismissed, written } = repeat;
    return { id, label, sessions, turns, trend, sorted_by, dismissed, written, cover: coverOf(store, repeat) };
  });
  return { rows, more: rows.length < found.length };
}

export function readRepeat(store: Store, workspace: Workspace, { id = '' }: PageRequest): RepeatDetail {
  const listed = last?.stamp === stampOf(store, workspace) ? last.repeats : [];
  const repeat = listed.find((each) => each.id === id) ?? listRepeats(store, workspace, { id })[0];
  if (!repeat) throw new SkillmineError('This is no longer among your repeats.');
  const until = latestTurnTime(store) ?? workspace.host.now();
  return { ...repeat, cover: coverOf(store, repeat), until, written_line: readWrittenLine(workspace, repeat.written) };
}

export function keepRepeat(store: Store, workspace: Workspace, { id = '' }: PageRequest): Done {
  return record(store, id, () => keepTheme(store, workspace, id));
}

export function dismissRepeat(store: Store, workspace: Workspace, { id = '' }: PageRequest): Promise<Done> {
  return refillAfter(
    store,
    workspace,
    record(store, id, () => dismissTheme(store, workspace, id)),
  );
}

export function restoreRepeat(store: Store, workspace: Workspace, { id = '' }: PageRequest): Done {
  return record(store, id, () => restoreTheme(store, workspace, id));
}

export function renameRepeat(store: Store, workspace: Workspace, { id = '', label = '' }: PageRequest): Done {
  return record(store, id, () => renameTheme(store, workspace, id, label));
}

/** The repeat `to` becomes part of this one. */
export function joinRepeats(store: Store, workspace: Workspace, { id = '', to = '' }: PageRequest): Done {
  return record(store, id, () => joinThemes(store, workspace, id, to));
}

export function moveRepeatTurn(store: Store, workspace: Workspace, { id = '', turn = '', to }: PageRequest): Done {
  return record(store, id, () => moveTurn(store, workspace, turn, { from: id, to: to || null }));
}

/** Reads what is new, with no model. Returns a sentence on what came of it. */
export async function readSessions(_: Store, workspace: Workspace): Promise<string> {
  const read = await readHistory(workspace, {});
  if (!read) return 'A pass is reading your sessions right now.';
  if (read.files === 0) return 'No agent’s sessions were found. "skillmine doctor" says where it looked.';
  return [
    `${read.changed} of ${read.files} sessions had something new. Nothing was sent anywhere.`,
    ...read.problems,
  ].join(' ');
}

/** The list is slow to make, so it is kept while a person steps through it or types a search. */
function currentRepeats(store: Store, workspace: Workspace, isAll: boolean): Repeat[] {
  const [stamp, time] = [stampOf(store, workspace), workspace.host.now()];
  if (last?.stamp !== stamp || last.isAll !== isAll || time - last.time > FRESH_MS)
    last = { stamp, time, isAll, repeats: listRepeats(store, workspace, { all: isAll }) };
  return last.repeats;
}

function stampOf(store: Store, workspace: Workspace): string {
  return JSON.stringify([workspace.paths.state, readVersion(workspace), stampOfThemes(store), workspace.config]);
}

function coverOf(store: Store, { lesson }: Repeat): Cover | undefined {
  const candidate = getCandidate(store, lesson ?? '');
  if (!candidate) return undefined;
  const standing = standingOf(store, candidate);
  const made = candidate.status === 'installed' ? getLesson(store, lessonIdOf(candidate)) : undefined;
  return { id: made?.id ?? candidate.id, title: candidate.title, standing, installed: made?.installed };
}
