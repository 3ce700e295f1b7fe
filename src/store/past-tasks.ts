import type { Task } from '../model/moment.js';
import type { Store } from './store.js';

export interface PastTask
  extends Pick<Task, 'agent' | 'session' | 'file' | 'request' | 'steps' | 'outcome' | 'reason'> {
  project_id: string;
  project_path: string;
}

/** The tasks that were read last, of these origins or, with null, of any. */
export function latestTasks(store: Store, origins: string[] | null, limit: number): PastTask[] {
  const query = `SELECT agent, session, file, request, steps, outcome, reason, project_id, project_path FROM tasks
    WHERE request != '' AND (@origins IS NULL OR origin IN (SELECT value FROM json_each(@origins)))
    ORDER BY rowid DESC LIMIT @limit`;
  return store
    .sql<Omit<PastTask, 'steps'> & { steps: string }>(query)
    .all({ origins: origins && JSON.stringify(origins), limit })
    .map((row) => ({ ...row, steps: JSON.parse(row.steps) }));
}
