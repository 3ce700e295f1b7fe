// The screens that are lists: what each loads, and how its rows and its emptiness look.
import type { PageRequest } from '../../../state/generated/request.js';
import type { ListName } from '../../lessons/review/repeats.js';
import { capitalize, plural } from '../../text/cut.js';
import type { CandidateRow, LessonRow, Standing } from '../reading.js';
import type { RepeatRow } from '../repeats.js';
import { CandidatePane } from './candidate-pane.js';
import { renderSparkline } from './chart.js';
import { type Child, h } from './dom.js';
import { renderVerdict } from './effect.js';
import { joinFacts, shortenPath } from './format.js';
import { LessonPane } from './lesson-pane.js';
import type { Page, Part, ViewName } from './page.js';
import { createRepeatPane } from './repeat-pane.js';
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
    search: 'Search what you said',
    written: 'written down',
    meaning: 'A repeat is something that you told your agents in three sessions or more.',
  },
  mistakes: {
    label: 'What your agents keep getting wrong, costliest first',
    search: 'Search commands and errors',
    written: 'your instructions ask for it',
    meaning: 'A mistake is a call that failed in the same way in three sessions or more.',
  },
};

export function createRepeats(page: Page, list: ListName): Part {
  const { label, search, written, meaning } = WORDING[list];
  const read = async (): Promise<void> => {
    showToast('Reading your sessions…');
    showToast(await page.call('readSessions'));
    await page.refresh();
  };
  return new Split<RepeatRow>(page, {
    view: list,
    label,
    search: { noun: list.slice(0, -1), label: search, filters: { '': 'Top 20', all: 'All', dismissed: 'Dismissed' } },
    load: ({ query, show, selected: id }) =>
      page.call('repeats', { list, query, id, repeats: (show || undefined) as PageRequest['repeats'] }),
    renderRow(row) {
      const covered = row.cover && COVERS[row.cover.standing];
      return renderRow(row.label, renderSparkline(row.trend, 'Your history, from start to end'), [
        `${plural(row.times, 'time')} in ${plural(row.sessions, 'session')}`,
        row.sorted_by === 'words' && chip('by words'),
        row.written && chip(written, 'warn'),
        covered && chip(...covered),
      ]);
    },
    renderEmpty: () =>
      emptyState('gem', `No ${list} yet`, `${meaning} Finding them takes no model.`, button('Read new sessions', read)),
    openPane: (id) => createRepeatPane(page, list, id),
  });
}

export function createQueue(page: Page): Part {
  return new Split<CandidateRow>(page, {
    view: 'queue',
    label: 'Pending candidates, best first',
    load: () => page.call('candidates', { status: 'pending' }),
    renderRow: (row) => renderCandidate(row, false),
    renderEmpty: () => renderEmptyQueue(page),
    openPane: (id) => new CandidatePane(page, id),
  });
}

export function createScratch(page: Page): Part {
  const filters = { '': 'All', scratch: 'Held back', rejected: 'Rejected' };
  return new Split<CandidateRow>(page, {
    view: 'scratch',
    label: 'Candidates',
    search: { noun: 'candidate', label: 'Search every candidate', filters },
    load: ({ query, show, selected: id }) =>
      page.call('candidates', { query, id, status: (show || undefined) as PageRequest['status'] }),
    renderRow: (row) => renderCandidate(row, row.status !== 'scratch'),
    renderEmpty: () =>
      emptyState(
        'gem',
        'Scratch is empty',
        'Every candidate is kept here, also those that scored too low for the queue.',
      ),
    openPane: (id) => new CandidatePane(page, id),
  });
}

export function createLessons(page: Page): Part {
  const forms = Object.fromEntries(Object.entries(page.overview.forms).map(([form, { plural }]) => [form, plural]));
  const hint = 'What you approve is listed here, with whether it seems to hold.';
  const toQueue = button('Go to the queue', () => page.open('queue'));
  return new Split<LessonRow>(page, {
    view: 'lessons',
    label: 'Lessons',
    search: { noun: 'lesson', label: 'Filter by words or project', filters: { '': 'All', ...forms } },
    load: ({ query, show, selected: id }) =>
      page.call('lessons', { query, id, form: (show || undefined) as PageRequest['form'] }),
    groupOf: ({ project }) => shortenPath(project, page.overview.home) || 'Everywhere',
    renderRow: ({ title, form, status, pinned, verdict }) =>
      renderRow(h('span', status, title), null, [
        capitalize(form),
        verdict && renderVerdict(verdict),
        status === 'archived' && chip('archived'),
        pinned && chip('pinned'),
      ]),
    renderEmpty: () => emptyState('gem', 'Nothing is installed yet', hint, toQueue),
    openPane: (id) => new LessonPane(page, id),
  });
}

function renderRow(title: Child, figure: Child, facts: Child): Child {
  return [h('span', 'row-title', title), figure, h('span', 'chips muted row-facts', facts)];
}

function renderCandidate({ title, kind, status, occurrences, score, risk }: CandidateRow, withStatus: boolean): Child {
  return renderRow(title, score !== null && h('b', { class: 'muted', title: 'Score' }, score.toFixed(2)), [
    joinFacts(capitalize(kind), occurrences > 0 && plural(occurrences, 'session')),
    withStatus && chip(status, status === 'installed' ? 'good' : ''),
    risk.length > 0 && chip('risk', 'bad'),
  ]);
}

function renderEmptyQueue(page: Page): Child {
  const { scratch, waiting, hasPassed } = page.overview;
  const command = h('code', 'command', '$ skillmine');
  const go = (label: string, view: ViewName): Child => button(label, () => page.open(view));
  const toScratch = go('Search scratch', 'scratch');
  if (waiting > 0) {
    const title = `${plural(waiting, 'candidate')} will come with the next pass`;
    return emptyState('gem', title, 'Run one now, or find them in scratch.', command, toScratch);
  }
  if (scratch === 0)
    return emptyState(
      'gem',
      hasPassed ? 'No lesson has been found yet' : 'Nothing has been mined yet',
      'A pass reads your agents’ new sessions. What it finds appears here, and nothing is installed until you say so.',
      command,
    );
  const elsewhere = [go('See what you repeat', 'repeats'), go('See what is installed', 'lessons'), toScratch];
  return emptyState('check', 'The queue is clear', 'New candidates appear here as they are mined.', elsewhere);
}
