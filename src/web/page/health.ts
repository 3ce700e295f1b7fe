import { plural } from '../../text/cut.js';
import type { Health } from '../health.js';
import type { Child } from './dom.js';
import { formatAgo, joinFacts } from './format.js';
import type { Page } from './page.js';
import { button, notice } from './widgets.js';

const MAX_BRIEF = 3;

export type ShownProblems = Omit<Health, 'daemon'> & { isBrief: boolean };

export function describeLoop({ daemon }: Pick<Health, 'daemon'>): string {
  return joinFacts(
    daemon.running ? 'The background loop is running' : 'No background loop is running',
    daemon.last_pass ? `last pass ${formatAgo(daemon.last_pass)}` : 'no pass on record',
    daemon.next_pass !== null && `next ${formatAgo(daemon.next_pass)}`,
  );
}

/** With `isBrief`, the first few, and a way to the dashboard, which has them all. */
export function renderProblems(page: Page, { problems, loss, isBrief }: ShownProblems): Child {
  const shown = isBrief ? problems.slice(0, MAX_BRIEF) : problems;
  const dismiss = button('Dismiss', () => page.call('dismissLoss').then(() => page.refresh()), { kind: 'quiet' });
  return [
    shown.map((problem) => notice('warn', problem, problem === loss && [' ', dismiss])),
    shown.length < problems.length &&
      notice(
        'warn',
        `${plural(problems.length - shown.length, 'more problem')}. `,
        button('See the dashboard', () => page.open('dashboard'), { kind: 'quiet' }),
      ),
  ];
}
