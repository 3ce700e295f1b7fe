// A project's folder differs from machine to machine. A catalog names it by its remote, its first commit and its name.

import { existsSync } from 'node:fs';
import type { SharedProject } from '../../../../state/generated/catalog.js';
import type { Project } from '../../../core/moment.js';
import type { Workspace } from '../../../core/workspace.js';
import { findFirstCommit } from '../../../read/project/first-commit.js';
import { findOwnRepository, isRemote } from '../../../read/project/identify.js';
import { knownProjects, projectAt } from '../../../read/project/known.js';
import { lastPart } from '../../../read/project/paths.js';

export interface LocalProject extends Project {
  name: string;
  remotes: string[];
  commits: string[];
}

export async function describeProject({ host, paths }: Workspace, clue: Project): Promise<LocalProject> {
  const projects = knownProjects(paths);
  const id = projects.idOf(clue);
  const values = (kind: 'remote' | 'commit'): string[] => projects.aliasesOf(id, kind).map(({ value }) => value);
  const repository = existsSync(clue.path) ? findOwnRepository(clue.path, host.home) : null;
  // A remote may be a folder of this machine.
  const remotes = [repository?.remote ?? '', ...values('remote'), id].filter(
    (each) => isRemote(each) && /^\w/.test(each),
  );
  const commits = values('commit');
  if (repository && commits.length === 0) commits.push(await findFirstCommit(host.env, repository));
  return { id, path: clue.path, name: lastPart(remotes[0] ?? id), remotes, commits: commits.filter(Boolean) };
}

export function shareProject({ name, remotes: [remote], commits: [commit] }: LocalProject): SharedProject {
  return { name, ...(remote && { remote }), ...(commit && { commit }) };
}

/** The projects in which sessions were read, and the repository that `cwd` is in. */
export function listLocalProjects(workspace: Workspace, cwd: string): Promise<LocalProject[]> {
  const clues = new Map<string, string>();
  for (const { id, aliases } of knownProjects(workspace.paths).list()) {
    const folders = aliases.filter(({ kind, value }) => kind === 'folder' && existsSync(value));
    clues.set(id, (folders.find(({ main }) => main) ?? folders[0])?.value ?? '');
  }
  const here = findOwnRepository(cwd, workspace.host.home)?.mainRoot;
  if (here) clues.set(projectAt(workspace, here), here);
  return Promise.all([...clues].map(([id, path]) => describeProject(workspace, { id, path })));
}

/** Matches by remote, else by first commit, else by name. Undefined if several projects match equally. */
export function matchProject<T extends Pick<LocalProject, 'name' | 'remotes' | 'commits'>>(
  { name, remote = '', commit = '' }: SharedProject,
  local: T[],
): T | undefined {
  const isNamed = (each: T): boolean => each.name.toLowerCase() === name.toLowerCase();
  const hasOther = (known: string[], value: string): boolean =>
    value !== '' && known.length > 0 && !known.includes(value);
  const signs: ((each: T) => boolean)[] = [
    ({ remotes }) => remotes.includes(remote),
    // A fork keeps its name. Two products that began from one template do not share one.
    (each) => each.commits.includes(commit) && (isNamed(each) || !hasOther(each.remotes, remote)),
    (each) => isNamed(each) && !hasOther(each.remotes, remote) && !hasOther(each.commits, commit),
  ];
  const [found, another] = signs.map((sign) => local.filter(sign)).find(({ length }) => length > 0) ?? [];
  return another ? undefined : found;
}
