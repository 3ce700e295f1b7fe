// Worktrees are usually deleted before their sessions are read. Then only the path says whose they were.

import { isHomeOrAbove, lastPart, plainPath } from './paths.js';

export interface Layout {
  /** Where the repository would be, if the path says. */
  root: string | null;
  /** What the repository would be called, the likeliest first. */
  names: string[];
  /** The rest of the path: the worktree's own name, of one or more parts, and then a subfolder. */
  rest: string[];
}

/** REPO.worktrees/…, REPO__worktrees/…, and REPO/.claude/worktrees/… */
const BESIDE = /^(.*\/[^/.][^/]*?)(?:(?:\.|_+|-)worktrees|\/\.claude\/worktrees|\/\.conductor)\/(.+)$/i;
/** worktrees/REPO/…, conductor/workspaces/REPO/…, and .codex/worktrees/ID/REPO. It may also be REPO/.worktrees/… */
const BELOW = /^(.*?)\/(?:\.?(?:\w+-)?worktrees|conductor\/workspaces)\/(.+)$/i;
/** Folders that hold projects, and are none. */
const CONTAINER =
  /^(?:\..*|code|src|source|dev|develop(?:er|ment)|git(?:hub|lab)?(?:\.com)?|projects?|repos?(?:itories)?|work|workspaces?|wks|sites|apps|clients|desktop|documents|downloads|te?mp|srv|opt|var|www|mnt|data)$/i;

/** Null for a path that is not laid out as a worktree. */
export function layoutOf(folder: string, home: string): Layout | null {
  const path = plainPath(folder);
  if (!/worktrees|conductor/i.test(path)) return null;
  const [, root, rest] = BESIDE.exec(path) ?? [];
  if (root && rest && !isHomeOrAbove(root, home)) return { root, names: [lastPart(root)], rest: rest.split('/') };
  const [, above, below] = BELOW.exec(path) ?? [];
  if (above === undefined || !below) return null;
  const parts = below.split('/');
  const names = /\/\.codex$/.test(above) ? parts.slice(1, 2) : parts.slice(0, 1);
  return { root: holdsProjects(above, home) ? null : above, names, rest: parts };
}

export function holdsProjects(folder: string, home: string): boolean {
  return isHomeOrAbove(folder, home) || CONTAINER.test(lastPart(folder));
}
