// What the embeddings endpoint has said of the user's turns.

import type { Sense } from '../text/vectors.js';
import { fromBlob, toBlob } from './embeddings.js';
import { getMeta, setMeta } from './meta.js';
import type { Store } from './store.js';

/** Vectors of two models cannot be compared, so another model starts afresh. */
export function useSenseModel(store: Store, model: string): void {
  if (getMeta(store, 'sense_model') === model) return;
  store.db.exec('DELETE FROM senses; UPDATE turns SET senses = NULL');
  setMeta(store, 'sense_model', model);
}

/** The ids of their moments, newest first. */
export function turnsWithoutSenses(store: Store): string[] {
  return store
    .sql<string>("SELECT moment FROM turns WHERE senses IS NULL AND sentences != '' ORDER BY seq DESC")
    .pluck()
    .all();
}

/** The most used first, and then the newest. */
export function listSenses(store: Store, limit: number): Sense[] {
  return store
    .sql<{ id: string; vector: Buffer }>('SELECT id, vector FROM senses ORDER BY uses DESC, turn DESC LIMIT ?')
    .all(limit)
    .map(({ id, vector }) => ({ id, vector: fromBlob(vector) }));
}

/** One for each of the turn's sentences, or null for a sentence that was not embedded. */
export function saveSenses(store: Store, moment: string, senses: (Sense | null)[]): void {
  const insert = `INSERT INTO senses (id, turn, vector) SELECT ?, seq, ? FROM turns WHERE moment = ?
    ON CONFLICT DO UPDATE SET uses = uses + 1`;
  for (const sense of senses) if (sense) store.sql(insert).run(sense.id, toBlob(sense.vector), moment);
  store.sql('UPDATE turns SET senses = ? WHERE moment = ?').run(senses.map((sense) => sense?.id).join(' '), moment);
  store.sql("DELETE FROM meta WHERE key = 'turns_grouped'").run();
}
