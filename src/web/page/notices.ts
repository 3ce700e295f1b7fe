// What a reviewer should know before reading on.
import type { TextFields } from '../../model/candidate.js';
import type { CandidateDetail } from '../reading.js';
import { type Child, h } from './dom.js';
import type { Page } from './page.js';
import { button, chip, notice, section } from './widgets.js';

export function renderNotices(
  page: Page,
  { status, held, comment, rivals, signals, proposal }: CandidateDetail,
): Child {
  const unseen = signals.ungrounded_commands ?? [];
  return [
    proposal?.withdrawn && notice('info', `Withdrawn: ${proposal.withdrawn}`),
    held && !proposal && notice('info', `Held back from the queue because ${held}. You can still install it.`),
    status === 'rejected' && notice('info', comment ? `You rejected this: “${comment}”` : 'You rejected this.'),
    status === 'installed' && notice('info', proposal ? 'This was applied.' : 'This is installed.'),
    rivals.map((rival) => {
      const open = (): void =>
        page.open(
          rival.status === 'pending' ? 'queue' : rival.status === 'installed' ? 'lessons' : 'scratch',
          rival.id,
        );
      return notice(
        'warn',
        'Says the opposite of ',
        button(rival.title, open, { kind: 'quiet' }),
        ` (${rival.status})`,
      );
    }),
    unseen.length > 0 &&
      notice(
        'warn',
        'Commands that appear nowhere in its evidence: ',
        unseen.map((command) => [h('code', '', command), ' ']),
      ),
  ];
}

export function renderGuard({ response_guard: guard }: TextFields): Child {
  if (!guard) return null;
  const terms = (label: string, list: string[] = []): Child =>
    list.length > 0 &&
    h(
      'div',
      'chips',
      h('span', 'muted', label),
      list.map((term) => chip(term)),
    );
  const lists = [
    terms('Never', guard.forbidden_terms),
    terms('Only with evidence', guard.strict_terms),
    terms('Counts as evidence', guard.evidence_markers),
    terms('Admits a gap', guard.gap_markers),
  ];
  return section('Response guard', 'Checks the agent’s replies', h('div', 'stack close', lists));
}
