// What a reviewer should know before reading on.

import type { Written } from '../../agents/instructions/written.js';
import type { TextFields } from '../../core/candidate.js';
import type { CandidateDetail, Overview, Standing } from '../reading.js';
import { type Child, h } from './dom.js';
import type { Page, ViewName } from './page.js';
import { chip, code, muted, notice, quietButton, renderPath, section, stack } from './widgets.js';

const OUTCOMES: Partial<Record<Standing, string>> = {
  installed: 'This is installed.',
  archived: 'This became a lesson, which is archived now, so no agent sees it.',
  applied: 'This was applied.',
};
const FOUND_IN: Partial<Record<Standing, ViewName>> = { pending: 'queue', installed: 'lessons', archived: 'lessons' };

export function renderNotices(page: Page, candidate: CandidateDetail): Child {
  const { status, standing, held, comment, rivals, signals, proposal, written } = candidate;
  const unseen = (signals.ungrounded_commands ?? []).map((command) => [code(command), ' ']);
  return [
    status !== 'installed' && renderWritten(written, candidate.written_line, candidate.written_note, page.overview),
    status === 'scratch' && proposal?.withdrawn && notice('info', `Withdrawn: ${proposal.withdrawn}`),
    held && !proposal && notice('info', `Held back from the queue because ${held}. You can still install it.`),
    status === 'rejected' && notice('info', comment ? `You rejected this: “${comment}”` : 'You rejected this.'),
    status === 'installed' && notice('info', OUTCOMES[standing]),
    rivals.map(({ id, title, status }) =>
      notice('warn', 'Says the opposite of ', linkTo(page, title, status, id), ` (${status})`),
    ),
    unseen.length > 0 && notice('warn', 'Commands that appear nowhere in its evidence: ', unseen),
  ];
}

/** A line of the user's own instructions, and what it has to do with this. */
export function renderWritten(written: Written | null, line: string, note: Child, { home }: Overview): Child {
  if (!written) return null;
  const place = renderPath(`${written.file}:${written.line}`, home);
  return notice('warn', h('b', '', note), h('p', '', line && `“${line}” `, place));
}

export function linkTo(page: Page, title: string, standing: Standing, id: string): Child {
  return quietButton(title, () => page.open(viewOf(standing), id));
}

export function viewOf(standing: Standing): ViewName {
  return FOUND_IN[standing] ?? 'scratch';
}

export function renderGuard({ response_guard: guard }: TextFields): Child {
  if (!guard) return null;
  const lists = {
    Never: guard.forbidden_terms,
    'Only with evidence': guard.strict_terms,
    'Counts as evidence': guard.evidence_markers,
    'Admits a gap': guard.gap_markers,
  };
  const rows = Object.entries(lists).map(([label, terms = []]) => {
    const chips = terms.map((term) => chip(term));
    return chips.length > 0 && h('div', 'chips', muted(label), chips);
  });
  return section('Response guard', 'Checks the agent’s replies', stack(rows));
}
