import type { Proposed } from '../core/candidate.js';
import { fromRecord } from '../core/candidate.js';
import type { Store } from './store.js';

/** No mined name holds a colon, so no draft can have the key of a proposal. */
export const PROPOSAL_KEY = 'proposal:';

interface Notes {
  /** For one wording of a lesson: the last turn that was searched for it, and the moments that say it. */
  [key: `said:${string}`]: { stamp: string; upTo: number; moments: string[] };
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
