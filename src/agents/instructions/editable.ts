// Which of the user's files an edit may change.

import { isUtf8 } from 'node:buffer';
import { basename, dirname, join, relative } from 'node:path';
import { asObject } from '../../core/json.js';
import { parentsOf, plainPath } from '../../read/project/paths.js';
import { findCheckout } from '../../read/project/repository.js';
import { TrialDisk } from './disk.js';

export const PROSE = /\.(?:md|mdc|markdown|txt)$|rules$/i;
const MANAGED =
  /\/(?:node_modules|site-packages|vendor|Cellar|nix\/store|plugins\/(?:cache|marketplaces)|skills\/\.system)\//;
/** Where `npx skills` lists what it installed, and will write over at its next update. */
const SKILL_LOCKS = ['.skill-lock.json', 'skills-lock.json'];

export interface OwnFile {
  path: string;
  text: string;
  /** A rule is what every session loads. */
  form: 'rule' | 'skill' | 'command';
  scope: 'global' | 'project';
}

/** For a worktree's file, which goes when the worktree does, this is the main checkout's. Null if a package manager owns it. */
export function editableFile(file: string): Pick<OwnFile, 'path' | 'text'> | null {
  const disk = new TrialDisk();
  const checkout = findCheckout(dirname(file));
  const path = checkout ? join(disk.real(checkout.mainRoot), relative(checkout.root, file)) : file;
  const isLocked = (lock: string): boolean => Object.hasOwn(asObject(disk.json(lock).skills), basename(dirname(path)));
  const locks = parentsOf(plainPath(path)).flatMap((folder) => SKILL_LOCKS.map((name) => join(folder, name)));
  if (!PROSE.test(path) || disk.real(path) !== path || MANAGED.test(plainPath(path)) || locks.some(isLocked))
    return null;
  const bytes = disk.bytes(path);
  return bytes && isUtf8(bytes) ? { path, text: String(bytes) } : null;
}
