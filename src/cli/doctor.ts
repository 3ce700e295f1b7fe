import { diagnose } from '../doctor/doctor.js';
import { print, printJson } from './output.js';
import { createProgram, runProgram } from './program.js';
import { serviceSpec } from './service.js';
import { openWorkspaceOrFault } from './workspace.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram('doctor', 'Check the set-up, and say how to mend each fault. No model is called.');
  await runProgram(program.option('--json', 'print JSON').action(doctor), args);
}

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const { workspace, fault } = openWorkspaceOrFault();
  const checks = await diagnose(workspace, serviceSpec(), fault);
  const healthy = checks.every((check) => check.status !== 'fault');
  if (!healthy) process.exitCode = 1;
  if (json) return printJson({ ok: healthy, checks });
  for (const { name, status, detail, remedy } of checks) {
    print(`${status.padEnd(9)}${name}: ${detail}${remedy ? `\n${' '.repeat(9)}${remedy}` : ''}`);
  }
}
