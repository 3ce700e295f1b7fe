// What the templates have in common.
import type { Command } from '../../text/shell/command.js';

/** Under the default thresholds, a `likely` lesson stays in scratch until further sessions show it. */
export const CONFIDENCE = { sure: 0.75, likely: 0.43 };

/** Whether a command can go into a lesson as it is: not cut, on one line, and unable to close its code fence. */
export function isWhole(text: string): boolean {
  return !/[…⏎`]|<</.test(text);
}

/** As it is typed: "npm run codegen" and not "npm codegen". */
export function jobOf({ name, words }: Pick<Command, 'name' | 'words'>): string {
  const [tool = '', ...subcommands] = name;
  const viaRun = subcommands.length > 0 && words[words.indexOf(subcommands[0] ?? '') - 1] === 'run';
  return [tool, ...(viaRun ? ['run'] : []), ...subcommands].join(' ');
}
