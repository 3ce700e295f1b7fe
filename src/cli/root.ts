import { readFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { nearestOf } from '../config/faults.js';
import { shippedPath } from '../config/paths.js';
import { UsageError } from '../core/errors.js';
import { COMMANDS } from './commands.js';
import { parseCount } from './flags.js';
import { dryRun, type PassFlags, pass, selfTest } from './pass.js';
import { showStatus } from './status.js';

const DESCRIPTION = `Finds what you keep telling your coding agents, and makes lessons of it. The first steps:

  skillmine repeats          see what you repeat
  skillmine                  read new transcripts, and mine them within budget
  skillmine review           approve the lessons that you want
  skillmine connect          let your agents recall them and obey their checks
  skillmine service install  keep mining in the background`;

interface RootFlags extends PassFlags {
  dryRun?: boolean;
  selfTest?: boolean;
  status?: boolean;
  loop?: true | number;
}

export function addCommands(program: Command, [first = '-']: string[]): void {
  if (!first.startsWith('-')) {
    const nearest = nearestOf(first, [...COMMANDS.map(({ name }) => name), '--status', '--help']);
    throw new UsageError(`unknown command "${first}". Did you mean "${nearest}"?`);
  }
  const { version } = JSON.parse(readFileSync(shippedPath('package.json'), 'utf8'));
  const modes = ['dryRun', 'selfTest', 'status', 'full', 'remine'];
  const exclusive = (option: Option): Option =>
    option.conflicts(modes.filter((name) => name !== option.attributeName()));
  const loop = new Option('--loop [seconds]', 'stay in the foreground: a pass now, then on schedule');
  program
    .description(DESCRIPTION)
    .version(version)
    .option('--full', 'read all history again; what is mined is not paid for again')
    .option('--remine', 'mine all history again, and pay for it')
    .option('--dry-run', 'print the prompts that would be sent; call nothing and change nothing')
    .addOption(exclusive(new Option('--self-test', 'run the whole pipeline on a bundled sample')))
    .addOption(exclusive(new Option('--status', 'show counts, spend and problems')))
    .addOption(exclusive(loop.argParser(parseCount).conflicts(['json', 'allowModel'])))
    .option('--allow-model', 'ask whether a model may be used, even after a "no"; then run a pass')
    .option('--json', 'print the result as JSON')
    .action(dispatch);
  // Listed for the help and for suggestions. main.ts runs them.
  for (const { name, summary, group } of COMMANDS) program.command(name).description(summary).helpGroup(`${group}:`);
  program.hook('preSubcommand', (_, command) => program.error(`error: "${command.name()}" must come before its flags`));
}

async function dispatch(options: RootFlags): Promise<void> {
  if (options.status) return showStatus(options);
  if (options.loop) return (await import('./loop.js')).loop(options.loop === true ? undefined : options.loop);
  if (options.selfTest) return selfTest(options);
  if (options.dryRun) return dryRun(options);
  return pass(options);
}
