import type { Place, Task } from '../core/moment.js';
import type { PlaceColumns } from './place-row.js';
import { withPlace } from './place-row.js';
import type { Store } from './store.js';

export type PastTask = Place & Pick<Task, 'request' | 'steps' | 'outcome' | 'reason'>;

/** The tasks that were read last. */
export function latestTasks(store: Store, limit: number): PastTask[] {
  const query = `SELECT agent, origin, session, file, offset, time, request, steps, outcome, reason, project_id, project_path, visited
    FROM tasks WHERE request != '' ORDER BY rowid DESC LIMIT ?`;
  const rows = store
    .sql<Omit<PastTask, 'project' | 'visited' | 'steps'> & PlaceColumns & { steps: string }>(query)
    .all(limit);
  return rows.map((row) => ({ ...withPlace(row), steps: JSON.parse(row.steps) }));
}
