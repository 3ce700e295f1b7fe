import { disconnectAgents } from '../agents/connect/connect.js';
import { print } from './output.js';
import { createProgram, runProgram } from './program.js';
import { AGENTS_ARGUMENT, printWirings, thisProgram, wiringSetting } from './wiring.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram('disconnect', 'Take out what "connect" put in. Installed lessons stay.')
    .argument('[agent...]', `${AGENTS_ARGUMENT}; by default, all`)
    .option('--json', 'print JSON')
    .action(async (names: string[], flags: { json?: boolean }) => {
      if (names.length === 0 && !flags.json) await disconnectEveryAgent();
      else printWirings(disconnectAgents(wiringSetting(), thisProgram(), names), 'disconnected', flags.json);
    });
  await runProgram(program, args);
}

/** It reads no config, and prints what it did. False if some agent is still connected. */
export async function disconnectEveryAgent(): Promise<boolean> {
  const wirings = disconnectAgents(wiringSetting(), thisProgram());
  const touched = wirings.filter(({ changed, kept, problem }) => changed.length + kept.length > 0 || problem);
  if (touched.length === 0) print('No agent was connected.');
  printWirings(touched, 'disconnected');
  return wirings.every(({ problem }) => problem === null);
}
