// Lists projects, and lets the user merge and split them.

import { existsSync } from 'node:fs';
import type { Alias } from '../../../state/generated/alias.js';
import { expandHome } from '../../config/paths.js';
import { SkillmineError } from '../../core/errors.js';
import { groupBy } from '../../core/group.js';
import type { Workspace } from '../../core/workspace.js';
import { exclusionsOf, knownProjects, projectAt } from '../../read/project/known.js';
import { isInside, pathKey } from '../../read/project/paths.js';
import type { KnownProject } from '../../read/project/projects.js';
import { appendRecords } from '../../store/journal.js';
import { aliasJournal, listWorkplaces } from '../../store/projects.js';
import type { Store } from '../../store/store.js';
import { onlyOne } from './resolve.js';

export interface ProjectView {
  id: string;
  name: string;
  folders: string[];
  remotes: string[];
  sessions: number;
}

/** Those with the most sessions first. Excluded folders are left out. */
export function listProjects(store: Store, workspace: Workspace): ProjectView[] {
  const [projects, exclusions] = [knownProjects(workspace.paths), exclusionsOf(workspace)];
  const worked = groupBy(
    listWorkplaces(store).filter(({ id, path }) => !exclusions.covers(path, id)),
    (place) => projects.idOf(place),
  );
  return projects
    .list()
    .map(({ id, name, aliases }) => {
      const values = (wanted: Alias['kind']): string[] =>
        aliases.flatMap(({ kind, value }) => (kind === wanted ? value : [])).sort();
      const sessions = new Set(worked.get(id)?.map(({ session }) => session)).size;
      const folders = values('folder').filter((folder) => !exclusions.covers(folder));
      return { id, name, folders, remotes: values('remote'), sessions };
    })
    .filter(({ folders }) => folders.length > 0)
    .sort((a, b) => b.sessions - a.sessions || a.id.localeCompare(b.id));
}

/** Returns the id that stays: the first's, unless only the second is a repository that is still there. */
export function mergeProjects(store: Store, workspace: Workspace, first: string, second: string): string {
  return store.write(() => {
    const [a, b] = [resolveProject(workspace, first), resolveProject(workspace, second)];
    // A repository that is still there ranks above a plain folder, and that above nothing.
    const rank = ({ aliases }: KnownProject): number =>
      Math.max(0, ...aliases.map(({ main, by, value }) => (main && existsSync(value) ? (by === 'path' ? 1 : 2) : 0)));
    const [kept, other] = rank(b) > rank(a) ? [b, a] : [a, b];
    if (kept.id === other.id) throw new SkillmineError(`Those are one project already: ${kept.id}.`);
    // Mark only remotes and commits as the user's choice. A folder marked so would also claim other projects below it.
    const moved = other.aliases.map(
      (alias): Alias => ({ ...alias, project: kept.id, by: alias.kind === 'folder' ? alias.by : 'user' }),
    );
    appendRecords(store, aliasJournal, moved);
    return kept.id;
  });
}

/** The folder, with all below it, becomes a project of its own. Returns that one's id. */
export function splitProject(store: Store, workspace: Workspace, reference: string, folder: string): string {
  return store.write(() => {
    const { id, aliases } = resolveProject(workspace, reference);
    const folders = aliases.filter(({ kind }) => kind === 'folder');
    const below = folders.filter(({ value }) => isInside(pathKey(value), pathKey(folder)));
    if (below.length === 0 && projectAt(workspace, folder) !== id)
      throw new SkillmineError(`${folder} is not a folder of ${id}. "skillmine projects --json" lists them.`);
    if (below.length === folders.length || pathKey(folder) === pathKey(id))
      throw new SkillmineError(`${id} is known by ${folder}. Split off one of its other folders instead.`);
    // Move the remotes that were seen only in these folders too, so that a split reverses a merge.
    const places = listWorkplaces(store);
    const isOnlyThere = ({ kind, value }: Alias): boolean =>
      kind === 'remote' &&
      value !== id &&
      places.some((place) => place.id === value) &&
      places.every((place) => place.id !== value || isInside(pathKey(place.path), pathKey(folder)));
    const moved = [...below, ...aliases.filter(isOnlyThere)].map((alias) => ({ ...alias, project: folder }));
    appendRecords(store, aliasJournal, [
      ...moved,
      { v: 1, project: folder, kind: 'folder', value: folder, by: 'user', main: true },
    ]);
    return folder;
  });
}

/** Finds a project by its id, its name, or one of its folders or remotes. */
function resolveProject({ paths, host }: Workspace, reference: string): KnownProject {
  const projects = knownProjects(paths);
  const alias = projects.find('folder', expandHome(reference, host)) ?? projects.find('remote', reference);
  const all = projects.list();
  const exact = all.find(({ id }) => id === reference) ?? all.find(({ id }) => id === alias?.project);
  const named = all.filter(({ name }) => name.toLowerCase() === reference.toLowerCase());
  return onlyOne(exact ? [exact] : named, 'Project', reference, 'projects');
}
