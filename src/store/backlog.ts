// The moments that wait to be mined.

import type { Moment, Outcome } from '../core/moment.js';
import { fromRow } from './findings.js';
import type { Store } from './store.js';

/** What the ledger says of the calls that held something. */
export interface Attempts {
  failures: number;
  /** If such a call failed because of its prompt: how many items that prompt had. */
  suspectAmong: number | null;
}

/** A moment with its task's outcome. */
export interface BacklogMoment extends Moment, Attempts {
  outcome: Outcome;
  added: number;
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

const IN_ORIGINS = '(@origins IS NULL OR m.origin IN (SELECT value FROM json_each(@origins)))';

/** Best first, and among equals the newest. Moments that made a call fail come last. */
export function waitingWork(store: Store, query: BacklogQuery): BacklogMoment[] {
  const order = 'ORDER BY a.suspect_among IS NOT NULL, m.priority DESC, m.time DESC, m.offset DESC';
  return select(store, `m.state IN ('new', 'ruled') AND m.kind != 'said' AND ${IN_ORIGINS}`, order, query);
}

export function waitingForRules(store: Store, query: BacklogQuery): BacklogMoment[] {
  return select(store, `m.state = 'new' AND ${IN_ORIGINS}`, '', query);
}

/** Returns a function that looks an item up. */
export function attemptsAt(store: Store): (id: string) => Attempts {
  const query = "SELECT moment AS id, failures, suspect_among AS suspectAmong FROM attempts WHERE state = 'new'";
  const rows = store.sql<Attempts & { id: string }>(query).all();
  const failed = new Map(rows.map(({ id, ...attempts }) => [id, attempts]));
  return (id) => failed.get(id) ?? { failures: 0, suspectAmong: null };
}

/** The ids with this prefix of the items that were paid for or set aside. */
export function settledItems(store: Store, prefix: string): string[] {
  const query = "SELECT moment FROM attempts WHERE moment > @prefix AND moment < @prefix || '~' AND state != 'new'";
  return store.column(query, { prefix });
}

export function markRuled(store: Store, moments: string[]): void {
  for (const id of moments) store.sql("UPDATE moments SET state = 'ruled' WHERE id = ? AND state = 'new'").run(id);
}

/** A turn waits until it has an answer, even if an earlier release has mined it. */
export function countMoments(store: Store): { state: 'new' | 'ruled' | 'aside'; origin: string; count: number }[] {
  const query = `SELECT state, origin, count(*) AS count FROM moments
      WHERE state IN ('new', 'ruled', 'aside') AND kind != 'said' GROUP BY 1, 2
    UNION ALL SELECT iif(state = 'mined', 'ruled', state), origin, count(*) FROM moments
      WHERE kind = 'said' AND state != 'counted' AND id NOT IN (SELECT id FROM sorted_turns WHERE NOT stale) GROUP BY 1, 2`;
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
  if (mined)
    store.db.exec("UPDATE sorted_turns SET stale = 1 WHERE id IN (SELECT id FROM moments WHERE state != 'counted')");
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
  const ids = store.column(query);
  store.db.exec('UPDATE tasks SET revised = 0 WHERE revised');
  return ids;
}

function select(store: Store, filter: string, order: string, query: BacklogQuery): BacklogMoment[] {
  const rows = store
    .sql(
      `SELECT m.*, t.outcome, coalesce(a.failures, 0) AS failures, a.suspect_among AS suspectAmong,
         iif(m.kind = 'sequence', (SELECT count(*) FROM sequence_runs WHERE moment = m.id), 1) AS sessions
       FROM moments m CROSS JOIN tasks t ON t.id = m.task LEFT JOIN attempts a ON a.moment = m.id
       WHERE ${filter} AND t.quiet_since <= @settledBy ${order} LIMIT @limit`,
    )
    .all({ ...query, origins: query.origins && JSON.stringify(query.origins) });
  return rows.map(fromRow<BacklogMoment>);
}
