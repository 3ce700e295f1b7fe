// Installed lessons and memories, by project.
import type { LessonRow } from '../reading.js';
import { type Child, h } from './dom.js';
import { renderVerdict } from './effect.js';
import { capitalize, shortenPath } from './format.js';
import { LessonPane } from './lesson-pane.js';
import type { Page, View } from './page.js';
import { Split } from './split.js';
import { button, chip, emptyState, searchBox, segmented } from './widgets.js';

const MAX_SHOWN = 300;

type Grouped = LessonRow & { group: string };

export function createLessons(page: Page, selected?: string): View {
  const filter = { query: '', form: 'all' };
  let all: Grouped[] | undefined;
  const change = (changes: Partial<typeof filter>): void => {
    Object.assign(filter, changes);
    view.reload();
  };
  const view: Split<Grouped> = new Split(page, {
    label: 'Lessons',
    selected,
    controls: [
      searchBox('Filter by words or project', (query) => change({ query })),
      segmented<string>(
        'Show',
        [
          ['all', 'All'],
          ...Object.entries(page.overview.forms).map(([form, { plural }]): [string, string] => [form, plural]),
        ],
        'all',
        (form) => change({ form }),
      ),
    ],
    async load(isRefilter) {
      if (!all || !isRefilter) all = arrange(await page.call('lessons'), page.overview.home);
      const rows = all.filter((row) => fits(row, filter));
      return {
        rows: rows.filter(({ id }, index) => index < MAX_SHOWN || id === selected),
        more: rows.length > MAX_SHOWN,
      };
    },
    renderRow,
    renderEmpty: () =>
      all?.length
        ? emptyState('search', 'No lesson matches', h('p', '', 'Try fewer words, or another filter.'))
        : emptyState(
            'gem',
            'Nothing is installed yet',
            h('p', '', 'What you approve is listed here, with whether it seems to hold.'),
            button('Go to the queue', () => page.open('queue')),
          ),
    openPane: (id) => new LessonPane(page, id),
  });
  return view;
}

/** The global lessons come first, and in each group the archived come last. */
function arrange(lessons: LessonRow[], home: string): Grouped[] {
  // Two clones of one repository are one project.
  const paths = new Map(lessons.map((lesson) => [lesson.project_id, shortenPath(lesson.project_path, home)]));
  return lessons
    .map((lesson) => ({
      ...lesson,
      group: lesson.scope === 'global' ? 'Everywhere' : (paths.get(lesson.project_id) ?? ''),
    }))
    .sort(
      (a, b) => a.scope.localeCompare(b.scope) || a.group.localeCompare(b.group) || a.status.localeCompare(b.status),
    );
}

function fits(row: Grouped, { query, form }: { query: string; form: string }): boolean {
  const fold = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const text = fold([row.name, row.title, row.description, row.group].join(' '));
  return (
    (form === 'all' || row.form === form) &&
    fold(query)
      .split(/\s+/)
      .every((word) => text.includes(word))
  );
}

function renderRow({ title, name, form, status, pinned, verdict }: Grouped): Child {
  return [
    h('span', `row-title ${status}`, title || name),
    h(
      'span',
      'row-facts',
      capitalize(form),
      verdict && renderVerdict(verdict),
      status === 'archived' && chip('archived'),
      pinned && chip('pinned'),
    ),
  ];
}
