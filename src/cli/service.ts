import { Argument } from 'commander';
import { shippedPath } from '../config/package-root.js';
import { pathsFor } from '../config/paths.js';
import { lastingNode } from '../core/system/node.js';
import { adviseOnConsent } from '../mine/backends/consent.js';
import {
  installService,
  renderService,
  type ServiceChange,
  type ServiceKind,
  type ServiceSpec,
  serviceStatus,
  uninstallService,
} from '../run/service/service.js';
import { askConsent } from './consent.js';
import { printNext } from './next.js';
import { print, printJson, warn } from './output.js';
import { createProgram, parseSeconds, runProgram } from './program.js';
import { openWorkspace, processHost } from './workspace.js';

const INTERVAL = ['--interval <seconds>', 'between passes, in place of interval_seconds', parseSeconds] as const;

export async function run(args: string[]): Promise<void> {
  const program = createProgram('service', 'Run the loop as a service of the operating system.');
  program
    .command('install')
    .description('start the loop now, and at every login')
    .option(...INTERVAL)
    .action(install);
  program.command('uninstall').description('stop the loop, and remove the service').action(removeService);
  program
    .command('status')
    .description('whether the service is installed and running')
    .option('--json', 'print JSON')
    .action(showService);
  program
    .command('print')
    .description('write the definition to stdout')
    .addArgument(new Argument('<kind>').choices(['launchd', 'systemd', 'schtasks']))
    .option(...INTERVAL)
    .action(
      (kind: ServiceKind, { interval }: { interval?: number }) =>
        void process.stdout.write(renderService(kind, serviceSpec(interval))),
    );
  await runProgram(program, args);
}

export function serviceSpec(intervalSeconds?: number): ServiceSpec {
  const host = processHost();
  const script = shippedPath('dist', 'cli.js');
  return {
    host,
    platform: process.platform,
    stateHome: pathsFor(host).home,
    node: lastingNode(process.execPath),
    script,
    intervalSeconds,
  };
}

export async function removeService(): Promise<void> {
  const change = await uninstallService(serviceSpec());
  report(change, change.changed ? `Removed ${change.definition}.` : 'No service was installed.');
}

async function install({ interval }: { interval?: number }): Promise<void> {
  const workspace = openWorkspace();
  // The service has no terminal to ask on, so the question is put now.
  await askConsent(workspace);
  const advice = adviseOnConsent(workspace, 'unasked');
  if (advice) warn(advice);
  const change = await installService(serviceSpec(interval));
  report(change, `Installed ${change.definition}. The loop is running; "skillmine --status" shows what it does.`);
  await printNext(workspace, ['connect', 'review', 'report']);
}

async function showService({ json }: { json?: boolean }): Promise<void> {
  const { kind, definition, installed, running, foreign } = await serviceStatus(serviceSpec());
  if (json) printJson({ kind, definition, installed, running });
  else if (foreign) print(`Not installed: ${definition} was not written by skillmine.`);
  else
    print(
      installed
        ? `Installed as ${definition}, and ${running ? 'running' : 'not running'}.`
        : 'Not installed. Run "skillmine service install".',
    );
}

function report({ notes }: ServiceChange, result: string): void {
  for (const note of notes) warn(note);
  print(result);
}
