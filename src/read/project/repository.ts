import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { codeOf } from '../../core/errors.js';
import { readText, statOf } from '../../core/system/files.js';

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
    const gitDir = gitDirOf(root);
    const gitFolder = resolve(gitDir, readText(join(gitDir, 'commondir')).trim());
    if (statOf(join(gitFolder, 'config'))?.isFile())
      return { root, mainRoot: basename(gitFolder) === '.git' ? dirname(gitFolder) : root, gitFolder };
    if (dirname(root) === root) return null;
  }
}

/**
 * What git's files cannot tell of a folder, since they may not be read: its remote, or even whose worktree it is.
 * macOS lets a background service see the files in ~/Documents, but not read them.
 */
export function findDeniedGit(cwd: string): { folder: string; hides: 'remote' | 'all' } | null {
  if (!isAbsolute(cwd)) return null;
  const checkout = findCheckout(cwd);
  for (let folder = resolve(cwd); ; folder = dirname(folder)) {
    const git = join(folder, '.git');
    const gitDir = gitDirOf(folder);
    // A folder that may not be entered hides its `.git` too.
    if (isDenied(git) || (gitDir !== git && isDenied(join(gitDir, 'commondir')))) return { folder, hides: 'all' };
    const config = join(folder === checkout?.root ? checkout.gitFolder : gitDir, 'config');
    if (isDenied(config)) return { folder, hides: 'remote' };
    if (folder === checkout?.root || dirname(folder) === folder) return null;
  }
}

/** True for a file that may not be read, and for any path that may not be looked at. */
export function isDenied(path: string, read: (path: string) => unknown = readIfFile): boolean {
  try {
    read(path);
    return false;
  } catch (error) {
    return ['EACCES', 'EPERM', 'EIO'].includes(codeOf(error));
  }
}

function gitDirOf(root: string): string {
  const pointer = readText(join(root, '.git')).match(/^gitdir: (.+)$/m)?.[1];
  return resolve(root, pointer?.trim() ?? '.git');
}

export function withRemote(checkout: Checkout | null): Repository | null {
  return checkout && { ...checkout, remote: remoteIn(readText(join(checkout.gitFolder, 'config'))) };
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

function readIfFile(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) readFileSync(path);
}
