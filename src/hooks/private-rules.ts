// Brings a private rule to an agent that has no private file, or into a worktree that lacks the file.

import { relative } from 'node:path';
import type { Lesson } from '../../state/generated/lesson.js';
import { renderRule } from '../agents/forms/rule.js';
import { TrialDisk } from '../agents/instructions/disk.js';
import { loadedBy } from '../agents/instructions/loaded.js';
import type { Agent } from '../core/agent.js';
import type { Host } from '../core/host.js';
import { findRepository } from '../read/project/repository.js';
import { wrapContext } from './context.js';

/** Claude Code sets a longer answer aside in a file. What does not fit comes with the next prompt. */
const MAX_CHARS = 6000;

/** Those that the agent does not read from a file when it starts in `cwd`. */
export function missingFromFiles(rules: Lesson[], host: Host, agent: Agent | undefined, cwd: string): Lesson[] {
  const loaded = agent ? loadedBy(new TrialDisk(), host, agent, cwd) : [];
  // A tool may have copied the file into a worktree.
  const top = findRepository(cwd)?.root ?? cwd;
  const isCopy = (file: string, path: string, project: string): boolean =>
    relative(top, file) === relative(project, path);
  return rules.filter(
    ({ targets, project_path: project }) =>
      !targets.some(({ path }) => loaded.some((file) => file.path === path || isCopy(file.path, path, project))),
  );
}

export function presentRules(rules: Lesson[]): { ids: string[]; context: string } {
  const [ids, texts]: [string[], string[]] = [[], []];
  for (const rule of rules) {
    const text = renderRule(rule);
    if (ids.length > 0 && texts.join('\n').length + text.length > MAX_CHARS) break;
    ids.push(rule.id);
    texts.push(text);
  }
  const heading = "The user's own rules for this project. Follow them for the whole session.";
  return { ids, context: ids.length > 0 ? wrapContext([`${heading}\n`, ...texts].join('\n').trim()) : '' };
}
