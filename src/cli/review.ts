import type { Command } from 'commander';
import { toRecord } from '../core/candidate.js';
import { listQueue, searchCandidates, showCandidate } from '../lessons/review/queue.js';
import { countCandidates, listCandidates } from '../store/candidates.js';
import { answer, type Flags, JSON_FLAG } from './answer.js';
import { describeCandidate, tabulate } from './candidate-text.js';
import { createProgram, runProgram } from './program.js';
import { addDeciding } from './review-decide.js';
import { reviewInTerminal } from './review-session.js';
import { openWorkspace } from './workspace.js';

export async function run(args: string[]): Promise<void> {
  if (args.length === 0 && process.stdin.isTTY && process.stdout.isTTY) return reviewInTerminal(openWorkspace());
  const program = createProgram(
    'review',
    'See the queue, and decide on it. On a terminal, with no command: one by one.',
  );
  addReading(program);
  addDeciding(program);
  await runProgram(program, /^$|^--(?:json|all)$/.test(args[0] ?? '') ? ['list', ...args] : args);
}

function addReading(program: Command): void {
  program
    .command('list')
    .description('the pending candidates, best first')
    .option('--all', 'take in scratch and decided candidates')
    .option(...JSON_FLAG)
    .action((flags: Flags & { all?: boolean }) =>
      answer(flags, (store, workspace) => listQueue(store, workspace, flags), tabulate, [
        'mine',
        'review',
        'connect',
        'service',
      ]),
    );
  program
    .command('show <id>')
    .description('one candidate, with its evidence and score')
    .option('--explain', 'with the parts of its score')
    .option(...JSON_FLAG)
    .action((id: string, flags: Flags & { explain?: boolean }) =>
      answer(
        flags,
        (store, workspace) => showCandidate(store, workspace, id),
        (view) => describeCandidate(view, flags.explain),
      ),
    );
  program
    .command('search <words...>')
    .description('candidates of any status that hold these words')
    .option(...JSON_FLAG)
    .action((words: string[], flags: Flags) =>
      answer(
        flags,
        (store, workspace) => searchCandidates(store, workspace, words.join(' ')),
        (found) => (found.length > 0 ? tabulate(found) : 'No candidate holds all of these words.'),
      ),
    );
  program
    .command('count')
    .description('how many candidates there are of each kind')
    .option(...JSON_FLAG)
    .action((flags: Flags) =>
      answer(flags, countCandidates, (counts) =>
        Object.entries(counts)
          .map(([kind, count]) => `${kind.padEnd(11)}${count}`)
          .join('\n'),
      ),
    );
  program
    .command('export-pending')
    .description('the pending candidates as they are stored, best first')
    .option(...JSON_FLAG)
    .action(() => answer({ json: true }, (store) => listCandidates(store, 'pending').map(toRecord), String));
}
