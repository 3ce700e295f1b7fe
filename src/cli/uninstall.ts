import { existsSync } from 'node:fs';
import { SkillmineError } from '../core/errors.js';
import { purgeState, removeCommandLink, removeExtension } from '../run/uninstall.js';
import { confirm } from './confirm.js';
import { disconnectEveryAgent } from './disconnect.js';
import { isInteractive, print, reportError } from './output.js';
import { createProgram, runProgram } from './program.js';
import { removeService } from './service.js';
import { openWorkspaceOrFault } from './workspace.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram('uninstall', 'Remove all that skillmine put in place. Approved skills and rules stay.')
    .option('--purge', 'also delete the config, the logs and the state, which holds the queue and the memories')
    .action(uninstall);
  await runProgram(program, args);
}

async function uninstall({ purge }: { purge?: boolean }): Promise<void> {
  const { workspace } = openWorkspaceOrFault();
  const { home } = workspace.paths;
  const hasState = existsSync(home);
  const notice = `--purge deletes the config, the queue, your decisions and your approved memories in ${home}.`;
  if (purge && hasState && isInteractive() && !(await confirm(notice, 'Go on?')))
    throw new SkillmineError('Nothing was removed.');
  // A step that fails does not keep the others from running.
  for (const step of [
    removeService,
    disconnectEveryAgent,
    () => removeExtension(workspace.host).then((done) => done && print('Removed the VS Code extension.')),
  ])
    await step().catch(reportError);
  if (process.exitCode) return;

  if (purge) await purgeState(workspace.paths);
  const link = removeCommandLink(workspace.host);
  if (link) print(`Removed ${link}.`);
  if (hasState)
    print(
      purge ? `Deleted the state in ${home}, memories included.` : `The state in ${home} was kept. --purge deletes it.`,
    );
  print('Approved skills and rules stay where they are.');
}
