// The skills and commands that are on disk, whoever wrote them.

import { basename, dirname, join, resolve } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import { expandHome } from '../../config/paths.js';
import { FOLDER } from '../../config/targets.js';
import type { Agent } from '../../core/agent.js';
import { uniqueBy } from '../../core/group.js';
import type { Host } from '../../core/host.js';
import { listFolder, statOf } from '../../core/system/files.js';
import type { Workspace } from '../../core/workspace.js';
import { knownProjects } from '../../read/project/known.js';
import { SKILL_FILE } from '../forms/skill.js';
import type { TrialDisk } from './disk.js';

const MAX_SKILL_BYTES = 256 * 1024;

export interface Named {
  form: 'skill' | 'command';
  name: string;
  /** The SKILL.md, or the command's file. */
  path: string;
}

/** One project's skills. For null, the global ones and those in the folders of `install_targets`. */
export function listSkills({ agents, host, config, paths }: Workspace, project: string | null): Named[] {
  const listed = project || config.install_targets === 'auto' ? [] : config.install_targets;
  const all = [
    ...agents.flatMap((agent) => namedFor(agent, host, project)).filter(({ form }) => form === 'skill'),
    ...listed
      .filter((target) => FOLDER.test(target))
      .flatMap((folder) => skillsIn(resolve(paths.home, expandHome(folder, host)))),
  ];
  return uniqueBy(all, ({ path }) => path);
}

/** What one agent finds in one project alone, or for null in its global folders. */
export function namedFor({ install }: Agent, host: Host, project: string | null): Named[] {
  const skills = (install?.skills(host, project) ?? []).flatMap((folder) => skillsIn(folder));
  const place = install?.commands?.(host, project);
  if (!place || place.format === 'skill') return skills;
  const ending = `.${place.format}`;
  const commands = listFolder(place.folder)
    .filter((name) => name.endsWith(ending))
    .flatMap((name) => describe('command', basename(name, ending), join(place.folder, name)));
  return [...skills, ...commands];
}

/** Some agents also look one folder further down. */
function skillsIn(folder: string, depth = 1): Named[] {
  return listFolder(folder).flatMap((name) => {
    const path = join(folder, name, SKILL_FILE);
    const found = describe('skill', name, path);
    return found.length > 0 || depth === 0 || name.startsWith('.') ? found : skillsIn(dirname(path), depth - 1);
  });
}

function describe(form: Named['form'], name: string, path: string): Named[] {
  const stats = statOf(path);
  return stats?.isFile() && stats.size <= MAX_SKILL_BYTES ? [{ form, name, path }] : [];
}

/** Who else has this lesson's name, since an agent loads only one of the two. `own` are the lesson's files. */
export function findNamesake(
  { host, paths }: Workspace,
  disk: TrialDisk,
  { name, form, scope, project_path: project }: Lesson,
  agents: Agent[],
  own: { path: string }[],
): string | null {
  if (form !== 'skill' && form !== 'command') return null;
  const owner = agents.find(({ install }) => install?.builtIn?.[form]?.includes(name));
  if (owner) return `it is a built-in command of ${owner.title}`;

  const everywhere = (): string[] =>
    knownProjects(paths)
      .list()
      .flatMap(({ aliases }) => aliases.flatMap(({ kind, main, value }) => (kind === 'folder' && main ? value : [])));
  const projects = new Set([null, project || null, ...(scope === 'global' ? everywhere() : [])]);
  const files = new Set(own.map(({ path }) => disk.real(path)));
  for (const agent of agents) {
    const other = [...projects]
      .flatMap((each) => namedFor(agent, host, each))
      .find((each) => each.name === name && disk.bytes(each.path) !== null && !files.has(disk.real(each.path)));
    if (other) return `${agent.title} already has ${other.path}, and would load only one of the two`;
  }
  return null;
}
