// What a reviewer should know before reading on.
import type { TextFields } from '../../core/candidate.js';
import type { CandidateDetail, Overview, Standing } from '../reading.js';
import { type Child, h } from './dom.js';
import { shortenPath } from './format.js';
import type { ViewName } from './kept.js';
import type { Page } from './page.js';
import { button, chip, notice, section } from './widgets.js';

const OUTCOMES: Partial<Record<Standing, string>> = {
  installed: 'This is installed.',
  archived: 'This became a lesson, which is archived now, so no agent sees it.',
  applied: 'This was applied.',
};
const FOUND_IN: Partial<Record<Standing, ViewName>> = { pending: 'queue', installed: 'lessons', archived: 'lessons' };

export function renderNotices(page: Page, candidate: CandidateDetail): Child {
  const { status, standing, held, comment, rivals, signals, proposal } = candidate;
  const unseen = signals.ungrounded_commands ?? [];
  return [
    status !== 'installed' && renderWritten(candidate, page.overview),
    status === 'scratch' && proposal?.withdrawn && notice('info', `Withdrawn: ${proposal.withdrawn}`),
    held && !proposal && notice('info', `Held back from the queue because ${held}. You can still install it.`),
    status === 'rejected' && notice('info', comment ? `You rejected this: “${comment}”` : 'You rejected this.'),
    status === 'installed' && notice('info', OUTCOMES[standing]),
    rivals.map((rival) => {
      const open = (): void => page.open(viewOf(rival.status), rival.id);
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

export function renderWritten(
  {
    written,
    written_note: note,
    written_line: line,
  }: Pick<CandidateDetail, 'written' | 'written_line'> & { written_note?: string | null | undefined },
  { home }: Overview,
): Child {
  if (!written) return null;
  const place = h('code', '', `${shortenPath(written.file, home)}:${written.line}`);
  return notice('warn', h('b', '', note), h('p', '', line && `“${line}” `, place));
}

export function viewOf(standing: Standing): ViewName {
  return FOUND_IN[standing] ?? 'scratch';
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
