// Works out which project a folder belongs to: from git while the folder exists, and else from its path.

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Alias } from '../../../state/generated/alias.js';
import { UNKNOWN_FOLDER } from '../../core/adapter.js';
import { groupBy } from '../../core/group.js';
import type { Project } from '../../core/moment.js';
import { identifyProject, isRemote } from './identify.js';
import { holdsProjects, type Layout, layoutOf } from './layouts.js';
import { isInside, lastPart, parentsOf, pathKey, plainPath } from './paths.js';
import { clonesOf, type Projects } from './projects.js';
import { findRepository, type Repository } from './repository.js';

export interface FolderSeen extends Project {
  /** What is on disk there now. */
  repository: (Repository & { commit: string }) | null;
  /** The other folders that its sessions worked in. */
  companions: string[];
}

/** Adds what the folders show to `projects`, and returns the new aliases. */
export function learnProjects(projects: Projects, folders: FolderSeen[], home: string): Alias[] {
  const learner = new Learner(projects, home);
  // Facts come before guesses, and a folder before those inside it or named after it.
  const rank = ({ id, path, repository }: FolderSeen): number =>
    repository ? 0 : isRemote(id) ? 1 : layoutOf(path, home) ? 3 : 2;
  for (const seen of folders.toSorted((a, b) => rank(a) - rank(b) || a.path.length - b.path.length))
    learner.place(seen);
  learner.adoptDeletedWorktrees();
  return learner.learnt;
}

class Learner {
  readonly learnt: Alias[] = [];

  constructor(
    private readonly projects: Projects,
    private readonly home: string,
  ) {}

  place(seen: FolderSeen): void {
    const { id, path, repository } = seen;
    if (!path || path.startsWith(UNKNOWN_FOLDER)) return;
    // The release before projects were stored gave every folder under a dotfiles repository that one's remote.
    const recorded = isRemote(id) ? identifyProject(path, this.home, id).id : '';
    const remote = isRemote(recorded) ? recorded : '';
    const pinned = this.projects.pinned(path)?.project;
    if (pinned) this.note(pinned, 'folder', path, 'path');
    else if (repository) this.placeByGit(path, repository, remote);
    else this.placeByPath(seen, remote);
  }

  /** Git vouches for the worktrees that are left. A deleted folder among them was most likely one too. */
  adoptDeletedWorktrees(): void {
    const all = this.projects.list();
    const checkouts = all
      .flatMap(({ aliases }) => aliases)
      .filter(({ kind, by, value }) => kind === 'folder' && by === 'git' && findRepository(value)?.root === value);
    const byParent = groupBy(checkouts, ({ value }) => dirname(value));
    const ownerOf = (folder: string): string | undefined => {
      if (existsSync(folder) || dirname(folder) === folder) return undefined;
      const beside = byParent.get(dirname(folder)) ?? [];
      const worktrees = beside.filter(({ value }) => findRepository(value)?.gitFolder !== join(value, '.git'));
      const isForOne = !!layoutOf(folder, this.home)?.root || !holdsProjects(dirname(folder), this.home);
      const isTheirs = isForOne && worktrees.length === beside.length;
      // Among other repositories, it has to be named after its own, as a worktree that is left is.
      const isNamedAlike = ({ project, value }: Alias): boolean =>
        clonesOf(this.projects, project).some((clone) =>
          [value, folder].every((each) => lastPart(each).startsWith(`${lastPart(clone)}-`)),
        );
      const [only, other] = new Set(
        worktrees.filter((each) => isTheirs || isNamedAlike(each)).map(({ project }) => project),
      );
      return (other ? undefined : only) ?? ownerOf(dirname(folder));
    };
    for (const { id, aliases } of all.filter(({ id }) => this.isGuess(id))) {
      const [owner, other] = new Set(aliases.flatMap(({ value }) => ownerOf(value) ?? []));
      if (owner && !other && owner !== id)
        for (const { main: _, ...alias } of aliases) this.record({ ...alias, project: owner });
    }
  }

  private placeByGit(path: string, repository: NonNullable<FolderSeen['repository']>, recorded: string): void {
    const { root, mainRoot, remote, commit } = repository;
    const byFolder = this.projects.find('folder', mainRoot)?.project;
    const byCommit = this.projects.find('commit', commit)?.project;
    const known = [
      this.projects.find('remote', remote)?.project,
      byFolder && !this.wasReplaced(byFolder, repository) ? byFolder : undefined,
      byCommit && !this.isFork(byCommit, remote) ? byCommit : undefined,
    ].filter((each) => each !== undefined);
    const [id = this.projects.find('remote', recorded)?.project ?? (remote || mainRoot)] = known;
    // Git has now shown that what a path alone suggested is this project.
    for (const other of known) if (other !== id && this.isGuess(other)) this.absorb(id, other);
    for (const each of [remote, recorded])
      if (!this.projects.find('remote', each)) this.note(id, 'remote', each, 'git');
    if (!byCommit) this.note(id, 'commit', commit, 'git');
    this.note(id, 'folder', mainRoot, 'git', true);
    for (const folder of [root, path]) this.note(id, 'folder', folder, 'git');
    this.adoptOrphans(id, mainRoot);
  }

