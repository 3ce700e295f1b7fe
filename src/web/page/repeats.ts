// What the person keeps saying, best first.

import type { PageRequest } from '../../../state/generated/request.js';
import { plural } from '../../text/cut.js';
import type { Standing } from '../reading.js';
import type { RepeatRow } from '../repeats.js';
import { renderSparkline } from './chart.js';
import { type Child, h } from './dom.js';
import type { Page, View } from './page.js';
import { RepeatPane } from './repeat-pane.js';
import { Split } from './split.js';
import { showToast } from './toast.js';
import { button, chip, emptyState } from './widgets.js';

const COVERS: Partial<Record<Standing, Parameters<typeof chip>>> = {
  pending: ['in the queue'],
  installed: ['has a lesson', 'good'],
  rejected: ['lesson rejected'],
  archived: ['lesson archived'],
};

export function createRepeats(page: Page): View {
  const filters: [Required<PageRequest>['repeats'], string][] = [
    ['top', 'Top 20'],
    ['all', 'All'],
    ['dismissed', 'Dismissed'],
  ];
  return new Split<RepeatRow>(page, {
    view: 'repeats',
    label: 'What you keep saying, best first',
    search: { noun: 'repeat', label: 'Search what you said', filters },
    load: ({ query, show, selected: id }) =>
      page.call('repeats', { query, id, repeats: (show || undefined) as PageRequest['repeats'] }),
    renderRow,
    renderEmpty: () => renderEmpty(page),
    openPane: (id) => new RepeatPane(page, id),
  });
}

function renderRow({ label, sessions, turns, trend, written, cover, sorted_by: sortedBy }: RepeatRow): Child {
  const covered = cover && COVERS[cover.standing];
  return [
    h('span', 'row-title', label),
    renderSparkline(trend, 'Your history, from start to end'),
    h(
      'span',
      'row-facts',
      `${plural(turns, 'time')} in ${plural(sessions, 'session')}`,
      sortedBy === 'words' && chip('by words'),
      written && chip('written down', 'warn'),
      covered && chip(...covered),
    ),
  ];
}

function renderEmpty(page: Page): Child {
  const read = async (): Promise<void> => {
    showToast('Reading your sessions…');
    showToast(await page.call('readSessions'));
    await page.refresh();
  };
  return emptyState(
    'gem',
    'No repeats yet',
    h(
      'p',
      '',
      'A repeat is something that you told your agents in three sessions or more. Finding them takes no model.',
    ),
    button('Read new sessions', read),
  );
}
