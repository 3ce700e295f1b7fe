// Which folders and files a lesson goes to.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import { expandHome } from '../../config/paths.js';
import { FOLDER } from '../../config/targets.js';
import type { Agent } from '../../core/agent.js';
import { SkillmineError, UsageError } from '../../core/errors.js';
import type { Host } from '../../core/host.js';
import type { Workspace } from '../../core/workspace.js';
import { ConflictError } from '../../store/changes.js';
import { isConnected } from '../connect/wired.js';
import type { Output, Places, SkillFolder } from '../forms/form.js';
import { FORMS } from '../forms/table.js';
import type { TrialDisk } from './disk.js';
import { realPath } from './links.js';
import { excludeFromGit } from './private.js';
import { RulePlacer } from './rule-places.js';
import { findNamesake } from './skills.js';

export interface Placement {
  outputs: Output[];
  /** What the user should know of it, in sentences. */
  notices: string[];
}

/** The agents that can be installed for, and whether each seems to be in use here. */
export function listInstallAgents({ agents, host }: Workspace): { name: string; title: string; found: boolean }[] {
  return agents.flatMap((agent) =>
    agent.install ? { name: agent.name, title: agent.title, found: isInUse(agent, host) } : [],
  );
}

export function isInUse({ install }: Agent, host: Host): boolean {
  return install !== undefined && existsSync(install.home(host));
}

/** Resolves `install_targets` to agents' names and folders, for a lesson of this form and scope. */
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

/** `disk` is without the files that the lesson has now. Throws if there is no place that is safe. */
export function placeLesson(workspace: Workspace, disk: TrialDisk, lesson: Lesson): Placement {
  const { place } = FORMS[lesson.form];
  if (lesson.status !== 'active' || !place) return { outputs: [], notices: [] };
  const project = projectOf(lesson);
  const agents = (lesson.agents ?? []).flatMap((target) => (FOLDER.test(target) ? [] : agentNamed(workspace, target)));
  const notices: string[] = [];
  const places: Places = {
    skillFolders: (hasArguments) => skillFolders(workspace, lesson, hasArguments),
    commandPlaces: () =>
      agents.flatMap(({ name, install }) => {
        const found = install?.commands?.(workspace.host, project);
        const [skills] = install?.skills(workspace.host, project) ?? [];
        const escapesArguments = install?.escapesArguments === true;
        return found ? { ...found, agents: [name], escapesArguments, skills: skills ?? found.folder } : [];
      }),
    rules(outputAt) {
      const placed = new RulePlacer({ workspace, disk, lesson, project, outputAt }).place(agents);
      notices.push(...placed.notices);
      return placed.outputs;
    },
  };
  const outputs = place(lesson, places);

  const namesake = findNamesake(workspace, disk, lesson, agents, outputs);
  if (namesake)
    throw new ConflictError(`The name "${lesson.name}" is taken: ${namesake}. Edit the name, and try again.`);
  const unserved = agents.filter(({ name }) => !outputs.some((output) => output.agents.includes(name)));
  const hooked = unserved.filter((agent) => comesByHook(lesson, agent));
  if (outputs.length + hooked.length === 0)
    throw new SkillmineError(
      `No install target (${lesson.agents?.join(', ') || 'none'}) has a place for a ${lesson.scope} ${lesson.form}. Choose another form, scope or agent.`,
    );
  notices.push(...unserved.map((agent) => describeUnserved(workspace, lesson, agent)));
  const hidden = lesson.scope === 'private' ? excludeFromGit(disk, project as string, outputs) : [];
  return { outputs: [...outputs, ...hidden], notices };
}

/** Whether the session-start hook can deliver the lesson, should no file do so. */
export function comesByHook({ form, scope }: Lesson, { connector }: Agent): boolean {
  return form === 'rule' && scope === 'private' && connector !== undefined;
}

function describeUnserved(workspace: Workspace, lesson: Lesson, agent: Agent): string {
  if (!comesByHook(lesson, agent))
    return `${agent.title} has no place for a ${lesson.scope} ${lesson.form}, and does not get it.`;
  const once = isConnected(workspace, agent) ? '' : `, once you have run "skillmine connect ${agent.name}"`;
  return `${agent.title} gets it from skillmine's hook at the start of each session${once}.`;
}

/** No agent gets a skill twice: one that reads a folder that is already chosen adds none. */
function skillFolders(workspace: Workspace, lesson: Lesson, hasArguments: boolean): SkillFolder[] {
  const { host, paths } = workspace;
  const chosen: SkillFolder[] = [];
  for (const target of lesson.agents ?? []) {
    const install = FOLDER.test(target) ? undefined : agentNamed(workspace, target).install;
    const named = install?.skills(host, projectOf(lesson)) ?? [resolve(paths.home, expandHome(target, host))];
    const read = named.map((folder) => resolve(folder));
    const escapesArguments = hasArguments && install?.escapesArguments === true;
    const readable = chosen.filter(({ folder }) => read.map(realPath).includes(realPath(folder)));
    // Share a copy only if both agents escape $1 alike, or if a link makes their folders the same.
    const shared =
      readable.find((each) => each.escapesArguments === escapesArguments) ??
      readable.find(({ folder }) => realPath(folder) === realPath(read[0] as string));
    if (shared) shared.agents.push(target);
    else if (read[0]) chosen.push({ folder: read[0], agents: [target], escapesArguments });
  }
  return chosen;
}

function agentNamed(workspace: Workspace, name: string): Agent {
  const agent = workspace.agents.find((each) => each.name === name);
  if (agent?.install) return agent;
  const names = listInstallAgents(workspace).map((each) => each.name);
  throw new UsageError(
    `"${name}" (in install_targets or --agent) is not one of ${names.join(', ')}, nor a folder's path.`,
  );
}

function projectOf({ scope, project_id: id, project_path: path }: Lesson): string | null {
  if (scope === 'global') return null;
  if (existsSync(path)) return path;
  throw new SkillmineError(
    `The project's folder "${path || id}" does not exist here. Keep the lesson as a memory, which needs no folder, or make it global. If the project is elsewhere, name its folder with --project.`,
  );
}
