// Which working tree, of which project, a path is in.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { findOwnCheckout } from '../../read/project/identify.js';
import { isHomeOrAbove, isInside, pathKey, plainPath, resolveLinks } from '../../read/project/paths.js';

export interface Site {
  /** The top of the working tree. */
  root: string;
  /** The project's lasting id. */
  project: string;
}

/** The folder that a session is in, and its project if that is known already. */
export interface Base {
  folder: string;
  project?: string;
}

const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/;
const OWN_FOLDER = /^(?:\$PWD|\$\(pwd\)|\$\(git rev-parse --show-toplevel\))/;

/** Looks each folder up once. */
export class Sites {
  private readonly real = new Map<string, string>();
  private readonly roots = new Map<string, string | null>();
  private readonly sites = new Map<string, Site | null>();

  /** `projectOf` gives null for an excluded folder. */
  constructor(
    private readonly home: string,
    private readonly projectOf: (folder: string) => string | null,
  ) {}

  /** Null if a variable or a substitution decides where the steps lead. */
  resolve(from: string, steps: string[]): string | null {
    let path: string | null = plainPath(from);
    for (const typed of steps) {
      const step = plainPath(typed.replace(HOME, () => this.home).replace(OWN_FOLDER, '.')) || '/';
      if (/^(?:\/|[a-z]:)/i.test(step)) path = step;
      else path = path === null || /^[$`~]/.test(step) ? null : posix.join(path, step);
    }
    return path && remember(this.real, path, (typed) => plainPath(resolveLinks(typed)));
  }

  /**
   * Where git does not say, because there is no repository or the folder is gone, the tree is the outermost of
   * `bases` that holds the path. Null outside all of them, and in an excluded project.
   */
  of(path: string, bases: Base[]): Site | null {
    const holding = bases
      .map((base) => ({ ...base, folder: this.resolve(base.folder, []) ?? '' }))
      .filter(({ folder }) => folder && isInside(pathKey(path), pathKey(folder)))
      .sort((a, b) => a.folder.length - b.folder.length);
    const outermost = holding.find(({ folder }) => !isHomeOrAbove(folder, this.home)) ?? holding.at(-1);
    const isGone = outermost !== undefined && !existsSync(outermost.folder);
    const root = (isGone ? null : this.repositoryOf(path)) ?? outermost?.folder;
    if (!root) return null;
    const known = root === outermost?.folder ? outermost.project : undefined;
    return remember(this.sites, root, () => {
      const project = this.projectOf(root);
      return project === null ? null : { root, project: known ?? project };
    });
  }

  private repositoryOf(path: string): string | null {
    return remember(this.roots, path, () => {
      const root = findOwnCheckout(path, this.home)?.root;
      return root ? plainPath(root) : null;
    });
  }
}

export function remember<T>(known: Map<string, T>, key: string, find: (key: string) => T): T {
  if (!known.has(key)) known.set(key, find(key));
  return known.get(key) as T;
}
