// A private lesson's files are listed in .git/info/exclude, which is this clone's alone and is never committed.

import { join, relative, sep } from 'node:path';
import { findCheckout, findRepository } from '../../read/project/repository.js';
import { ConflictError } from '../../store/changes.js';
import { askGitignore } from '../checks/files.js';
import type { Output } from '../forms/form.js';
import type { TrialDisk } from './disk.js';

/** The entry that hides these files from git. There is none outside a repository. */
export function excludeFromGit(disk: TrialDisk, project: string, outputs: Output[]): Output[] {
  const repository = findRepository(disk.real(project));
  if (!repository) return [];
  const shown = outputs.find(({ path }) => !staysOutOfGit(disk, project, path));
  if (shown)
    throw new ConflictError(
      `A "!" line in a .gitignore makes git show ${shown.path}, so it cannot be private. Choose the form rule or memory.`,
    );
  const patterns = outputs
    .map(({ path }) => wayTo(repository.root, disk.real(path)))
    .filter((way) => !way.startsWith('../'))
    .map((way) => `/${way.replace(/[\\*?[\] ]/g, '\\$&')}\n`);
  if (patterns.length === 0) return [];
  const root = repository.gitFolder;
  return [{ kind: 'entry', agents: [], root, path: join(root, 'info', 'exclude'), content: patterns.join('') }];
}

/** Every .gitignore outranks the exclude file. */
export function staysOutOfGit(disk: TrialDisk, project: string, path: string): boolean {
  const [top, real] = [findCheckout(disk.real(project))?.root, disk.real(path)];
  return !top || !real.startsWith(top + sep) || askGitignore(top, wayTo(top, real)) !== false;
}

function wayTo(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}
