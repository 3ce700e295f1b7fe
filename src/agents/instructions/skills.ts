// The skills and commands that are on disk, whoever wrote them.

import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHome } from '../../config/paths.js';
import { FOLDER } from '../../config/targets.js';
import type { Agent } from '../../core/agent.js';
import { ifReadable } from '../../core/errors.js';
import type { Host } from '../../core/host.js';
import type { Workspace } from '../../core/workspace.js';
import { SKILL_FILE } from '../forms/skill.js';

const MAX_SKILL_BYTES = 256 * 1024;

export interface Named {
  form: 'skill' | 'command';
  name: string;
  /** The SKILL.md, or the command's file. */
  path: string;
}

/** One project's skills and commands. For null, the global ones and those in the folders of `install_targets`. */
function listNamed({ agents, host, config, paths }: Workspace, project: string | null): Named[] {
  const listed = project || config.install_targets === 'auto' ? [] : config.install_targets;
  const all = [
    ...agents.flatMap((agent) => namedFor(agent, host, project)),
    ...listed
      .filter((target) => FOLDER.test(target))
      .flatMap((folder) => skillsIn(resolve(paths.home, expandHome(folder, host)))),
  ];
  return [...new Map(all.map((each) => [each.path, each])).values()];
}

export function listSkills(workspace: Workspace, project: string | null): Named[] {
  return listNamed(workspace, project).filter(({ form }) => form === 'skill');
}

/** What one agent finds in one project alone, or for null in its global folders. */
export function namedFor({ install }: Agent, host: Host, project: string | null): Named[] {
  const skills = (install?.skills(host, project) ?? []).flatMap((folder) => skillsIn(folder));
  const place = install?.commands?.(host, project);
  if (!place || place.format === 'skill') return skills;
  const ending = `.${place.format}`;
  const commands = namesIn(place.folder)
    .filter((name) => name.endsWith(ending))
    .flatMap((name) => describe('command', basename(name, ending), join(place.folder, name)));
  return [...skills, ...commands];
}

/** Some agents also look one folder further down. */
function skillsIn(folder: string, depth = 1): Named[] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name, SKILL_FILE);
    const found = describe('skill', name, path);
    return found.length > 0 || depth === 0 || name.startsWith('.') ? found : skillsIn(dirname(path), depth - 1);
  });
}

function describe(form: Named['form'], name: string, path: string): Named[] {
  const stats = ifReadable(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() && stats.size <= MAX_SKILL_BYTES ? [{ form, name, path }] : [];
}

function namesIn(folder: string): string[] {
  return ifReadable(() => readdirSync(folder)) ?? [];
}
