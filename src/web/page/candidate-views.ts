// The queue, and the search over every candidate.
import type { PageRequest } from '../../../state/generated/request.js';
import { plural } from '../../text/cut.js';
import type { CandidateRow } from '../reading.js';
import { CandidatePane } from './candidate-pane.js';
import { type Child, h } from './dom.js';
import { capitalize, joinFacts } from './format.js';
import type { Page, View } from './page.js';
import { Split } from './split.js';
import { button, chip, emptyState } from './widgets.js';

export function createQueue(page: Page): View {
  return new Split<CandidateRow>(page, {
    view: 'queue',
    label: 'Pending candidates, best first',
    load: () => page.call('candidates', { status: 'pending' }),
    renderRow: (row) => renderRow(row, false),
    renderEmpty: () => renderEmptyQueue(page),
    openPane: (id) => new CandidatePane(page, id),
  });
}

export function createScratch(page: Page): View {
  const filters: [string, string][] = [
    ['all', 'All'],
    ['scratch', 'Held back'],
    ['rejected', 'Rejected'],
  ];
  return new Split<CandidateRow>(page, {
    view: 'scratch',
    label: 'Candidates',
    search: { noun: 'candidate', label: 'Search every candidate', filters },
    load: ({ query, show, selected: id }) =>
      page.call('candidates', { query, id, status: (show || undefined) as PageRequest['status'] }),
    renderRow: (row) => renderRow(row, true),
    renderEmpty: () =>
      emptyState(
        'gem',
        'Scratch is empty',
        h('p', '', 'Every candidate is kept here, also those that scored too low for the queue.'),
      ),
    openPane: (id) => new CandidatePane(page, id),
  });
}

function renderRow({ title, kind, status, occurrences, score, risk }: CandidateRow, withStatus: boolean): Child {
  const facts = joinFacts(capitalize(kind), occurrences > 0 && plural(occurrences, 'session'));
  return [
    h('span', 'row-title', title),
    score !== null && h('span', { class: 'row-score', title: 'Score' }, score.toFixed(2)),
    h(
      'span',
      'row-facts',
      facts,
      withStatus && status !== 'scratch' && chip(status, status === 'installed' ? 'good' : ''),
      risk.length > 0 && chip('risk', 'bad'),
    ),
  ];
}

function renderEmptyQueue(page: Page): Child {
  const { scratch, waiting, hasPassed } = page.overview;
  const command = h('code', 'command', 'skillmine');
  const toScratch = button('Search scratch', () => page.open('scratch'));
  if (waiting > 0)
    return emptyState(
      'gem',
      `${plural(waiting, 'candidate')} will come with the next pass`,
      h('p', '', 'Run one now, or find them in scratch.'),
      command,
      toScratch,
    );
  if (scratch === 0)
    return emptyState(
      'gem',
      hasPassed ? 'No lesson has been found yet' : 'Nothing has been mined yet',
      h(
        'p',
        '',
        'A pass reads your agents’ new sessions. What it finds appears here, and nothing is installed until you say so.',
      ),
      command,
    );
  return emptyState(
    'check',
    'The queue is clear',
    h('p', '', 'New candidates appear here as they are mined.'),
    h(
      'div',
      'chips',
      button('See what you repeat', () => page.open('repeats')),
      button('See what is installed', () => page.open('lessons')),
      toScratch,
    ),
  );
}
