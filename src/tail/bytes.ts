import { closeSync, openSync, readSync } from 'node:fs';
import { Decompress } from 'fzstd';

const CHUNK_BYTES = 1 << 20;
/** Small, since each piece is expanded whole, and zstd can expand a piece thirty thousand times. */
const COMPRESSED_CHUNK_BYTES = 2048;

/** Buffers that no read is using. A fresh one for each file would cost a page fault for every page. */
const spare: Buffer[] = [];

export function isCompressed(path: string): boolean {
  return path.endsWith('.zst');
}

/** The bytes from `start` to `end`. Each chunk overwrites the last, and without `size` the next read reuses the buffer. */
export function* readChunks(path: string, start: number, end: number, size?: number): Generator<Buffer> {
  if (start >= end) return;
  const shared = size === undefined;
  const buffer = shared
    ? (spare.pop() ?? Buffer.allocUnsafe(CHUNK_BYTES))
    : Buffer.allocUnsafe(Math.min(size, end - start));
  const file = openSync(path, 'r');
  try {
    for (let position = start; position < end; ) {
      const length = readSync(file, buffer, 0, Math.min(buffer.length, end - position), position);
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(file);
    if (shared) spare.push(buffer);
  }
}

export function* expandChunks(path: string, end: number): Generator<Buffer> {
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

export function readRange(path: string, start: number, end: number): Buffer {
  const [bytes] = readChunks(path, start, end, end - start);
  return bytes ?? Buffer.alloc(0);
}
