import { readStatus, type Status } from '../run/pass/status.js';
import { plural } from '../text/cut.js';
import { noteLossShown } from './loss.js';
import { printNext } from './next.js';
import { joinLines, print, printJson } from './output.js';
import { describeSpend, localTime } from './wording.js';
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
  const row = (label: string, value: string | null): string | null => value && `${label.padEnd(11)}${value}`;
  const { pending, installed, decided, scratch, seen_by_rules: ruled } = status;
  return joinLines(
    row('Queue', `${pending} pending, ${installed} installed, ${decided} decided, of ${plural(scratch, 'candidate')}`),
    row(
      'Backlog',
      plural(status.backlog, 'moment') + (ruled > 0 ? `, and ${ruled} that only the rules have seen` : ''),
    ),
    sources.map(({ name, files, tasks, skipped_lines: skipped }) =>
      row('Source', `${name}: ${plural(files, 'file')}, ${plural(tasks, 'task')}, ${plural(skipped, 'line')} skipped`),
    ),
    row('Mining', paused ? 'none, until the config is mended' : mining.join('; ')),
    row('Model', status.advice),
    row('Today', describeSpend(spend.today)),
    row('In all', describeSpend(spend.total)),
    row('Loop', daemon.running ? `running (pid ${daemon.pid})` : 'not running'),
    row('Last pass', daemon.last_pass ? localTime(daemon.last_pass) : 'never'),
    row('Next pass', daemon.next_pass && localTime(daemon.next_pass)),
    problems.length > 0 ? problems.map((problem) => row('Problem', problem)) : row('Problems', 'none'),
  );
}
