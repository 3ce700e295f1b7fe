// observations.jsonl: what the report counts. Agents delete their transcripts, so the index alone would not do.
import { type Observation, validateObservation } from '../../state/generated/observation.js';
import { appendRecords, type Journal } from './journal.js';
import type { Store } from './store.js';

export const observationJournal: Journal<Observation> = {
  name: 'observations.jsonl',
  isRecord: validateObservation,
  clear: (store) => void store.db.exec('DELETE FROM observations; DELETE FROM tracking'),
  index: (store, record) =>
    void store.sql('REPLACE INTO observations (id, record) VALUES (?, ?)').run(record.id, JSON.stringify(record)),
};

export function listObservations(store: Store): Observation[] {
  return store.records('SELECT record FROM observations');
}

export function saveObservations(store: Store, observations: Observation[]): void {
  appendRecords(store, observationJournal, observations);
}
