// Whether `scope` or `exclude_projects` keeps a folder out. A worktree goes with its repository.

import { existsSync, readdirSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import type { Config } from '../../../state/generated/config.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import { ifReadable, SkillmineError } from '../../core/errors.js';
import type { Project, Provenance } from '../../core/moment.js';
import { comparable, type Entry, parseEntry, slugOf } from './entry.js';
import { findOwnRepository, isRemote } from './identify.js';
import { layoutOf } from './layouts.js';
import { lastPart, resolveLinks } from './paths.js';
import type { Projects } from './projects.js';
import { findDeniedGit, findRepository, isDenied, type Repository } from './repository.js';

/** How far below an excluded folder repositories are looked for. */
const SEARCHED_LEVELS = 2;
const MAX_SEARCHED_FOLDERS = 2000;

export type ExclusionSettings = Pick<Config, 'scope' | 'exclude_projects'>;

/** `unclear` is a folder that is not known, or one that would have to be read to tell, which `unreadable` then names. */
interface Admission {
  is: 'admitted' | 'excluded' | 'unclear';
  unreadable?: string;
}

export const UNCLEAR_OPENING = 'skillmine may not read';

export class UnclearFolderError extends SkillmineError {
  constructor(folder: string) {
    super(
      `${UNCLEAR_OPENING} ${folder}, and so cannot tell whether sessions that worked there are excluded. They are ` +
        'neither read nor sent. Give it access (on macOS, give Node Full Disk Access), or add the folder to "exclude_projects".',
    );
  }
}

export class Exclusions {
  /** False if every folder is let in. */
  readonly isActive: boolean;
  private readonly excluded: Rule[];
  private readonly scope: Rule[] | null;
  private readonly admissions = new Map<string, Admission>();

  constructor(
    { scope, exclude_projects: excluded }: ExclusionSettings,
    private readonly home: string,
    private readonly projects: Projects,
  ) {
    this.excluded = excluded.map((typed) => ({ typed, ...parseEntry(typed, home) }));
    this.scope = scope === 'all' ? null : [scope].flat().map((typed) => ({ typed, ...parseEntry(typed, home) }));
    this.isActive = this.scope !== null || excluded.length > 0;
  }

  /** Whether the folder is kept out, or may be. `id` is its clue from `identifyProject`, if one was recorded. */
  covers(path: string, id = ''): boolean {
    return this.admissionOf(path, id).is !== 'admitted';
  }

  /** Whether it is sure to be kept out. Nothing is erased on less. */
  isExcluded(path: string, id = ''): boolean {
    return this.admissionOf(path, id).is === 'excluded';
  }

  /** The folder that would have to be read, to tell whether this one is kept out. */
  findUnreadable(path: string, id = ''): string | undefined {
    return this.admissionOf(path, id).unreadable;
  }

  /** Whether the text is from a folder that is kept out, be it only in part. */
  coversAny({ project, visited, file }: Provenance): boolean {
    return this.covers(project.path || dirname(file), project.id) || visited.some((folder) => this.covers(folder));
  }

  /** The entries of `exclude_projects` that keep this folder out. */
  entriesFor(project: Project): string[] {
    const paths = this.pathsOf(project);
    const layout = existsSync(project.path) ? null : layoutOf(project.path, this.home);
    const names = layout?.names.map((name) => name.toLowerCase()) ?? [];
    const remotes = this.remotesOf(project);
    const mayBeWorktree = layout !== null || (remotes.length > 0 && !existsSync(project.path));

    const isItsRepository = ({ mainRoot, remote }: Repository): boolean =>
      remotes.includes(remote) || names.includes(lastPart(mainRoot).toLowerCase());
    return this.excluded
      .filter(
        (rule) =>
          matches(rule, paths, remotes) ||
          // Where a deleted worktree shows only a name, that is enough to keep it out.
          (rule.name !== null && names.includes(rule.name)) ||
          (mayBeWorktree && repositoriesUnder(rule).some(isItsRepository)),
      )
      .map(({ typed }) => typed);
  }

  private admissionOf(path: string, id: string): Admission {
    if (!this.isActive) return { is: 'admitted' };
    const key = `${path}\0${id}`;
    const admission = this.admissions.get(key) ?? this.judge({ id, path });
    this.admissions.set(key, admission);
    return admission;
  }

  private judge(project: Project): Admission {
    const { path } = project;
    if (this.entriesFor(project).length > 0) return { is: 'excluded' };
    if (path.startsWith(UNKNOWN_FOLDER)) return { is: 'unclear' };
    const remotes = this.remotesOf(project);
    const isInScope = this.scope?.some((rule) => matches(rule, this.pathsOf(project), remotes)) ?? true;
    // The entries that could still change the answer, if more were known.
    const open = isInScope ? this.excluded : (this.scope ?? []);
    const hidden = findDeniedGit(path);
    if (hidden && open.some((rule) => hidden.hides === 'all' || rule.remote !== null))
      return { is: 'unclear', unreadable: hidden.folder };
    if (!isInScope) return { is: /[/\\]/.test(path) ? 'excluded' : 'unclear' };
    // A deleted worktree that shows only its repository's name may belong to one in a folder that cannot be searched.
    const isNameOnly = !existsSync(path) && layoutOf(path, this.home)?.root === null;
    const unreadable = isNameOnly ? open.find((rule) => rule.unreadable)?.unreadable : undefined;
    return unreadable ? { is: 'unclear', unreadable } : { is: 'admitted' };
  }

  /** A folder that is deleted, or may not be read, is judged by what git showed of it before. */
  private remotesOf({ id, path }: Project): string[] {
    const remotes = [id, findRepository(path)?.remote ?? ''];
    if (!existsSync(path) || findDeniedGit(path)) {
      const known = this.projects.around(path).find(({ by }) => by !== 'path');
      if (known) remotes.push(...this.projects.aliasesOf(known.project, 'remote').map(({ value }) => value));
    }
    return remotes.filter(isRemote);
  }

  /** The folder itself, and the same place in the repository that it is a worktree of. */
  private pathsOf(project: Project): string[] {
    const { path } = project;
    const repository = findOwnRepository(path, this.home);
    const paths = [path, resolveLinks(path)];
    if (repository) paths.push(join(repository.mainRoot, relative(repository.root, path)));
    if (existsSync(path)) return paths.map(comparable);
    const layout = layoutOf(path, this.home);
    // To exclude one clone of a repository does not exclude another.
    const isClone = this.projects.around(path).some(({ main }) => main);
    const aliases = isClone && !layout ? [] : this.projects.aliasesOf(this.projects.idOf(project), 'folder');
    const known = aliases.flatMap(({ main, value }) => (main ? value : []));
    const roots = [layout?.root ?? [], known, isAbsolute(project.id) ? project.id : []].flat();
    // Where the worktree's name ends and the subfolder begins is not known.
    const tails = ['', ...(layout?.rest ?? []).map((_, index, rest) => rest.slice(index + 1).join('/'))];
    return [...paths, ...roots.flatMap((root) => tails.map((tail) => `${root}/${tail}`))].map(comparable);
  }
}

interface Rule extends Entry {
  typed: string;
  repositories?: Repository[];
  /** A folder in which repositories could not be looked for. */
  unreadable?: string;
}

function matches(rule: Rule, paths: string[], remotes: string[]): boolean {
  // Claude Code and skill-extractor write a folder's path with a hyphen for each separator.
  const isSlug =
    /^[\p{L}\p{N}]*(?:-+[\p{L}\p{N}]*)+$/u.test(rule.typed) &&
    paths.some((path) => slugOf(path).includes(rule.typed.toLowerCase()));
  return isSlug || paths.some(rule.matches) || remotes.some((remote) => rule.remote?.test(remote));
}

function repositoriesUnder(rule: Rule): Repository[] {
  if (rule.repositories) return rule.repositories;
  const folders = rule.folder ? [{ path: rule.folder, level: 0 }] : [];
  rule.repositories = [];
  for (const { path, level } of folders) {
    const repository = existsSync(join(path, '.git')) ? findRepository(path) : null;
    if (repository ? findDeniedGit(path) : isDenied(path, readdirSync)) rule.unreadable ??= path;
    if (repository && repository.root === repository.mainRoot) rule.repositories.push(repository);
    if (repository || level === SEARCHED_LEVELS || folders.length > MAX_SEARCHED_FOLDERS) continue;
    for (const entry of ifReadable(() => readdirSync(path, { withFileTypes: true })) ?? [])
      if (!entry.isFile()) folders.push({ path: join(path, entry.name), level: level + 1 });
  }
  return rule.repositories;
}
