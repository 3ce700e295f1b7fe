import type { Command } from 'commander';
import { placeAnew } from '../lessons/review/misplaced.js';
import { ok } from '../run/doctor/check.js';
import { diagnose } from '../run/doctor/doctor.js';
import { withStore } from '../store/open.js';
import { noteLossShown } from './loss.js';
import { print, printJson } from './output.js';
import { serviceSpec } from './service.js';
import { openWorkspaceOrFault } from './workspace.js';

export function addCommands(program: Command): void {
  program
    .command('doctor')
    .description('Check the set-up, and say how to mend each fault. No model is called.')
    .option('--mend', 'first install again each lesson that no longer reaches its agent, or hides other files')
    .option('--json', 'print JSON')
    .action(doctor);
}

async function doctor({ json, mend }: { json?: boolean; mend?: boolean }): Promise<void> {
  const { workspace, fault } = openWorkspaceOrFault();
  const moved = mend && !fault ? await withStore(workspace, (store) => placeAnew(store, workspace)) : [];
  const mended = moved.map(({ name, targets }) => `${name} is now in ${targets.map(({ path }) => path).join(', ')}`);
  const checks = [
    ...mended.map((detail) => ok('mended', detail)),
    ...(await diagnose(workspace, serviceSpec(), fault)),
  ];
  const healthy = checks.every((check) => check.status !== 'fault');
  if (!healthy) process.exitCode = 1;
  noteLossShown(checks.map(({ detail }) => detail));
  if (json) return printJson({ ok: healthy, checks });
  for (const { name, status, detail, remedy } of checks) {
    print(`${status.padEnd(9)}${name}: ${detail}${remedy ? `\n${' '.repeat(9)}${remedy}` : ''}`);
  }
}
