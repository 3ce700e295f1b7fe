// projects.jsonl is read straight from its file, since hooks and reading threads have no index.

import { join } from 'node:path';
import { type Alias, validateAlias } from '../../../state/generated/alias.js';
import { readJsonLines, stampOfPath } from '../../core/system/files.js';
import type { Paths, Workspace } from '../../core/workspace.js';
import { type ExclusionSettings, Exclusions } from './exclusions.js';
import { clueOf, findOwnRepository } from './identify.js';
import { layoutOf } from './layouts.js';
import { Projects } from './projects.js';

export const PROJECTS_FILE = 'projects.jsonl';

type Setting = Pick<Workspace, 'host' | 'paths'> & { config: ExclusionSettings };

let last: { stamp: string; projects: Projects } | undefined;

export function knownProjects(paths: Paths): Projects {
  const path = join(paths.state, PROJECTS_FILE);
  const stamp = `${path}:${stampOfPath(path)}`;
  if (last?.stamp !== stamp) last = { stamp, projects: new Projects(readAliases(paths)) };
  return last.projects;
}

export function readAliases(paths: Paths): Alias[] {
  return readJsonLines(join(paths.state, PROJECTS_FILE)).filter((line) => validateAlias(line));
}

/** The lasting id of the project that a folder is in. */
export function projectAt({ host, paths }: Omit<Setting, 'config'>, folder: string): string {
  const projects = knownProjects(paths);
  const repository = findOwnRepository(folder, host.home);
  // The folder may be new, and the remote too, while the repository's top is known.
  const path = projects.pinned(folder) ? folder : (repository?.mainRoot ?? layoutOf(folder, host.home)?.root ?? folder);
  return projects.idOf({ id: clueOf(repository, folder), path: projects.find('folder', path) ? path : folder });
}

/** Null if the folder is excluded. */
export function admittedProject(setting: Setting, folder: string): string | null {
  return exclusionsOf(setting).covers(folder) ? null : projectAt(setting, folder);
}

export function exclusionsOf({ config, host, paths }: Setting): Exclusions {
  return new Exclusions(config, host.home, knownProjects(paths));
}
