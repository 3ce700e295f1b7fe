import { dayOf } from './ledger.js';
import type { Store } from './store.js';

/** The name under which embedding requests stand in the ledger and in consent.json. */
export const EMBEDDINGS = 'embeddings';

export function readVector(store: Store, candidate: string, digest: string): Float32Array | undefined {
  const query = 'SELECT vector FROM embeddings WHERE candidate = ? AND digest = ?';
  const row = store.sql<{ vector: Buffer }>(query).get(candidate, digest);
  return row && fromBlob(row.vector);
}

/** Does nothing for a candidate that was forgotten while its vector was on its way. */
export function saveVector(store: Store, candidate: string, digest: string, vector: Float32Array): void {
  store
    .sql('REPLACE INTO embeddings (candidate, digest, vector) SELECT id, ?, ? FROM candidates WHERE id = ?')
    .run(digest, toBlob(vector), candidate);
}

export function countEmbeddingsToday(store: Store, now: number): number {
  const query = 'SELECT count(*) AS count FROM calls WHERE backend = ? AND time >= ? AND time < ?';
  return store.sql<{ count: number }>(query).get(EMBEDDINGS, ...dayOf(now))?.count ?? 0;
}

export function toBlob(vector: Float32Array): Buffer {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
}

/** It is copied, since a Buffer need not start on a multiple of four. */
export function fromBlob(blob: Buffer): Float32Array {
  return new Float32Array(Uint8Array.from(blob).buffer);
}
