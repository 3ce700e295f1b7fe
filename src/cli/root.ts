import { readFileSync } from 'node:fs';
import { Option } from 'commander';
import { nearestOf } from '../config/faults.js';
import { shippedPath } from '../config/package-root.js';
import { UsageError } from '../core/errors.js';
import { COMMANDS } from './commands.js';
import { dryRun } from './dry-run.js';
import { pass } from './pass.js';
import { createProgram, parseSeconds, runProgram } from './program.js';
import type { RootOptions } from './root-options.js';
import { selfTest } from './self-test.js';
import { showStatus } from './status.js';

const DESCRIPTION = `Finds what you keep telling your coding agents, and makes lessons of it. The first steps:

  skillmine repeats          see what you repeat
  skillmine                  read new transcripts, and mine them within budget
  skillmine review           approve the lessons that you want
  skillmine connect          let your agents recall them and obey their checks
  skillmine service install  keep mining in the background`;

export async function run(args: string[]): Promise<void> {
  const { version } = JSON.parse(readFileSync(shippedPath('package.json'), 'utf8'));
  const program = createProgram('', DESCRIPTION)
    .version(version)
    .option('--full', 'read all history again; what is mined is not paid for again')
    .option('--remine', 'mine all history again, and pay for it')
    .option('--dry-run', 'print the prompts that would be sent; call nothing and change nothing')
    .addOption(
      new Option('--self-test', 'run the whole pipeline on a bundled sample').conflicts(['dryRun', 'full', 'remine']),
    )
    .addOption(
      new Option('--status', 'show counts, spend and problems').conflicts(['dryRun', 'selfTest', 'full', 'remine']),
    )
    .addOption(
      new Option('--loop [seconds]', 'stay in the foreground: a pass now, then on schedule')
        .argParser(parseSeconds)
        .conflicts(['dryRun', 'selfTest', 'status', 'full', 'remine', 'json', 'allowModel']),
    )
    .option('--allow-model', 'ask whether a model may be used, even after a "no"; then run a pass')
    .option('--json', 'print the result as JSON')
    .action(dispatch);
  // Listed for the help and for suggestions. main.ts runs them.
  for (const { name, summary, group } of COMMANDS) program.command(name).description(summary).helpGroup(`${group}:`);
  const [first = '-'] = args;
  if (!first.startsWith('-')) {
    const nearest = nearestOf(first, [...COMMANDS.map(({ name }) => name), '--status', '--help']);
    throw new UsageError(`unknown command "${first}". Did you mean "${nearest}"?`);
  }
  await runProgram(program, args);
}

async function dispatch(options: RootOptions): Promise<void> {
  if (options.status) return showStatus(options);
  if (options.loop) return (await import('./loop.js')).loop(options.loop === true ? undefined : options.loop);
  if (options.selfTest) return selfTest(options);
  if (options.dryRun) return dryRun(options);
  return pass(options);
}
