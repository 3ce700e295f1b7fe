import { closeSync, openSync, readSync } from 'node:fs';

const CHUNK_BYTES = 1 << 20;

/** Buffers that no read is using. A fresh one for each file would cost a page fault for every page. */
const spare: Buffer[] = [];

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

export function readRange(path: string, start: number, end: number): Buffer {
  const [bytes] = readChunks(path, start, end, end - start);
  return bytes ?? Buffer.alloc(0);
}
