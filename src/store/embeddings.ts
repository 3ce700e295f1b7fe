import { dayOf } from './ledger.js';
import type { Store } from './store.js';

/** The name under which embedding requests stand in the ledger and in consent.json. */
export const EMBEDDINGS = 'embeddings';

export function readVector(store: Store, candidate: string, digest: string): Float32Array | undefined {
  const blob = store.value<Buffer>(
    'SELECT vector FROM embeddings WHERE candidate = ? AND digest = ?',
    candidate,
    digest,
  );
  // It is copied, since a Buffer need not start on a multiple of four.
  return blob && new Float32Array(Uint8Array.from(blob).buffer);
}

/** Does nothing for a candidate that was forgotten while its vector was on its way. */
export function saveVector(store: Store, candidate: string, digest: string, vector: Float32Array): void {
  store
    .sql('REPLACE INTO embeddings (candidate, digest, vector) SELECT id, ?, ? FROM candidates WHERE id = ?')
    .run(digest, Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength), candidate);
}

export function countEmbeddingsToday(store: Store, now: number): number {
  const query = 'SELECT count(*) FROM calls WHERE backend = ? AND time >= ? AND time < ?';
  return store.value<number>(query, EMBEDDINGS, ...dayOf(now)) ?? 0;
}
