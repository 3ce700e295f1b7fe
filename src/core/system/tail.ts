import { statSync } from 'node:fs';
import { readRange } from './bytes.js';

const CHUNK_BYTES = 64 * 1024;

/**
 * The lines in a file's last `limit` bytes, the last one first. It reads only as far back as the caller goes.
 * None if the file is missing, or is a pipe or the like, on which a read could hang.
 */
export function* linesFromEnd(path: string, limit: number): Generator<string> {
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile()) return;
  const first = Math.max(0, stats.size - limit);
  let [end, size] = [stats.size, CHUNK_BYTES];
  while (end > first) {
    const start = Math.max(first, end - size);
    const bytes = readRange(path, start, end);
    if (bytes.length < end - start) return;
    // What stands before the first line break may be only the end of a line, so it is read again with the next chunk.
    const cut = start === first ? 0 : bytes.indexOf(0x0a);
    if (cut < 0) size *= 2;
    else {
      yield* bytes.toString('utf8', cut).split('\n').filter(Boolean).reverse();
      end = start + cut;
    }
  }
}
