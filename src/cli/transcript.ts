import { InvalidArgumentError } from 'commander';
import { VIEW_CHARS, type ViewOptions, viewSession } from '../lessons/capture/view.js';
import { print } from './output.js';
import { createProgram, runProgram } from './program.js';
import { openWorkspace } from './workspace.js';

export async function run(args: string[]): Promise<void> {
  const { usual, least, most } = VIEW_CHARS;
  const program = createProgram('transcript', 'Print the end of a session, redacted, in numbered entries.')
    .argument('[session]', "an id, its start, or a transcript's path; by default the current session")
    .option('--before <number>', 'only entries before this one', numberWithin(1))
    .option('--entry <number>', 'only this entry, at length', numberWithin(1))
    .option('--search <text>', 'only entries that hold this text, in any case')
    .option('--max-chars <number>', `the most to print; ${usual} unless given`, numberWithin(least, most))
    .action(async (session: string | undefined, flags: Omit<ViewOptions, 'cwd'>) =>
      print(await viewSession(openWorkspace(), { ...flags, session, cwd: process.cwd() })),
    );
  await runProgram(program, args);
}

function numberWithin(least: number, most = 999_999_999): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}
