import { plural } from '../../text/cut.js';
import type { Health } from '../health.js';
import { type Child, h } from './dom.js';
import { formatAgo, joinFacts } from './format.js';
import type { Page } from './page.js';
import { button, notice } from './widgets.js';

export function describeLoop({ daemon }: Pick<Health, 'daemon'>): string {
  return joinFacts(
    daemon.running ? 'The background loop is running' : 'No background loop is running',
    daemon.last_pass ? `last pass ${formatAgo(daemon.last_pass)}` : 'no pass on record',
    daemon.next_pass !== null && `next ${formatAgo(daemon.next_pass)}`,
  );
}

/** The dashboard has the problems in full. */
export function renderAlerts(page: Page, { alerts, problems }: Pick<Health, 'alerts' | 'problems'>): Child {
  return [
    alerts.map(({ text, command }) => notice('warn', text, command && [' ', h('code', '', command)])),
    problems.length > 0 &&
      notice(
        'warn',
        `Mining has ${plural(problems.length, 'problem')}. `,
        button('See the dashboard', () => page.open('dashboard'), { kind: 'quiet' }),
      ),
  ];
}
