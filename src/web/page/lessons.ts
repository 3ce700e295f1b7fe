// Installed lessons and memories, by project.
import type { Form } from '../../../state/generated/lesson.js';
import type { LessonRow } from '../reading.js';
import { type Child, h } from './dom.js';
import { renderVerdict } from './effect.js';
import { capitalize, shortenPath } from './format.js';
import { LessonPane } from './lesson-pane.js';
import type { Page, View } from './page.js';
import { Split } from './split.js';
import { button, chip, emptyState } from './widgets.js';

export function createLessons(page: Page): View {
  const forms = Object.entries(page.overview.forms).map(([form, { plural }]): [string, string] => [form, plural]);
  return new Split<LessonRow>(page, {
    view: 'lessons',
    label: 'Lessons',
    search: { noun: 'lesson', label: 'Filter by words or project', filters: [['all', 'All'], ...forms] },
    load: ({ query, show, selected: id }) =>
      page.call('lessons', { query, id, form: (show || undefined) as Form | undefined }),
    groupOf: ({ project }) => shortenPath(project, page.overview.home) || 'Everywhere',
    renderRow,
    renderEmpty: () =>
      emptyState(
        'gem',
        'Nothing is installed yet',
        h('p', '', 'What you approve is listed here, with whether it seems to hold.'),
        button('Go to the queue', () => page.open('queue')),
      ),
    openPane: (id) => new LessonPane(page, id),
  });
}

function renderRow({ title, form, status, pinned, verdict }: LessonRow): Child {
  return [
    h('span', `row-title ${status}`, title),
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
