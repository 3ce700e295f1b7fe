// The commands that wire skillmine into the agents, and take it out again.

import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { agents } from '../../adapters/index.js';
import { connectAgents, disconnectAgents, type Wiring } from '../agents/connect/connect.js';
import { SkillmineError } from '../core/errors.js';
import { purgeState, removeCommandLink, removeExtension } from '../run/uninstall.js';
import { confirm } from './confirm.js';
import type { Flags } from './flags.js';
import { printNext } from './next.js';
import { isInteractive, print, printJson, reportError, warn } from './output.js';
import { removeService } from './service.js';
import { openWithoutConfig, openWorkspace, openWorkspaceOrFault, thisProgram } from './workspace.js';

const CONNECTABLE = agents.flatMap(({ name, connector }) => (connector ? name : [])).join(', ');

export function addCommands(program: Command): void {
  program
    .command('connect')
    .description('Wire the hooks and the bundled skills into an agent. Safe to repeat.')
    .argument('[agent...]', `${CONNECTABLE}; by default, all that are found`)
    .option('--json', 'print JSON')
    .action(connect);
  program
    .command('disconnect')
    .description('Take out what "connect" put in. Installed lessons stay.')
    .argument('[agent...]', `${CONNECTABLE}; by default, all`)
    .option('--json', 'print JSON')
    .action(disconnect);
  program
    .command('uninstall')
    .description('Remove all that skillmine put in place. Approved skills and rules stay.')
    .option('--purge', 'also delete the config, the logs and the state, which holds the queue and the memories')
    .action(uninstall);
}

async function connect(names: string[], { json }: Flags): Promise<void> {
  const workspace = openWorkspace();
  const wirings = connectAgents(workspace, thisProgram(), names);
  if (wirings.length === 0) throw new SkillmineError(`No agent was found. Name one of ${CONNECTABLE}.`);
  printWirings(wirings, 'connected', json);
  if (!json && !process.exitCode) await printNext(workspace, ['mine', 'service', 'review', 'report']);
}

async function disconnect(names: string[], { json }: Flags): Promise<void> {
  const wirings = disconnectAgents(openWithoutConfig(), thisProgram(), names);
  const touched = wirings.filter(({ changed, kept, problem }) => changed.length + kept.length > 0 || problem);
  const shown = names.length > 0 || json ? wirings : touched;
  if (shown.length === 0) print('No agent was connected.');
  printWirings(shown, 'disconnected', json);
}

async function uninstall({ purge }: { purge?: boolean }): Promise<void> {
  const { workspace } = openWorkspaceOrFault();
  const { home } = workspace.paths;
  const hasState = existsSync(home);
  const notice = `--purge deletes the config, the queue, your decisions and your approved memories in ${home}.`;
  if (purge && hasState && isInteractive() && !(await confirm(notice, 'Go on?')))
    throw new SkillmineError('Nothing was removed.');
  // A step that fails does not keep the others from running.
  const removeFromEditor = async (): Promise<void> => {
    if (await removeExtension(workspace.host)) print('Removed the VS Code extension.');
  };
  for (const step of [removeService, () => disconnect([], {}), removeFromEditor]) await step().catch(reportError);
  if (process.exitCode) return;

  if (purge) await purgeState(workspace.paths);
  const link = removeCommandLink(workspace.host);
  if (link) print(`Removed ${link}.`);
  if (hasState && purge) print(`Deleted the state in ${home}, memories included.`);
  else if (hasState) print(`The state in ${home} was kept. --purge deletes it.`);
  print('Approved skills and rules stay where they are.');
}

/** Sets the exit status to 1 if any agent had a problem. */
function printWirings(wirings: Wiring[], verb: 'connected' | 'disconnected', json = false): void {
  if (json) printJson(wirings);
  for (const { title, changed, kept, notice, problem } of wirings) {
    if (problem) {
      warn(`skillmine: ${title} was not ${verb}. ${problem}`);
      process.exitCode = 1;
    } else if (!json) {
      const left = kept.map((path) => `Left alone, since it is not as skillmine wrote it: ${path}`);
      const lines = [...changed, ...left, ...(notice ? [notice] : [])];
      print([`${title} is ${changed.length > 0 ? 'now' : 'already'} ${verb}.`, ...lines].join('\n  '));
    }
  }
}
