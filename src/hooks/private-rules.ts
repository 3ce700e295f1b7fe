// Brings a private rule to an agent that has no private file, or into a worktree that lacks the file.

import { relative } from 'node:path';
import type { Lesson } from '../../state/generated/lesson.js';
import { renderRule } from '../agents/forms/rule.js';
import { TrialDisk } from '../agents/instructions/disk.js';
import { loadedBy } from '../agents/instructions/loaded.js';
import { findRepository } from '../read/project/repository.js';
import { withSession } from '../store/hook-state.js';
import { wrapContext } from '../text/context.js';
import type { HookCall } from './setting.js';

/** Claude Code sets a longer answer aside in a file. What does not fit comes with the next prompt. */
const MAX_CHARS = 6000;

/** The private rules that no file gives this agent, each once in a session. */
export function bringRules(call: HookCall, session: string, rules: Lesson[] = []): string {
  const inSession = <T>(work: (given: string[]) => T): T | undefined =>
    withSession(call.paths, call.agent, session, ({ given }) => work(given));
  const due = rules.length > 0 ? (inSession((given) => rules.filter(({ id }) => !given.includes(id))) ?? []) : [];
  if (due.length === 0) return '';
  const missing = missingFromFiles(call, due);
  const brought = inSession((given) => {
    const { ids, context } = presentRules(missing.filter(({ id }) => !given.includes(id)));
    // Mark the rules that a file gives as given too, so that later prompts need not read the files again.
    const inFiles = call.event.kind === 'prompt' ? due.filter((rule) => !missing.includes(rule)) : [];
    given.push(...ids, ...inFiles.map(({ id }) => id));
    return context;
  });
  return brought ?? '';
}

/** Those that the agent does not read from a file when it starts in `cwd`. */
function missingFromFiles({ host, agents, agent: name, event: { cwd } }: HookCall, rules: Lesson[]): Lesson[] {
  const agent = agents.find((each) => each.name === name);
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

function presentRules(rules: Lesson[]): { ids: string[]; context: string } {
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
