import { readStatus, type Status } from '../run/pass/status.js';
import { plural } from '../text/cut.js';
import { noteLossShown } from './loss.js';
import { printNext } from './next.js';
import { print, printJson } from './output.js';
import { describeSpend } from './wording.js';
import { openWorkspaceOrFault } from './workspace.js';

export async function showStatus({ json }: { json?: boolean }): Promise<void> {
  const { workspace, fault } = openWorkspaceOrFault();
  const status = await readStatus(workspace, fault);
  noteLossShown(status.problems);
  if (json) return printJson(status);
  print(describeStatus(status, fault !== null));
  if (status.problems.length === 0) await printNext(workspace);
}

function describeStatus(status: Status, paused: boolean): string {
  const { daemon, spend, routes, problems } = status;
  const sources = status.sources.filter((source) => source.files + source.tasks > 0);
  const mining = routes.map(({ backend, origins }) => `${backend} for ${origins?.join(', ') ?? 'everything'}`);
  if (routes.every((route) => route.origins))
    mining.push(routes.length > 0 ? 'local rules for the rest' : 'local rules');
  const rows = [
    [
      'Queue',
      `${status.pending} pending, ${status.installed} installed, ${status.decided} decided, of ${plural(status.scratch, 'candidate')}`,
    ],
    [
      'Backlog',
      plural(status.backlog, 'moment') +
        (status.seen_by_rules > 0 ? `, and ${status.seen_by_rules} that only the rules have seen` : ''),
    ],
    ...sources.map((each) => [
      'Source',
      `${each.name}: ${plural(each.files, 'file')}, ${plural(each.tasks, 'task')}, ${plural(each.skipped_lines, 'line')} skipped`,
    ]),
    ['Mining', paused ? 'none, until the config is mended' : mining.join('; ')],
    ...(status.advice ? [['Model', status.advice]] : []),
    ['Today', describeSpend(spend.today)],
    ['In all', describeSpend(spend.total)],
    ['Loop', daemon.running ? `running (pid ${daemon.pid})` : 'not running'],
    ['Last pass', daemon.last_pass ?? 'never'],
    ...(daemon.next_pass ? [['Next pass', daemon.next_pass]] : []),
    ...(problems.length > 0 ? problems.map((problem) => ['Problem', problem]) : [['Problems', 'none']]),
  ];
  return rows.map(([label = '', value]) => `${label.padEnd(11)}${value}`).join('\n');
}
