import { readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Config } from '../../state/generated/config.js';
import { UNKNOWN_FOLDER } from '../model/adapter.js';
import type { Project } from '../model/moment.js';

/** Worktrees are often deleted before their sessions are read. These are the usual places for them. */
const WORKTREE_FOLDER = /[/\\]\.(?:claude[/\\])?worktrees[/\\].*/;

interface Repository {
  /** The top of this working tree. */
  root: string;
  /** The top of the main working tree, which differs from `root` in a linked worktree. */
  mainRoot: string;
  remote: string;
}

/** Clones and worktrees of one repository are one project. `remote` is what the transcript recorded, if anything. */
export function identifyProject(cwd: string, remote = ''): Project {
  const repository = remote ? null : findRepository(cwd);
  return { id: remote || repository?.remote || repository?.mainRoot || cwd.replace(WORKTREE_FOLDER, ''), path: cwd };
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
      return { root, mainRoot: basename(commonDir) === '.git' ? dirname(commonDir) : root, remote: remoteIn(config) };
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

export function projectName(project: Project): string {
  return (project.id || project.path).split(/[/\\]/).findLast(Boolean) ?? '';
}

/** Whether `scope` or `exclude_projects` keeps this folder out. A worktree goes with its main folder. */
export function isExcluded(path: string, config: Pick<Config, 'scope' | 'exclude_projects'>): boolean {
  if (config.scope === 'all' && config.exclude_projects.length === 0) return false;
  if (path.startsWith(UNKNOWN_FOLDER)) return true;
  const paths = [path, findRepository(path)?.mainRoot ?? path].map((each) => `${comparable(each)}/`);
  const matches = (part: string): boolean => paths.some((each) => each.includes(comparable(part)));
  return config.exclude_projects.some(matches) || (config.scope !== 'all' && ![config.scope].flat().some(matches));
}

// macOS decomposes accents and ignores case, and Windows has two separators.
function comparable(path: string): string {
  return path.normalize('NFC').replaceAll('\\', '/').toLowerCase();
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
