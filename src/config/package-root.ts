import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

let root: string | undefined;

/** The path of a file that ships with skillmine, whether this code runs from source or from a bundle. */
export function shippedPath(...segments: string[]): string {
  root ??= findRoot();
  return join(root, ...segments);
}

function findRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'state', 'migrations')) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}
