import { lstatSync, statSync } from 'node:fs';

/** Changes whenever the file does. Take it before reading the file. */
export function stampOfPath(path: string): string {
  // A link whose target is gone differs from no file.
  const stats = statSync(path, { throwIfNoEntry: false }) ?? lstatSync(path, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.size}:${stats?.ctimeMs}`;
}
