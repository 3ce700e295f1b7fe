// What the person keeps saying, and what the agent keeps getting wrong, best first.

import type { PageRequest } from '../../../state/generated/request.js';
import { plural } from '../../text/cut.js';
import type { Standing } from '../reading.js';
import type { RepeatRow } from '../repeats.js';
import { renderSparkline } from './chart.js';
import { type Child, h } from './dom.js';
import type { Page, View } from './page.js';
import { type ListName, RepeatPane } from './repeat-pane.js';
import { Split } from './split.js';
import { showToast } from './toast.js';
import { button, chip, emptyState } from './widgets.js';

const COVERS: Partial<Record<Standing, Parameters<typeof chip>>> = {
  pending: ['in the queue'],
  installed: ['has a lesson', 'good'],
  rejected: ['lesson rejected'],
  archived: ['lesson archived'],
};

const WORDING = {
  repeats: {
    label: 'What you keep saying, best first',
    search: { noun: 'repeat', label: 'Search what you said' },
    written: 'written down',
    meaning: 'A repeat is something that you told your agents in three sessions or more.',
  },
  mistakes: {
    label: 'What your agents keep getting wrong, costliest first',
    search: { noun: 'mistake', label: 'Search commands and errors' },
    written: 'your instructions ask for it',
    meaning: 'A mistake is a call that failed in the same way in three sessions or more.',
  },
};

export function createRepeats(page: Page, list: ListName): View {
  const filters: [Required<PageRequest>['repeats'], string][] = [
    ['top', 'Top 20'],
    ['all', 'All'],
    ['dismissed', 'Dismissed'],
  ];
  return new Split<RepeatRow>(page, {
    view: list,
    label: WORDING[list].label,
    search: { ...WORDING[list].search, filters },
    load: ({ query, show, selected: id }) =>
      page.call('repeats', { list, query, id, repeats: (show || undefined) as PageRequest['repeats'] }),
    renderRow: (row) => renderRow(row, list),
    renderEmpty: () => renderEmpty(page, list),
    openPane: (id) => new RepeatPane(page, list, id),
  });
}

function renderRow(
  { label, sessions, times, trend, written, cover, sorted_by: sortedBy }: RepeatRow,
  list: ListName,
): Child {
  const covered = cover && COVERS[cover.standing];
  return [
    h('span', 'row-title', label),
    renderSparkline(trend, 'Your history, from start to end'),
    h(
      'span',
      'row-facts',
      `${plural(times, 'time')} in ${plural(sessions, 'session')}`,
      sortedBy === 'words' && chip('by words'),
      written && chip(WORDING[list].written, 'warn'),
      covered && chip(...covered),
    ),
  ];
}

function renderEmpty(page: Page, list: ListName): Child {
  const read = async (): Promise<void> => {
    showToast('Reading your sessions…');
    showToast(await page.call('readSessions'));
    await page.refresh();
  };
  return emptyState(
    'gem',
    `No ${list} yet`,
    h('p', '', `${WORDING[list].meaning} Finding them takes no model.`),
    button('Read new sessions', read),
  );
}
