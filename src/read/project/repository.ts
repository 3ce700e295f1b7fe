import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { ifReadable } from '../../core/errors.js';

export interface Checkout {
  /** The top of this working tree. */
  root: string;
  /** The top of the main working tree, which differs from `root` in a linked worktree. */
  mainRoot: string;
  /** The folder of git's own files, which all its worktrees share. */
  gitFolder: string;
}

export interface Repository extends Checkout {
  remote: string;
}

export function findRepository(cwd: string): Repository | null {
  return withRemote(findCheckout(cwd));
}

/** Reads git's files and does not run git, which would obey the config of a folder named by a transcript. */
export function findCheckout(cwd: string): Checkout | null {
  if (!isAbsolute(cwd)) return null;
  for (let root = resolve(cwd); ; root = dirname(root)) {
    const pointer = readIfPossible(join(root, '.git'))?.match(/^gitdir: (.+)$/m)?.[1];
    const gitDir = resolve(root, pointer?.trim() ?? '.git');
    const gitFolder = resolve(gitDir, readIfPossible(join(gitDir, 'commondir'))?.trim() ?? '');
    if (isFile(join(gitFolder, 'config')))
      return { root, mainRoot: basename(gitFolder) === '.git' ? dirname(gitFolder) : root, gitFolder };
    if (dirname(root) === root) return null;
  }
}

export function withRemote(checkout: Checkout | null): Repository | null {
  return checkout && { ...checkout, remote: remoteIn(readIfPossible(join(checkout.gitFolder, 'config')) ?? '') };
}

/** "host/owner/repo", the same for the SSH and HTTPS spellings, and without credentials. */
export function remoteId(url: string): string {
  const address = url.trim().replace(/^[\w+]+:\/\//, '');
  return address
    .slice(address.lastIndexOf('@') + 1)
    .replace(/[?#].*/, '')
    .replace(/^([^/:]+):(?:\d+\/)?/, '$1/')
    .replace(/(?:\.git)?\/?$/, '')
    .toLowerCase();
}

function remoteIn(gitConfig: string): string {
  const remotes = gitConfig.split(/^\s*\[/m).filter((section) => section.startsWith('remote '));
  const section = remotes.find((each) => each.startsWith('remote "origin"')) ?? remotes[0] ?? '';
  return remoteId(/^\s*url\s*=\s*(.+)$/m.exec(section)?.[1] ?? '');
}

function readIfPossible(path: string): string | undefined {
  return isFile(path) ? ifReadable(() => readFileSync(path, 'utf8')) : undefined;
}

/** Most of the paths that are tried are no file, and asking is several times faster than a failed read. */
function isFile(path: string): boolean {
  return ifReadable(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
}
