// Which working tree, of which project, a path is in.

import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { Check } from '../../core/check.js';
import { memoize } from '../../core/memoize.js';
import type { Workspace } from '../../core/workspace.js';
import { findOwnCheckout } from '../../read/project/identify.js';
import { admittedProject, knownProjects } from '../../read/project/known.js';
import { isHomeOrAbove, isInside, pathKey, plainPath, resolveLinks } from '../../read/project/paths.js';
import { isIgnored } from './files.js';

type Setting = Pick<Workspace, 'host' | 'paths' | 'config'>;

export interface Tree {
  /** The top of the working tree. */
  root: string;
  /** The project's lasting id. */
  project: string;
}

/** A folder that a session works in, and its project if that is known already. */
export interface SessionFolder {
  folder: string;
  project?: string;
}

const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/;
const OWN_FOLDER = /^(?:\$PWD|\$\(pwd\)|\$\(git rev-parse --show-toplevel\))/;
const INNER_WORKTREE = /^\/(?:\.claude\/worktrees|\.worktrees)\/[^/]+/;
/** After more changes of folder than this, it counts as unknown. Following each costs time. */
const MAX_STEPS = 20;

/** Looks each path up once. */
export class Trees {
  private readonly real = memoize((path: string) => plainPath(resolveLinks(path)));
  private readonly rootOf = memoize((path: string) => {
    const root = plainPath(findOwnCheckout(path, this.setting.host.home)?.root ?? '');
    // The user may have split a folder off as a project of its own.
    const split = plainPath(knownProjects(this.setting.paths).pinned(path)?.value ?? '');
    return root && isInside(split, root) ? split : root;
  });

  /** `projectOf` gives null for an excluded folder. */
  constructor(
    private readonly setting: Setting,
    private readonly projectOf: (folder: string) => string | null = memoize((folder) =>
      admittedProject(setting, folder),
    ),
  ) {}

  /** Null if a variable or a substitution decides where the steps lead. */
  resolve(from: string, steps: string[]): string | null {
    let path: string | null = steps.length > MAX_STEPS ? null : plainPath(from);
    for (const typed of steps.slice(-MAX_STEPS)) {
      const step = plainPath(typed.replace(HOME, () => this.setting.host.home).replace(OWN_FOLDER, '.')) || '/';
      if (/^(?:\/|[a-z]:)/i.test(step)) path = step;
      else path = path === null || /^[$`~]/.test(step) ? null : posix.join(path, step);
    }
    return path && this.real(path);
  }

  /**
   * Where git does not say, because there is no repository or the folder is gone, the tree is the outermost of
   * `folders` that holds the path. Null outside all of them, and in an excluded project.
   */
  of(path: string, folders: SessionFolder[]): Tree | null {
    const holding = folders
      .map((each) => ({ ...each, folder: this.resolve(each.folder, []) ?? '' }))
      .filter(({ folder }) => folder && isInside(pathKey(path), pathKey(folder)))
      .sort((a, b) => a.folder.length - b.folder.length);
    const outermost = holding.find(({ folder }) => !isHomeOrAbove(folder, this.setting.host.home)) ?? holding.at(-1);
    const isGone = outermost !== undefined && !existsSync(outermost.folder);
    const top = (!isGone && this.rootOf(path)) || outermost?.folder;
    const project = top ? this.projectOf(top) : null;
    if (!top || project === null) return null;
    // A worktree that has been deleted is known only by its path.
    const root = top + (INNER_WORKTREE.exec(path.slice(top.length))?.[0] ?? '');
    return { root, project: (top === outermost?.folder && outermost.project) || project };
  }

  /** A file that git ignores is nothing that a lint or a test looks at. */
  ignores({ root }: Tree, file: string): boolean {
    return isIgnored(root, file.slice(root.length + 1), this.setting.host.home);
  }
}

/** Limits the checks to this folder, if it is below the top of its repository. */
export function limitToPackage(checks: Check[], folder: string, setting: Setting): Check[] {
  const trees = new Trees(setting);
  const path = trees.resolve(resolve(folder), []) ?? '';
  const below = path.slice((trees.of(path, [])?.root ?? path).length + 1);
  return checks.map((check) => (below ? { ...check, package: check.package ?? below } : check));
}
