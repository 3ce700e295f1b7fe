// Paths as their file systems compare them. A transcript may come from another system than this one.

import { existsSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { ifReadable } from '../../core/errors.js';

const WSL_SHARE = /^\/\/wsl(?:\$|\.localhost)\/[^/]+/i;
/** How WSL, Cygwin and Git Bash spell a Windows drive. */
const MOUNTED_DRIVE = /^\/(?:(?:mnt|cygdrive)\/([a-z])(?=\/|$)|([a-z])(?::|(?=\/Users\/)))/i;
/** Most paths need no change, and a hook reads hundreds. */
const PLAIN = /^(?!\/(?:private|mnt|cygdrive|[a-z]\b))(?:\/\.?[^/.][^/]*)+$/i;
const IGNORES_CASE = /^(?:[a-z]:|\/\/|\/Users\/|\/Volumes\/)/i;
const HOME_LIKE = /^(?:[a-z]:)?(?:\/(?:home|users)(?:\/[^/]+)?|\/root)?$/i;

/** One spelling for each folder, with forward slashes and its case kept. */
export function plainPath(path: string): string {
  if (PLAIN.test(path)) return path;
  const slashed = /^[a-z]:|^\\\\/i.test(path) ? path.replaceAll('\\', '/') : path;
  const local = slashed
    .replace(/^\/\/\?\//, '')
    .replace(WSL_SHARE, '')
    .replace(MOUNTED_DRIVE, '$1$2:');
  // On macOS these three are links into /private.
  const linked = local.replace(/^\/private(?=\/(?:tmp|var|etc)\b)/, '');
  return ((linked.startsWith('//') ? '/' : '') + (linked && posix.normalize(linked))).replace(/\/$/, '');
}

/** Equal for two paths that name the same folder. */
export function pathKey(path: string): string {
  const plain = plainPath(path);
  return process.platform === 'darwin' || IGNORES_CASE.test(plain) ? plain.normalize('NFC').toLowerCase() : plain;
}

/** Both are from `pathKey` or `plainPath`. A folder is inside itself. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** Nearest first, without the root. */
export function parentsOf(path: string): string[] {
  const end = path.lastIndexOf('/');
  return end > 0 ? [path.slice(0, end), ...parentsOf(path.slice(0, end))] : [];
}

export function lastPart(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? '';
}

export function isHomeOrAbove(path: string, home: string): boolean {
  return HOME_LIKE.test(plainPath(path)) || isInside(pathKey(home), pathKey(path));
}

/** With links followed. The last parts of the path need not exist. */
export function resolveLinks(path: string): string {
  if (!isAbsolute(path) || dirname(path) === path) return path;
  if (existsSync(path)) return ifReadable(() => realpathSync.native(path)) ?? inRealParent(path);
  // A link to a disk that is not mounted still says where it leads. On a circle of links, `statSync` throws.
  const target = ifReadable(() => statSync(path, { throwIfNoEntry: false }) ?? readlinkSync(path));
  return typeof target === 'string' ? resolveLinks(resolve(resolveLinks(dirname(path)), target)) : inRealParent(path);
}

function inRealParent(path: string): string {
  return join(resolveLinks(dirname(path)), basename(path));
}
