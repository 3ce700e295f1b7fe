// The queue, and the search over every candidate.
import type { CandidateRecord } from '../../../state/generated/candidate.js';
import { plural } from '../../text/cut.js';
import type { CandidateRow } from '../reading.js';
import { CandidatePane } from './candidate-pane.js';
import { type Child, h } from './dom.js';
import { capitalize, joinFacts } from './format.js';
import type { Page, View } from './page.js';
import { Split } from './split.js';
import { button, chip, emptyState, searchBox, segmented } from './widgets.js';

export function createQueue(page: Page, selected?: string): View {
  return new Split<CandidateRow>(page, {
    label: 'Pending candidates, best first',
    selected,
    load: () => page.call('candidates', { status: 'pending' }),
    renderRow: (row) => renderRow(row, false),
    renderEmpty: () => (page.overview.scratch === 0 ? renderFirstRun() : renderDone(page)),
    openPane: (id) => new CandidatePane(page, id),
  });
}

export function createScratch(page: Page, selected?: string): View {
  const filter: { query: string; status?: CandidateRecord['status'] } = { query: '' };
  const change = (changes: Partial<typeof filter>): void => {
    Object.assign(filter, changes);
    view.reload();
  };
  const view: Split<CandidateRow> = new Split(page, {
    label: 'Candidates',
    selected,
    controls: [
      searchBox('Search every candidate', (query) => change({ query })),
      segmented<'all' | 'scratch' | 'rejected'>(
        'Show',
        [
          ['all', 'All'],
          ['scratch', 'Held back'],
          ['rejected', 'Rejected'],
        ],
        'all',
        (status) => change({ status: status === 'all' ? undefined : status }),
      ),
    ],
    load: () => page.call('candidates', filter),
    renderRow: (row) => renderRow(row, true),
    renderEmpty: () =>
      page.overview.scratch === 0
        ? emptyState(
            'gem',
            'Scratch is empty',
            h('p', '', 'Every candidate is kept here, also those that scored too low for the queue.'),
          )
        : emptyState('search', 'No candidate matches', h('p', '', 'Try fewer words, or another filter.')),
    openPane: (id) => new CandidatePane(page, id),
  });
  return view;
}

function renderRow({ title, kind, status, occurrences, composite, risk }: CandidateRow, withStatus: boolean): Child {
  const facts = joinFacts(capitalize(kind), occurrences > 0 && plural(occurrences, 'session'));
  return [
    h('span', 'row-title', title),
    h('span', { class: 'row-score', title: 'Score' }, composite.toFixed(2)),
    h(
      'span',
      'row-facts',
      facts,
      withStatus && status !== 'scratch' && chip(status, status === 'installed' ? 'good' : ''),
      risk.length > 0 && chip('risk', 'bad'),
    ),
  ];
}

function renderFirstRun(): Child {
  return emptyState(
    'gem',
    'Nothing has been mined yet',
    h(
      'p',
      '',
      'Run a pass over your agents’ transcripts. What it finds appears here at once, and nothing is installed until you say so.',
    ),
    h('code', 'command', 'skillmine'),
  );
}

function renderDone(page: Page): Child {
  return emptyState(
    'check',
    'The queue is clear',
    h('p', '', 'New candidates appear here as they are mined.'),
    h(
      'div',
      'chips',
      button('See what is installed', () => page.open('lessons')),
      button('Search scratch', () => page.open('scratch')),
    ),
  );
}
