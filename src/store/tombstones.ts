// forgotten.jsonl. Transcripts outlive a `forget`, so what a later read finds again is turned away before it is stored.

import { type Tombstone, validateTombstone } from '../../state/generated/tombstone.js';
import type { Checkpoint } from '../read/tail/reader.js';
import { type Erasure, erasureOfTombstones, type TombstoneTest } from './erase/erasure.js';
import { actionWithout, memoryWithout, momentWithout, taskWithout } from './erase/rows.js';
import type { Journal } from './journal.js';
import type { Store } from './store.js';

export const tombstoneJournal: Journal<Tombstone> = {
  name: 'forgotten.jsonl',
  isRecord: validateTombstone,
  without: (tombstone) => tombstone,
  clear: 'DELETE FROM tombstones; DELETE FROM forgotten_ids',
  index(store, { ids, ...test }) {
    store.sql('INSERT INTO tombstones VALUES (?)').run(JSON.stringify(test));
    store.sql('INSERT OR IGNORE INTO forgotten_ids SELECT value FROM json_each(?)').run(JSON.stringify(ids));
  },
};

export function listTombstones(store: Store): TombstoneTest[] {
  return store.records('SELECT record FROM tombstones');
}

/** All that was ever forgotten. To filter what is stored, ask inside that write, since a `forget` may come at any time. */
export function everForgotten(store: Store): Erasure {
  return erasureOfTombstones(listTombstones(store));
}

/** A fork's copy of a forgotten task or moment is in another session, and has the same id. */
export function isForgottenId(store: Store, id: string): boolean {
  return store.sql('SELECT 1 FROM forgotten_ids WHERE id = ?').get(id) !== undefined;
}

/** What may be stored of a read. The caller holds the write lock. */
export function withoutForgotten(store: Store, found: Checkpoint): Checkpoint {
  const tombstones = listTombstones(store);
  if (tombstones.length === 0) return found;
  const erasure = erasureOfTombstones(tombstones);
  const isNew = ({ id }: { id: string }): boolean => !isForgottenId(store, id);
  const visitors = new Set(found.tasks.filter((task) => erasure.coversVisit(task)).map(({ id }) => id));
  return {
    ...found,
    tasks: found.tasks.filter(isNew).flatMap((task) => taskWithout(task, erasure) ?? []),
    moments: found.moments.filter(isNew).flatMap((moment) => momentWithout(moment, erasure) ?? []),
    actions: found.actions.filter((action) => !visitors.has(action.task) && actionWithout(action, erasure)),
    workplaces: found.workplaces.filter((place) => !erasure.covers(place)),
    cursor: { ...found.cursor, memory: memoryWithout(found.cursor.memory, erasure) },
  };
}
