import { Command, InvalidArgumentError } from 'commander';

/** A commander program on which wrong usage exits with status 2. Its subcommands inherit that. */
export function createProgram(name: string, description: string): Command {
  return new Command(`skillmine ${name}`.trim())
    .description(description)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));
}

export async function runProgram(program: Command, args: string[]): Promise<void> {
  await program.parseAsync(args, { from: 'user' });
}

export function parseSeconds(text: string): number {
  if (!/^\d{1,8}$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError('Expected a whole number of seconds, 1 or more.');
  return Number(text);
}

/** A day begins by the user's own clock. */
export function parseDate(text: string): number {
  const time = /^\d{4}-\d\d-\d\d(?:$|T)/.test(text)
    ? Date.parse(text.includes('T') ? text : `${text}T00:00`)
    : Number.NaN;
  if (Number.isNaN(time)) throw new InvalidArgumentError('A date is written like 2026-03-01.');
  return time;
}
