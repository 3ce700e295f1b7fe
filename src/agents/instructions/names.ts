// An agent keeps one skill or command for each name, so a second one hides the first or is hidden by it.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Agent } from '../../core/agent.js';
import type { Workspace } from '../../core/workspace.js';
import { knownProjects } from '../../read/project/known.js';
import type { TrialDisk } from './disk.js';
import { namedFor } from './skills.js';

/** Who else has this lesson's name, if anyone. `own` are the lesson's files. */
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
