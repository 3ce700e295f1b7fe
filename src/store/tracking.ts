import type { Proposed } from '../core/candidate.js';
import { fromRecord } from '../core/candidate.js';
import type { Store } from './store.js';

/** No mined name holds a colon, so no draft can have the key of a proposal. */
export const PROPOSAL_KEY = 'proposal:';

interface Notes {
  /** For one wording of a lesson: the last turn that was searched for it, and the moments that say it. */
  [key: `said:${string}`]: { stamp: string; upTo: number; moments: string[] };
  /** The state of things when upkeep last ran, and the files that its pending proposals are bound to. */
  upkeep: { stamp: string; time: number; watched: string[]; isCrowded?: boolean };
  /** For one state of the lessons: the ids of each pair that overlaps, and by how much. */
  overlaps: { stamp: string; pairs: [string, string, number][] };
}

export function getNote<Key extends keyof Notes>(store: Store, key: Key): Notes[Key] | undefined {
  const value = store.sql<string>('SELECT value FROM tracking WHERE key = ?').pluck().get(key);
  return value === undefined ? undefined : JSON.parse(value);
}

export function setNote<Key extends keyof Notes>(store: Store, key: Key, value: Notes[Key]): void {
  store.sql('REPLACE INTO tracking (key, value) VALUES (?, ?)').run(key, JSON.stringify(value));
}

export function listProposals(store: Store): Proposed[] {
  const query = "SELECT record FROM candidates INDEXED BY candidates_proposals WHERE key GLOB 'proposal:*'";
  return store
    .sql<string>(query)
    .pluck()
    .all()
    .map((record) => fromRecord(JSON.parse(record)))
    .filter((each) => each.kind === 'proposal');
}

export function hasLessons(store: Store): boolean {
  return store.sql('SELECT 1 FROM lessons LIMIT 1').get() !== undefined;
}

export function stampOfLessons(store: Store): string {
  return store.sql<string>("SELECT stamp FROM journals WHERE name = 'lessons.jsonl'").pluck().get() ?? '';
}

/** Changes when any journal grows or a task is read. */
export function stampOfStore(store: Store): string {
  const query = "SELECT concat((SELECT group_concat(stamp) FROM journals), ';', (SELECT max(rowid) FROM tasks))";
  return store.sql<string>(query).pluck().get() ?? '';
}
