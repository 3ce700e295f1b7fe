import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Host } from '../core/host.js';
import type { Paths } from '../core/workspace.js';

let root: string | undefined;

export function pathsFor(host: Host): Paths {
  return pathsUnder(resolve(expandHome(host.env.SKILLMINE_HOME || '~/.skillmine', host)));
}

export function pathsUnder(home: string): Paths {
  return { home, config: join(home, 'config.json'), state: join(home, 'state'), logs: join(home, 'logs') };
}

export function expandHome(path: string, host: Host): string {
  return path.replace(/^~(?=$|[/\\])/, () => host.home);
}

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
