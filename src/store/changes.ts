// Writes to files outside the state folder. Each is bound to what the file held when it was planned.

import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { digestBytes } from '../core/digest.js';
import { codeOf, SkillmineError } from '../core/errors.js';
import { whenFree } from '../core/system/busy.js';

const MAX_FILE_BYTES = 8 * 1024 * 1024;
const NO_HARD_LINKS = /^(?:EPERM|ENOTSUP|ENOSYS|EISDIR)$/;

export interface Change {
  /** The folder that `path` may not leave. It may be a link itself; nothing below it may. */
  root: string;
  path: string;
  /** The `hashOf` the file now. Null if it must not exist. */
  expected: string | null;
  /** Null removes the file. */
  content: string | null;
  encoding?: 'utf8' | 'base64' | undefined;
  executable?: boolean | undefined;
}

/** A file is not as skillmine left it or expected it, or a name is taken. Nothing was written. */
export class ConflictError extends SkillmineError {
  override name = 'ConflictError';
}

/** The path may be written to, but the file does not hold what was expected. */
export class StaleError extends ConflictError {}

export function hashOf(bytes: Uint8Array | null): string | null {
  return bytes && digestBytes(bytes);
}

/** Also true if git has changed the line ends on checkout. */
export function hasHash(bytes: Buffer, hash: string | null | undefined): boolean {
  const unix = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return hashOf(bytes) === hash || hashOf(unix) === hash;
}

export function bytesOf({ content, encoding }: Pick<Change, 'content' | 'encoding'>): Buffer | null {
  return content === null ? null : Buffer.from(content, encoding ?? 'utf8');
}

/** Null if there is no such file. Throws if the way to it leaves `root`. */
export function readInside(root: string, path: string): Buffer | null {
  const way = relative(root, path);
  const parts = way.split(sep);
  if (!isAbsolute(root) || !way || isAbsolute(way) || parts.includes('..'))
    throw new ConflictError(`${path} is not inside ${root}, so it is not written.`);
  let place = root;
  for (const [index, part] of parts.entries()) {
    place = join(place, part);
    const stats = fs.lstatSync(place, { throwIfNoEntry: false });
    if (!stats) return null;
    if (stats.isSymbolicLink())
      throw new ConflictError(`${place} is a symbolic link, which skillmine does not write through.`);
    const isLast = index === parts.length - 1;
    if (isLast ? !stats.isFile() : !stats.isDirectory())
      throw new ConflictError(`${place} already exists, and is not a ${isLast ? 'file' : 'folder'}.`);
    if (isLast && stats.size > MAX_FILE_BYTES) throw new ConflictError(`${place} is over 8 MB, and is left alone.`);
  }
  return fs.readFileSync(path);
}

/** Throws unless the file is as expected. Returns the change that takes this one back. */
export function checkChange(change: Change): Change {
  const { root, path, expected } = change;
  const present = readInside(root, path);
  if (hashOf(present) !== expected) {
    const fault = expected === null ? 'already exists' : 'has changed since this was planned';
    throw new StaleError(`${path} ${fault}, and was left as it is.`);
  }
  const isText = present !== null && Buffer.from(present.toString()).equals(present);
  const encoding = isText ? 'utf8' : 'base64';
  const executable = present !== null && (fs.statSync(path).mode & 0o100) !== 0;
  const content = present?.toString(encoding) ?? null;
  return { root, path, expected: hashOf(bytesOf(change)), content, encoding, executable };
}

/** An agent sees the old file or the new one, never a part. */
export function applyChange(change: Change): void {
  checkChange(change);
  const bytes = bytesOf(change);
  try {
    if (bytes === null) whenFree(() => fs.rmSync(change.path, { force: true }));
    else writeWhole(change, bytes);
  } finally {
    tidyAround(change);
  }
}

/** Removes a staged file, and the folders below the root that are now empty. */
export function tidyAround({ root, path }: Change): void {
  fs.rmSync(stagingPath(path), { force: true });
  for (let folder = dirname(path); relative(root, folder) !== ''; folder = dirname(folder)) {
    if (!fs.existsSync(folder)) continue;
    if (fs.readdirSync(folder).length > 0) return;
    fs.rmdirSync(folder);
  }
}

/** The deepest first. A link to a folder stays. */
export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && fs.readdirSync(folder).length === 0)
      fs.rmdirSync(folder);
  }
}

function writeWhole({ path, expected, executable }: Change, bytes: Buffer): void {
  const staged = stagingPath(path);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.rmSync(staged, { force: true });
  const kept = expected === null ? null : fs.statSync(path).mode & 0o777;
  fs.writeFileSync(staged, bytes, { flag: 'wx', flush: true, mode: kept ?? (executable ? 0o777 : 0o666) });
  if (kept === null) {
    createFrom(staged, path);
    return;
  }
  // A rename would replace a file that the user has made read-only.
  fs.accessSync(path, fs.constants.W_OK);
  fs.chmodSync(staged, kept);
  whenFree(() => fs.renameSync(staged, path));
}

/** Unlike a rename, a link fails if the file has appeared since it was checked. */
function createFrom(staged: string, path: string): void {
  try {
    fs.linkSync(staged, path);
  } catch (error) {
    if (!NO_HARD_LINKS.test(codeOf(error))) throw error;
    whenFree(() => fs.renameSync(staged, path));
  }
}

function stagingPath(path: string): string {
  return join(dirname(path), `.${basename(path)}.skillmine-new`);
}

/** Makes all of the changes or none. `afterUndoing` runs if they were taken back. */
export function applyAll(changes: Change[], afterUndoing?: () => void): void {
  const reversals: Change[] = [];
  for (const change of changes) {
    try {
      const reversal = checkChange(change);
      applyChange(change);
      reversals.unshift(reversal);
    } catch (error) {
      for (const reversal of reversals) applyChange(reversal);
      afterUndoing?.();
      if (!/^(?:EACCES|EPERM|EROFS)$/.test(codeOf(error))) throw error;
      const remedy = 'Make it writable, or change it where it is managed.';
      throw new SkillmineError(`${change.path} cannot be written, so nothing was changed. ${remedy}`, { cause: error });
    }
  }
}
