import { realpathSync } from 'node:fs';
import { ifReadable } from '../errors.js';

/** Homebrew and snap delete a version's folder when they upgrade it, unasked, and keep a link to the current one. */
const VERSIONED: [RegExp, string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/^\/snap\/([^/]+)\/\w+\//, '/snap/$1/current/'],
];

/** A path to the same Node that is still there after an upgrade, for files that outlive this process. */
export function lastingNode(execPath: string): string {
  const real = (path: string): string | undefined => ifReadable(() => realpathSync(path));
  const links = VERSIONED.map(([folder, link]) => execPath.replace(folder, link));
  return links.find((link) => link !== execPath && real(link) && real(link) === real(execPath)) ?? execPath;
}
