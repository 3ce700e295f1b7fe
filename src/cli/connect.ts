import { connectAgents } from '../agents/connect/connect.js';
import { SkillmineError } from '../core/errors.js';
import { printNext } from './next.js';
import { createProgram, runProgram } from './program.js';
import { AGENTS_ARGUMENT, printWirings, thisProgram } from './wiring.js';
import { openWorkspace } from './workspace.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram('connect', 'Wire the hooks and the bundled skills into an agent. Safe to repeat.')
    .argument('[agent...]', `${AGENTS_ARGUMENT}; by default, all that are found`)
    .option('--json', 'print JSON')
    .action(async (names: string[], flags: { json?: boolean }) => {
      const workspace = openWorkspace();
      const wirings = connectAgents(workspace, thisProgram(), names);
      if (wirings.length === 0) throw new SkillmineError(`No agent was found. Name one of ${AGENTS_ARGUMENT}.`);
      printWirings(wirings, 'connected', flags.json);
      if (!flags.json && !process.exitCode) await printNext(workspace, ['mine', 'service', 'review', 'report']);
    });
  await runProgram(program, args);
}
