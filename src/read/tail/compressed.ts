import { Decompress } from 'fzstd';
import { readChunks } from '../../core/system/bytes.js';

/** Small, since each piece is expanded whole, and zstd can expand a piece thirty thousand times. */
const COMPRESSED_CHUNK_BYTES = 2048;

export function isCompressed(path: string): boolean {
  return path.endsWith('.zst');
}

/** A transcript's bytes, expanded if need be. A compressed one is always read from its start. */
export function chunksOf(path: string, start: number, end: number): Iterable<Buffer> {
  return isCompressed(path) ? expandChunks(path, end) : readChunks(path, start, end);
}

function* expandChunks(path: string, end: number): Generator<Buffer> {
  const expanded: Buffer[] = [];
  const stream = new Decompress((bytes) => expanded.push(Buffer.from(bytes)));
  for (const chunk of readChunks(path, 0, end, COMPRESSED_CHUNK_BYTES)) {
    // The decompressor keeps the piece, so it needs a copy.
    stream.push(Uint8Array.from(chunk));
    yield* expanded.splice(0);
  }
  stream.push(new Uint8Array(), true);
  yield* expanded;
}
