// The user's turns as terms. Triggers add a row for each said moment, and take it away again.

import type { MomentLine, Step } from '../core/moment.js';
import { getMeta } from './meta.js';
import type { Store } from './store.js';

export interface StoredTurn {
  seq: number;
  /** The agent's name and the session's id. */
  session: string;
  /** From `packSentences`. */
  sentences: string;
  /** The names of the commands that followed, one a line. */
  actions: string;
  /** The sense of each sentence, between spaces, if it was embedded. */
  senses?: string | null;
}

interface UnreadTurn {
  seq: number;
  session: string;
  lines: MomentLine[];
  /** The steps of the task that this turn opened. Empty for words that were typed while a task ran. */
  steps: Step[];
}

export function hasUnreadTurns(store: Store): boolean {
  return store.sql('SELECT 1 FROM turns WHERE sentences IS NULL LIMIT 1').get() !== undefined;
}

export function unreadTurns(store: Store, limit: number): UnreadTurn[] {
  const query = `SELECT seq, u.session, lines, coalesce(steps, '[]') AS steps FROM turns u INDEXED BY turns_unread
    CROSS JOIN moments m ON m.id = u.moment LEFT JOIN tasks t ON t.id = u.moment WHERE sentences IS NULL LIMIT ?`;
  return store
    .sql<Omit<UnreadTurn, 'lines' | 'steps'> & Record<'lines' | 'steps', string>>(query)
    .all(limit)
    .map((row) => ({ ...row, lines: JSON.parse(row.lines), steps: JSON.parse(row.steps) }));
}

export function saveTurn(store: Store, { seq, sentences, actions }: StoredTurn): void {
  store.sql('UPDATE turns SET sentences = ?, actions = ? WHERE seq = ?').run(sentences, actions, seq);
  store.sql('DELETE FROM theme_turns WHERE turn = ?').run(seq);
}

/** All turns, grouped by session. */
export function listTurns(store: Store): StoredTurn[] {
  const query =
    "SELECT seq, session, sentences, actions, senses FROM turns WHERE sentences != '' ORDER BY session, seq";
  return store.sql<StoredTurn>(query).all();
}

/** The turns after this one, in the order in which they were read. Nothing may be written meanwhile. */
export function turnsAfter(store: Store, seq: number): Iterable<{ seq: number; moment: string; sentences: string }> {
  const query = "SELECT seq, moment, sentences FROM turns WHERE seq > ? AND sentences != ''";
  return store.sql<{ seq: number; moment: string; sentences: string }>(query).iterate(seq);
}

export function countTurns(store: Store): number {
  return store.sql<number>('SELECT count(*) FROM turns').pluck().get() ?? 0;
}

export function latestTurnTime(store: Store): number | null {
  const time = store.sql<string | null>("SELECT max(time) FROM moments WHERE kind = 'said'").pluck().get();
  return Date.parse(time ?? '') || null;
}

/** Whether turns have changed since the themes were last grouped. */
export function hasThemeWork(store: Store): boolean {
  return hasUnreadTurns(store) || getMeta(store, 'turns_grouped') === undefined;
}
