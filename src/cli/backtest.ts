import { resolve } from 'node:path';
import { type Backtest, backtest } from '../agents/checks/backtest.js';
import { limitToPackage } from '../agents/checks/trees.js';
import { type Check, checksOf } from '../core/check.js';
import { UsageError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { checkEdits } from '../lessons/review/edits.js';
import { planInstall } from '../lessons/review/install.js';
import { resolveCandidate, resolveLesson } from '../lessons/review/resolve.js';
import { suggestInstall } from '../lessons/review/suggest.js';
import { knownProjects, projectAt } from '../read/project/known.js';
import { partitionOf } from '../read/project/projects.js';
import { readSources } from '../run/pass/read/read.js';
import { findLessons } from '../store/lessons.js';
import { acquireLock } from '../store/lock.js';
import type { Store } from '../store/store.js';
import { answer, type Flags, JSON_FLAG, readEdits } from './answer.js';
import { describeTrial } from './check-text.js';
import { showProgress } from './output.js';
import { createProgram, runProgram } from './program.js';

interface BacktestFlags extends Flags {
  project?: string;
  all?: boolean;
}

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'backtest',
    'Show what a check would have stopped in your past sessions. It calls no model.',
  )
    .argument('[id]', 'a candidate or a lesson that has a check')
    .option(
      '--edits <file>',
      'JSON with a "check" to try, such as {"check": {"forbid": "git commit --amend"}}; - for stdin',
    )
    .option('--project <folder>', 'try it in this project only')
    .option('--all', 'list every hit')
    .option(...JSON_FLAG)
    .action((id: string | undefined, flags: BacktestFlags) => {
      if (id === undefined && flags.edits === undefined) throw new UsageError('Give an id, or --edits FILE.');
      const edits = checkEdits(readEdits(flags) ?? {});
      const work = async (store: Store, workspace: Workspace): Promise<Backtest> => {
        await readNew(store, workspace);
        const stored = id === undefined ? { checks: [], project: '' } : findChecks(store, workspace, id);
        const checks = edits.check === undefined ? stored.checks : checksOf(edits);
        if (checks.length === 0) throw new UsageError(`${id ?? flags.edits} has no "check" to try.`);
        const project = flags.project ? projectAt(workspace, resolve(flags.project)) : stored.project;
        const limited = flags.project ? limitToPackage(checks, flags.project, workspace) : checks;
        return backtest(store, workspace, limited, project, flags.all ? Infinity : undefined);
      };
      return answer(flags, work, ({ checks }) => checks.map((trial) => describeTrial(trial).join('\n')).join('\n\n'));
    });
  await runProgram(program, args);
}

/** Reads the new transcripts, unless a running pass holds the lock and is reading them already. */
async function readNew(store: Store, workspace: Workspace): Promise<void> {
  const release = acquireLock(workspace.paths, 'miner');
  try {
    if (release) await readSources(store, workspace, { readOnly: true, onProgress: showProgress });
  } finally {
    showProgress('');
    release?.();
  }
}

function findChecks(store: Store, workspace: Workspace, reference: string): { checks: Check[]; project: string } {
  const candidate = findLessons(store, reference).length > 0 ? null : resolveCandidate(store, reference);
  const plan = candidate && planInstall(store, workspace, candidate, suggestInstall(candidate));
  if (plan?.obstacle) throw plan.obstacle;
  const lesson = plan ? plan.lessons?.[0] : resolveLesson(store, reference);
  return { checks: checksOf(lesson ?? {}), project: lesson ? partitionOf(knownProjects(workspace.paths), lesson) : '' };
}
