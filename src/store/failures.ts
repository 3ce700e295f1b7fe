// The failed calls of all tasks.

import type { Failure, Place } from '../core/moment.js';
import { fromRow } from './findings.js';
import type { Store } from './store.js';

export interface StoredFailure extends Failure, Place {
  task: string;
  /** When its task last changed. */
  quietSince: number;
}

/** Oldest task first. */
export function* listFailures(store: Store): Generator<StoredFailure> {
  const query = `SELECT id AS task, agent, origin, session, project_id, project_path, visited, file, offset, failures,
    quiet_since AS quietSince FROM tasks WHERE failures != '[]' ORDER BY time, id`;
  for (const row of store.sql(query).iterate()) {
    const { failures, ...place } = fromRow<StoredFailure & { failures: Failure[] }>(row);
    // All are held at once, and objects made by a spread take more memory.
    for (const failure of failures) yield Object.assign(failure, place);
  }
}

/** Changes when the failures do, or where they may go. */
export function stampOfFailures(store: Store): string {
  const query = `SELECT count(*), total(length(failures)), total(length(origin)) FROM tasks INDEXED BY tasks_failed
    WHERE failures != '[]'`;
  return String(store.sql(query).raw().get());
}

/** The times of the first task and the last. */
export function spanOfTasks(store: Store, since = 0): (string | null)[] {
  const query = 'SELECT min(time), max(time) FROM tasks WHERE time >= ?';
  return store.sql(query).raw().get(new Date(since).toISOString()) as (string | null)[];
}
