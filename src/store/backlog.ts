// The moments that wait to be mined.

import type { Moment, Outcome } from '../core/moment.js';
import type { PlaceColumns } from './place-row.js';
import { withPlace } from './place-row.js';
import type { Store } from './store.js';

/** A moment with its task's outcome and what the ledger says of it. */
export interface BacklogMoment extends Moment {
  state: 'new' | 'ruled' | 'mined';
  outcome: Outcome;
  reason: string;
  added: number;
  failures: number;
  /** If a prompt that held it caused a call to fail: how many moments that prompt had. */
  suspectAmong: number | null;
  /** For a sequence: the sessions that are cited for it. */
  sessions: number;
}

interface BacklogQuery {
  /** Null for every origin. */
  origins: string[] | null;
  /** A session's last task counts as finished if it has been quiet since this time. */
  settledBy: number;
  limit: number;
}

export interface TaskFacts {
  id: string;
  measured: number;
  reason: string;
  toolCalls: number;
  toolErrors: number;
}

type Row = Omit<BacklogMoment, 'project' | 'visited' | 'lines'> & PlaceColumns & { lines: string };

const IN_ORIGINS = '(@origins IS NULL OR m.origin IN (SELECT value FROM json_each(@origins)))';

/** Best first, and among equals the newest. Moments that made a call fail come last. */
export function waitingForModel(store: Store, query: BacklogQuery, kinds: 'said' | 'work'): BacklogMoment[] {
  const filter = `m.state IN ('new', 'ruled') AND m.kind ${kinds === 'said' ? '=' : '!='} 'said' AND ${IN_ORIGINS}`;
  return select(
    store,
    filter,
    'ORDER BY a.suspect_among IS NOT NULL, m.priority DESC, m.time DESC, m.offset DESC',
    query,
  );
}

export function waitingForRules(store: Store, query: BacklogQuery): BacklogMoment[] {
  return select(store, `m.state = 'new' AND ${IN_ORIGINS}`, '', query);
}

/** These moments, mined or not, except those that have made a call fail. */
export function settledMoments(store: Store, ids: string[], settledBy: number): BacklogMoment[] {
  const filter = "m.id IN (SELECT value FROM json_each(@ids)) AND m.state != 'aside' AND a.suspect_among IS NULL";
  return select(store, filter, '', { ids: JSON.stringify(ids), origins: null, settledBy, limit: ids.length });
}

/** The id of the next thing that the user said in that session, if there is one. */
export function nextTurnAfter(store: Store, id: string): string[] {
  const query = `SELECT n.id FROM moments m CROSS JOIN moments n USING (agent, session, file)
    WHERE m.id = ? AND n.kind = 'said' AND n.offset > m.offset ORDER BY n.offset LIMIT 1`;
  return store.sql<string>(query).pluck().all(id);
}

export function hasWaitingTurn(store: Store, theme: string, origins: string[] | null): boolean {
  const query = `SELECT 1 FROM theme_turns CROSS JOIN turns ON seq = turn CROSS JOIN moments m ON m.id = moment
    WHERE theme = @theme AND m.state IN ('new', 'ruled') AND ${IN_ORIGINS}`;
  return store.sql(query).get({ theme, origins: origins && JSON.stringify(origins) }) !== undefined;
}

/** Whether a call with this moment was answered, or failed because of its prompt. */
export function wasTried(store: Store, id: string): boolean {
  return (
    store.sql("SELECT 1 FROM attempts WHERE moment = ? AND (state != 'new' OR suspect_among)").get(id) !== undefined
  );
}

export function markRuled(store: Store, moments: string[]): void {
  for (const id of moments) store.sql("UPDATE moments SET state = 'ruled' WHERE id = ? AND state = 'new'").run(id);
}

export function countMoments(store: Store): { state: 'new' | 'ruled' | 'aside'; origin: string; count: number }[] {
  const query =
    "SELECT state, origin, count(*) AS count FROM moments WHERE state IN ('new', 'ruled', 'aside') GROUP BY 1, 2";
  return store.sql<ReturnType<typeof countMoments>[number]>(query).all();
}

export function firstSetAside(store: Store): { file: string; offset: number } | undefined {
  return store.sql<{ file: string; offset: number }>("SELECT file, offset FROM moments WHERE state = 'aside'").get();
}

/** Gives set-aside moments another try, and with `mined`, puts back everything else too. */
export function reopenMoments(store: Store, { mined }: { mined: boolean }): void {
  const states = mined ? "'aside', 'mined', 'ruled'" : "'aside'";
  store.db.exec(
    `DELETE FROM attempts WHERE state IN (${states}); UPDATE moments SET state = 'new' WHERE state IN (${states})`,
  );
}

/** The distinct tasks behind these moments, as far as the index still has them. */
export function tasksBehind(store: Store, moments: string[]): TaskFacts[] {
  const query = `SELECT id, measured, reason, tool_calls AS toolCalls, tool_errors AS toolErrors FROM tasks
    WHERE id IN (SELECT task FROM moments WHERE id IN (SELECT value FROM json_each(@moments))
      UNION SELECT task FROM sequence_runs WHERE id IN (SELECT value FROM json_each(@moments)))`;
  return store.sql<TaskFacts>(query).all({ moments: JSON.stringify(moments) });
}

export function hasRevisedTasks(store: Store): boolean {
  return store.sql('SELECT 1 FROM tasks WHERE revised LIMIT 1').get() !== undefined;
}

/** The ids of candidates that cite a task whose outcome has changed since the last call. */
export function takeRevisedCandidates(store: Store): string[] {
  const query = `SELECT DISTINCT candidate FROM citations c CROSS JOIN moments m ON m.id = c.moment
    CROSS JOIN tasks t ON t.id = m.task WHERE t.revised
    UNION SELECT candidate FROM sequence_runs s CROSS JOIN tasks t ON t.id = s.task
    CROSS JOIN citations c ON c.moment = s.id WHERE t.revised`;
  const ids = store.sql<string>(query).pluck().all();
  store.db.exec('UPDATE tasks SET revised = 0 WHERE revised');
  return ids;
}

function select(store: Store, filter: string, order: string, query: BacklogQuery & { ids?: string }): BacklogMoment[] {
  const rows = store
    .sql<Row>(
      `SELECT m.*, t.outcome, t.reason, coalesce(a.failures, 0) AS failures, a.suspect_among AS suspectAmong,
         iif(m.kind = 'sequence', (SELECT count(*) FROM sequence_runs WHERE moment = m.id), 1) AS sessions
       FROM moments m CROSS JOIN tasks t ON t.id = m.task LEFT JOIN attempts a ON a.moment = m.id
       WHERE ${filter} AND t.quiet_since <= @settledBy ${order} LIMIT @limit`,
    )
    .all({ ...query, origins: query.origins && JSON.stringify(query.origins) });
  return rows.map((row) => ({ ...withPlace(row), lines: JSON.parse(row.lines) }));
}
