import { Argument, type Command } from 'commander';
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
import { parseCount } from './flags.js';
import { printNext } from './next.js';
import { print, printJson, warn } from './output.js';
import { openWithoutConfig, openWorkspace, thisProgram } from './workspace.js';

const INTERVAL = ['--interval <seconds>', 'between passes, in place of interval_seconds', parseCount] as const;

export function addCommands(program: Command): void {
  const service = program.command('service').description('Run the loop as a service of the operating system.');
  service
    .command('install')
    .description('start the loop now, and at every login')
    .option(...INTERVAL)
    .action(install);
  service.command('uninstall').description('stop the loop, and remove the service').action(removeService);
  service
    .command('status')
    .description('whether the service is installed and running')
    .option('--json', 'print JSON')
    .action(showService);
  service
    .command('print')
    .description('write the definition to stdout')
    .addArgument(new Argument('<kind>').choices(['launchd', 'systemd', 'schtasks']))
    .option(...INTERVAL)
    .action((kind: ServiceKind, { interval }: { interval?: number }) => {
      process.stdout.write(renderService(kind, serviceSpec(interval)));
    });
}

export function serviceSpec(intervalSeconds?: number): ServiceSpec {
  const { host, paths } = openWithoutConfig();
  return { ...thisProgram(), host, stateHome: paths.home, intervalSeconds };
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
  else if (installed) print(`Installed as ${definition}, and ${running ? 'running' : 'not running'}.`);
  else print('Not installed. Run "skillmine service install".');
}

function report({ notes }: ServiceChange, result: string): void {
  for (const note of notes) warn(note);
  print(result);
}
