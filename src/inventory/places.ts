// Which folders and files a lesson goes to.

import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Lesson } from '../../state/generated/lesson.js';
import { expandHome } from '../config/paths.js';
import { FOLDER } from '../config/targets.js';
import type { Placed, Places } from '../forms/form.js';
import { FORMS } from '../forms/table.js';
import type { CommandPlace, InstallPlaces, RulePlace } from '../model/agent.js';
import { SkillmineError, UsageError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { ConflictError } from '../store/changes.js';

const RULE_FILE = /\.(?:md|mdc|markdown|txt)$|rules$/i;

/** The agents that can be installed for, and whether each seems to be in use here. */
export function listInstallAgents({ agents, host }: Workspace): { name: string; title: string; found: boolean }[] {
  return agents.flatMap(({ name, title, install }) =>
    install ? { name, title, found: existsSync(install.home(host)) } : [],
  );
}

/** What `install_targets` comes to for a lesson of this form and scope: agents' names, and folders. */
export function defaultTargets(workspace: Workspace, { form, scope }: Pick<Lesson, 'form' | 'scope'>): string[] {
  const { install_targets: listed } = workspace.config;
  // A bare folder takes global skills only.
  const takesFolders = FORMS[form].isFolder && scope === 'global';
  const usable = listed === 'auto' ? [] : listed.filter((target) => takesFolders || !FOLDER.test(target));
  if (usable.length > 0 || listed.length === 0) return usable;
  const all = listInstallAgents(workspace);
  const found = all.filter((agent) => agent.found);
  return (found.length > 0 ? found : all.slice(0, 1)).map((agent) => agent.name);
}

export function placesFor(workspace: Workspace, lesson: Lesson): Places {
  return {
    skillFolders: () => skillFolders(workspace, lesson),
    rulePlaces: () => rulePlaces(workspace, lesson),
    commandPlaces: () => commandPlaces(workspace, lesson),
  };
}

function commandPlaces(workspace: Workspace, lesson: Lesson): Placed<CommandPlace>[] {
  return (lesson.agents ?? []).flatMap((target) => {
    const place = FOLDER.test(target)
      ? undefined
      : placesOf(workspace, target).commands?.(workspace.host, projectOf(lesson));
    return place ? { ...place, agents: [target] } : [];
  });
}

/** No agent gets a skill twice: one that reads a folder that is already chosen adds none. */
function skillFolders(workspace: Workspace, lesson: Lesson): Placed<{ folder: string }>[] {
  const { host, paths } = workspace;
  const project = projectOf(lesson);
  const chosen: Placed<{ folder: string }>[] = [];
  for (const target of lesson.agents ?? []) {
    const read = FOLDER.test(target)
      ? [resolve(paths.home, expandHome(target, host))]
      : placesOf(workspace, target)
          .skills(host, project)
          .map((folder) => resolve(folder));
    const shared = chosen.find(({ folder }) => read.map(realPath).includes(realPath(folder)));
    if (shared) shared.agents.push(target);
    else if (read[0]) chosen.push({ folder: read[0], agents: [target] });
  }
  return chosen;
}

function rulePlaces(workspace: Workspace, lesson: Lesson): Placed<RulePlace>[] {
  const project = projectOf(lesson);
  const chosen = new Map<string, Placed<RulePlace>>();
  for (const target of (lesson.agents ?? []).filter((each) => !FOLDER.test(each))) {
    const place = placesOf(workspace, target).rules(workspace.host, project);
    if (!place) continue;
    const real = followLinks('file' in place ? place.file : place.folder, project, 'file' in place);
    const agents = [...(chosen.get(real)?.agents ?? []), target];
    chosen.set(real, 'file' in place ? { file: real, agents } : { ...place, folder: real, agents });
  }
  return [...chosen.values()];
}

function placesOf(workspace: Workspace, name: string): InstallPlaces {
  const places = workspace.agents.find((agent) => agent.name === name)?.install;
  if (places) return places;
  const names = listInstallAgents(workspace).map((agent) => agent.name);
  throw new UsageError(
    `"${name}" (in install_targets or --agent) is not one of ${names.join(', ')}, nor a folder's path.`,
  );
}

function projectOf({ scope, project_path: path }: Lesson): string | null {
  if (scope === 'global') return null;
  if (existsSync(path)) return path;
  throw new SkillmineError(
    `The project's folder "${path}" does not exist here. Install with --scope global, or name the folder with --project.`,
  );
}

/** People link these files to one another and to their dotfiles. A cloned repository may link them to anything. */
function followLinks(path: string, project: string | null, isFile: boolean): string {
  const real = realPath(path);
  if (project && !real.startsWith(realPath(project) + sep))
    throw new ConflictError(`${path} leads out of the project, to ${real}, so it is not written.`);
  if (isFile && !RULE_FILE.test(real))
    throw new ConflictError(`${path} is a link to ${real}, which is no file of instructions, so it is not written.`);
  return real;
}

/** The last parts of the path need not exist. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (lstatSync(path, { throwIfNoEntry: false })) throw new ConflictError(`${path} is a link that leads nowhere.`);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}
