// The commands that show what a lesson would do.
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { type Backtest, backtest } from '../agents/checks/backtest.js';
import { limitToPackage } from '../agents/checks/trees.js';
import { type Check, checksOf } from '../core/check.js';
import { UsageError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { findFitting, recall } from '../hooks/recall.js';
import { checkEdits } from '../lessons/review/edits.js';
import { planInstall } from '../lessons/review/install.js';
import { resolveCandidate, resolveLesson } from '../lessons/review/resolve.js';
import { suggestInstall } from '../lessons/review/suggest.js';
import { exclusionsOf, knownProjects, projectAt } from '../read/project/known.js';
import { partitionOf } from '../read/project/projects.js';
import { withLessonsInForce } from '../store/in-force.js';
import { findLessons } from '../store/lessons.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { addAnswering } from './answer.js';
import { editsFlag, type Flags } from './flags.js';
import { describeTrial } from './lesson-text.js';
import { print, printJson, warn } from './output.js';
import { openWorkspace } from './workspace.js';

type BacktestFlags = Flags & { project?: string; all?: boolean };

export function addCommands(program: Command): void {
  addAnswering(program, 'backtest', 'Show what a check would have stopped in your past sessions. It calls no model.', {
    options: [
      editsFlag('a "check" to try, such as {"check": {"forbid": "git commit --amend"}}'),
      new Option('--project <folder>', 'try it in this project only'),
      new Option('--all', 'list every hit'),
    ],
    readsFirst: true,
    work: tryChecks,
    describe: ({ checks }) => checks.map((trial) => describeTrial(trial)).join('\n\n'),
  }).argument('[id]', 'a candidate or a lesson that has a check');
  program
    .command('recall')
    .description('Show what would be injected for a prompt in a new session. Nothing is logged.')
    .argument('<text...>', 'the prompt')
    .option('--cwd <dir>', 'the folder that it is typed in', '.')
    .option('--json', 'print {lessons, context, tokens}')
    .action((words: string[], flags: { cwd: string; json?: boolean }) => tryRecall(words.join(' '), flags));
}

function tryChecks(store: Store, workspace: Workspace, id: string | undefined, flags: BacktestFlags): Backtest {
  if (id === undefined && flags.edits === undefined) throw new UsageError('Give an id, or --edits FILE.');
  const edits = checkEdits(flags.edits ?? {});
  const stored = id === undefined ? { checks: [], project: '' } : findChecks(store, workspace, id);
  const checks = edits.check === undefined ? stored.checks : checksOf(edits);
  if (checks.length === 0) throw new UsageError(`${id ?? 'That file'} has no "check" to try.`);
  const project = flags.project ? projectAt(workspace, resolve(flags.project)) : stored.project;
  const limited = flags.project ? limitToPackage(checks, flags.project, workspace) : checks;
  return backtest(store, workspace, limited, project, flags.all ? Infinity : undefined);
}

function findChecks(store: Store, workspace: Workspace, reference: string): { checks: Check[]; project: string } {
  const candidate = findLessons(store, reference).length > 0 ? null : resolveCandidate(store, reference);
  const plan = candidate && planInstall(store, workspace, candidate, suggestInstall(candidate));
  if (plan?.obstacle) throw plan.obstacle;
  const lesson = plan ? plan.lessons?.[0] : resolveLesson(store, reference);
  return { checks: checksOf(lesson ?? {}), project: lesson ? partitionOf(knownProjects(workspace.paths), lesson) : '' };
}

async function tryRecall(prompt: string, flags: { cwd: string; json?: boolean }): Promise<void> {
  const workspace = openWorkspace();
  const { paths, config } = workspace;
  const cwd = resolve(flags.cwd);
  const excluded = exclusionsOf(workspace).covers(cwd);
  // Unlike a hook, this can wait for the index to be brought up to date.
  await withStore(workspace, () => undefined);
  const fitting = excluded
    ? []
    : await withLessonsInForce(paths, projectAt(workspace, cwd), (inForce) => findFitting(inForce, prompt));
  const setting = { tokens: config.recall_tokens, given: [], skills: () => [] };
  const { lessons, context, tokens } = recall(fitting ?? [], prompt, setting);
  if (flags.json) {
    const listed = lessons.map(({ lesson: { id, name, title, form, scope }, fit }) => {
      return { id, name, title, form, scope, fit: Number(fit.toFixed(2)) };
    });
    printJson({ lessons: listed, context, tokens });
  } else if (context) print(context);
  else if (excluded) warn('Nothing: "scope" or "exclude_projects" keeps this folder out.');
  else warn(fitting?.length ? 'Nothing: "recall_tokens" or a skill limit keeps out what fits.' : 'Nothing fits.');
}
