// A check is suggested only where the user's history shows the rule being broken.
import type { Check } from '../../core/check.js';
import { groupBy } from '../../core/group.js';
import type { Workspace } from '../../core/workspace.js';
import { exclusionsOf, knownProjects } from '../../read/project/known.js';
import { latestCommands } from '../../store/actions.js';
import type { Store } from '../../store/store.js';
import { readCommands } from '../../text/shell/command.js';
import { runsOf } from '../../text/shell/runs.js';
import { backtest, type CheckTrial } from './backtest.js';
import { deriveChecks, type KnownCommand } from './derive.js';

export interface Search {
  /** The id of the project to look in, or '' for all. */
  project: string;
  /** Commands are taken only from these vendors' sessions, since the lesson may go back to them. Null for all. */
  origins: string[] | null;
}

const SAMPLED_COMMANDS = 4000;
const MAX_CHECKS = 4;
const SUBCOMMAND = /^[a-z][\w:-]*$/i;
const MAX_SUBCOMMANDS = 2;
/** One breach may be chance, so an alternative that was broken in more sessions is preferred. */
const TELLING_SESSIONS = 2;

/** From the first of the texts that gives any. */
export function suggestChecks(store: Store, workspace: Workspace, texts: string[], search: Search): CheckTrial[] {
  let known: KnownCommand[] | undefined;
  const knownCommands = (): KnownCommand[] => (known ??= commandsRun(store, workspace, search));
  for (const text of texts) {
    const trials = deriveChecks(text, knownCommands)
      .slice(0, MAX_CHECKS)
      .flatMap((choices) => {
        const broken = brokenAmong(store, workspace, choices, search.project);
        return broken.find(({ sessions }) => sessions >= TELLING_SESSIONS) ?? broken[0] ?? [];
      });
    if (trials.length > 0) return trials;
  }
  return [];
}

export function brokenAmong(store: Store, workspace: Workspace, checks: Check[], project: string): CheckTrial[] {
  return backtest(store, workspace, checks, project).checks.filter(({ fired }) => fired > 0);
}

function commandsRun(store: Store, workspace: Workspace, { project, origins }: Search): KnownCommand[] {
  const [projects, exclusions] = [knownProjects(workspace.paths), exclusionsOf(workspace)];
  const known = latestCommands(store, origins, SAMPLED_COMMANDS)
    .filter((action) => (!project || projects.idOf(action.project) === project) && !exclusions.coversAny(action))
    .flatMap(({ command = '' }) => runsOf(command))
    .flatMap(({ words }) => prefixesOf(words));
  return [...groupBy(known, ({ text }) => text).values()].map((same) => {
    const text = same[0]?.text ?? '';
    const runs = same.filter(({ isWhole }) => isWhole).length;
    return { text, runs, isCheck: runs > 0 && readCommands(text)[0]?.kind === 'check' };
  });
}

/** `git commit --amend -m x` gives `git`, `git commit` and `git commit --amend`. */
function prefixesOf([program = '', ...args]: string[]): { text: string; isWhole: boolean }[] {
  const other = args.findIndex((arg) => !SUBCOMMAND.test(arg));
  const name = [program, ...args.slice(0, Math.min(other < 0 ? args.length : other, MAX_SUBCOMMANDS))];
  const names = name.map((_, at) => name.slice(0, at + 1).join(' '));
  const options = args.filter((arg) => /^--[a-z-]+$/.test(arg));
  return [
    ...names.map((text) => ({ text, isWhole: text === names.at(-1) })),
    ...names.slice(1).flatMap((text) => options.map((option) => ({ text: `${text} ${option}`, isWhole: false }))),
  ];
}