  private placeByPath(seen: FolderSeen, remote: string): void {
    const { id: clue, path } = seen;
    const layout = layoutOf(path, this.home);
    const isGone = !existsSync(path);
    const guess =
      this.projects.find('folder', path)?.project ??
      this.projects.find('folder', clue)?.project ??
      (isGone || layout ? this.guess(seen, layout) : undefined);
    const byRemote = this.projects.find('remote', remote)?.project;
    // A remote that nobody knows speaks against a project that has another.
    const fits = guess !== undefined && (!remote || this.projects.aliasesOf(guess, 'remote').length === 0);
    const top = layout ? (layout.root ?? topOfNamed(path, layout)) : isRemote(clue) ? path : clue || path;
    const id = byRemote ?? (fits ? guess : remote || top);
    if (byRemote && fits && guess !== id && this.isGuess(guess)) this.absorb(id, guess);
    this.note(id, 'remote', remote, 'git');
    const isNew = this.projects.aliasesOf(id, 'folder').length === 0;
    if (isNew) this.note(id, 'folder', top, 'path', !layout || layout.root !== null);
    if (!this.projects.find('folder', path)) this.note(id, 'folder', path, 'path');
    if (isNew && !layout) this.adoptOrphans(id, top);
  }

  private guess({ path, companions }: FolderSeen, layout: Layout | null): string | undefined {
    const byRoot = layout?.root ? this.projects.find('folder', layout.root)?.project : undefined;
    if (byRoot) return byRoot;
    for (const parent of parentsOf(plainPath(path))) {
      const alias = this.projects.find('folder', parent);
      // A folder that still exists and is no repository may hold any number of projects.
      if (alias && (alias.by === 'git' || (!existsSync(parent) && !holdsProjects(parent, this.home))))
        return alias.project;
    }
    if (layout) return this.onlyOneNamed(layout.names);
    // "shop-fix-totals" beside "shop" is as likely another repository, unless one session worked in both.
    const sibling = companions.find((other) => pathKey(path).startsWith(`${pathKey(other)}-`));
    return sibling && this.projects.find('folder', sibling)?.project;
  }

  private onlyOneNamed(names: string[]): string | undefined {
    const wanted = names.map((name) => name.toLowerCase());
    const [only, other] = this.projects
      .list()
      .filter(({ aliases }) =>
        aliases.some(
          ({ kind, main, value }) => (main || kind === 'remote') && wanted.includes(lastPart(value).toLowerCase()),
        ),
      );
    return other ? undefined : only?.id;
  }

  /** Worktrees and subfolders may be seen before their repository is. */
  private adoptOrphans(id: string, root: string): void {
    for (const { id: other, aliases } of this.projects.list()) {
      if (other === id || !this.isGuess(other) || aliases.some(({ value }) => existsSync(value))) continue;
      const names = aliases.some(({ main }) => main)
        ? []
        : aliases.flatMap(({ value }) => layoutOf(value, this.home)?.names ?? []);
      const isRepository =
        this.projects.find('folder', root)?.by === 'git' || (!existsSync(root) && !holdsProjects(root, this.home));
      if ((isRepository && isInside(pathKey(other), pathKey(root))) || this.onlyOneNamed(names) === id)
        this.absorb(id, other);
    }
  }

  /** Another repository was cloned where this project's used to be. */
  private wasReplaced(id: string, { remote, commit }: { remote: string; commit: string }): boolean {
    const commits = this.projects.aliasesOf(id, 'commit').map(({ value }) => value);
    return remote !== '' && commit !== '' && commits.length > 0 && !commits.includes(commit);
  }

  /** Two products that began from one template share their first commit, and live side by side with different remotes. */
  private isFork(id: string, remote: string): boolean {
    const remotes = this.projects
      .aliasesOf(id, 'folder')
      .map(({ main, value }) => (main && existsSync(value) && findRepository(value)?.remote) || remote);
    return remote !== '' && remotes.some((other) => other !== remote);
  }

  private isGuess(id: string): boolean {
    return this.projects.aliasesOf(id).every(({ by }) => by === 'path');
  }

  private absorb(id: string, other: string): void {
    for (const alias of this.projects.aliasesOf(other)) this.record({ ...alias, project: id });
  }

  private note(project: string, kind: Alias['kind'], value: string, by: Alias['by'], main = false): void {
    const known = this.projects.find(kind, value);
    const isKnown = known?.project === project && (!main || (known.main === true && known.by === by));
    if (value && !isKnown && known?.by !== 'user')
      this.record({ v: 1, project, kind, value, by, ...(main && { main }) });
  }

  private record(alias: Alias): void {
    this.projects.add(alias);
    this.learnt.push(alias);
  }
}

/** The path up to the repository's name, which all its worktrees in that place share. */
function topOfNamed(path: string, { names: [name = ''], rest }: Layout): string {
  const parts = plainPath(path).split('/');
  return parts.slice(0, parts.length - rest.length + rest.indexOf(name) + 1).join('/');
}
