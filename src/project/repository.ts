import { readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';

export interface Repository {
  /** The top of this working tree. */
  root: string;
  /** The top of the main working tree, which differs from `root` in a linked worktree. */
  mainRoot: string;
  remote: string;
  /** The folder of git's own files, which all its worktrees share. */
  gitFolder: string;
}

/** Reads git's files and does not run git, which would obey the config of a folder named by a transcript. */
export function findRepository(cwd: string): Repository | null {
  if (!isAbsolute(cwd)) return null;
  for (let root = resolve(cwd); ; root = dirname(root)) {
    const pointer = /^gitdir: (.+)$/m.exec(readIfPossible(join(root, '.git')) ?? '')?.[1];
    const gitDir = resolve(root, pointer?.trim() ?? '.git');
    const commonDir = resolve(gitDir, readIfPossible(join(gitDir, 'commondir'))?.trim() ?? '');
    const config = readIfPossible(join(commonDir, 'config'));
    if (config !== null) {
      return {
        root,
        mainRoot: basename(commonDir) === '.git' ? dirname(commonDir) : root,
        remote: remoteIn(config),
        gitFolder: commonDir,
      };
    }
    if (dirname(root) === root) return null;
  }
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

function readIfPossible(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return null;
  }
}
