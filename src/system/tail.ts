import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** The last bytes of a file. None if it is missing, or is a pipe or the like, on which a read could hang. */
export function readTail(path: string, limit: number): Buffer {
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile()) return Buffer.alloc(0);
  const bytes = Buffer.allocUnsafe(Math.min(stats.size, limit));
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, stats.size - bytes.length));
  } finally {
    closeSync(file);
  }
}
