import { DAY_MS } from '../../core/time.js';
import type { ListedMistake } from '../../lessons/report/mistakes.js';
import type { Repeat } from '../../lessons/report/repeats.js';
import type { ListName } from '../../lessons/review/repeats.js';
import { plural } from '../../text/cut.js';
import type { Standing } from '../reading.js';
import type { Detail } from '../repeats.js';
import { renderChart } from './chart.js';
import { askText, showDialog } from './dialogs.js';
import { type Child, h, redrawing } from './dom.js';
import { renderTurns } from './evidence.js';
import { formatAgo, joinFacts } from './format.js';
import { linkTo, renderWritten, viewOf } from './notices.js';
import type { Deciding, Page, Part } from './page.js';
import { button, card, code, notice, paneHead, quietButton, section, select } from './widgets.js';

const MAX_BARS = 26;
const MAX_PROJECTS = 3;
const MAX_LABEL_CHARS = 160;
const KINDS = { request: 'A job that you ask for', wish: 'How you want the work done' };
const COVERS: Partial<Record<Standing, string>> = {
  pending: 'A lesson for it waits in the queue: ',
  installed: 'It has a lesson: ',
  archived: 'Its lesson is archived: ',
  rejected: 'You rejected a lesson for it: ',
};

type Content = Record<'kind' | 'title' | 'verb', string> & Record<'notices' | 'steps' | 'quotes', Child>;

export function createRepeatPane(page: Page, list: ListName, id: string): Part {
  const [body, actions] = [h('div', 'pane-scroll'), h('footer', 'chips actions')];
  const drawBody = redrawing<Detail>(body, (each) =>
    'error' in each ? renderMistake(page, each) : renderRepeat(page, each),
  );
  const drawActions = redrawing<Detail>(actions, (each) => renderActions(page, list, each));
  const refresh = async (): Promise<void> => {
    const detail = await page.call('repeat', { list, id });
    drawBody(detail);
    drawActions(detail);
  };
  return { element: h('article', 'pane', body, actions), refresh };
}

function renderRepeat(page: Page, repeat: Detail<Repeat>): Child {
  const { id, written, evidence } = repeat;
  const move = async (turn: string): Promise<void> => {
    const to = await chooseOther(page, id, 'Move this turn', 'Move');
    if (to !== null) await page.decide('The turn is moved.', 'moveTurn', { id, turn, to });
  };
  const turns = renderTurns(evidence.toReversed(), page.overview, (turn) => quietButton('Move…', () => move(turn.id)));
  return renderDetail(page, repeat, {
    kind: KINDS[repeat.kind],
    title: repeat.label,
    verb: 'You said this',
    notices: [
      renderWritten(written, repeat.written_line, repeat.written_note, page.overview),
      repeat.sorted_by === 'words' && notice('info', 'These turns share their words. No model has sorted them.'),
    ],
    steps: renderSteps('What the agent usually did next', '', repeat.steps),
    quotes: section('What you said', 'Newest first', turns),
  });
}

function renderMistake(page: Page, mistake: Detail<ListedMistake>): Child {
  const { command, error, fix, fix_times: times, fix_change: change, caused_by: cause } = mistake;
  const failures = mistake.evidence.toReversed().map(({ command, error, fix, ...place }) => ({
    ...place,
    quote: command,
    voice: 'agent' as const,
    context: `FAILED: ${error}${fix ? `\nPASSED: ${fix}` : ''}`,
  }));
  return renderDetail(page, mistake, {
    kind: 'A call that keeps failing',
    title: command,
    verb: `It failed with “${error}”`,
    notices: [
      renderWritten(cause, mistake.written_line, 'Your instructions ask for this. Edit that line.', page.overview),
      mistake.safeguard && notice('info', 'A safeguard refuses it, so the lesson is not to try.'),
      !mistake.mendable && notice('info', 'A lesson would have little to say about this.'),
    ],
    steps: fix && renderSteps('What then worked', `${plural(times, 'time')}, ${change}`, [fix]),
    quotes: section('The failures', 'Newest first', renderTurns(failures, page.overview)),
  });
}

function renderDetail(page: Page, detail: Detail, { kind, title, verb, notices, steps, quotes }: Content): Child {
  const { projects, sessions, last, evidence, cover, dismissed } = detail;
  const places = projects.length > MAX_PROJECTS ? plural(projects.length, 'project') : projects.join(', ');
  const count = `${verb} ${plural(evidence.length, 'time')} in ${plural(sessions, 'session')}`;
  const covered = cover && COVERS[cover.standing];
  const head = h('header', 'pane-head', [
    paneHead(joinFacts(kind, places), title, last ? `${count}, most recently ${formatAgo(last)}.` : `${count}.`),
    notices,
    dismissed && notice('info', 'This is dismissed, so it is not listed or mined.'),
    covered && notice('info', covered, linkTo(page, cover.title, cover.standing, cover.id)),
  ]);
  return [head, h('div', 'columns repeat', h('div', 'stack loose', renderTimeline(detail), steps), quotes)];
}

function renderSteps(title: string, note: string, commands: string[]): Child {
  const items = commands.map((command) => h('li', '', code(command)));
  return items.length > 0 && section(title, note, h('ol', 'card steps', items));
}

function renderActions(page: Page, list: ListName, { id, label, dismissed, cover }: Detail): Child {
  const act = (method: Deciding, message: string) => () => page.decide(message, method, { list, id });
  const main = { key: 'i', kind: 'primary' } as const;
  if (dismissed) return button('List it again', act('restoreRepeat', `“${label}” is listed again.`), main);
  const rename = async (): Promise<void> => {
    const question = { label: 'What you ask for', value: label, maxlength: MAX_LABEL_CHARS };
    const typed = await askText({ ...question, title: 'Rename this repeat', confirm: 'Rename' });
    if (typed !== null) await page.decide(`Renamed “${label}”.`, 'renameRepeat', { id, label: typed });
  };
  const join = async (): Promise<void> => {
    const to = await chooseOther(page, id, `Join a repeat to “${label}”`, 'Join');
    if (to) await page.decide(`Joined to “${label}”.`, 'joinRepeats', { id, to });
  };
  const toLesson = cover?.standing === 'pending' ? 'Review its lesson' : 'Open its lesson';
  return [
    // Opening the lesson has its own key, so that pressing `i` repeatedly cannot go on to install it.
    cover && ['pending', 'installed', 'archived'].includes(cover.standing)
      ? button(toLesson, () => page.open(viewOf(cover.standing), cover.id), { ...main, key: 'v' })
      : button('Keep: queue a lesson', act('keepRepeat', `A lesson for “${label}” is in the queue.`), main),
    button('Dismiss', act('dismissRepeat', `Dismissed “${label}”.`), { key: 'r' }),
    list === 'repeats' && [quietButton('Rename…', rename), quietButton('Join…', join)],
  ];
}

/** Null if the person cancels. */
async function chooseOther(page: Page, id: string, title: string, confirm: 'Move' | 'Join'): Promise<string | null> {
  const { rows } = await page.call('repeats', { repeats: 'all' });
  const options = rows.filter((row) => row.id !== id).map((row): [string, string] => [row.id, row.label]);
  if (confirm === 'Move') options.unshift(['', 'No repeat']);
  let chosen = options[0]?.[0] ?? '';
  const menu = select('Repeat', options, chosen, (value) => {
    chosen = value;
  });
  return (await showDialog(title, menu, confirm)) ? chosen : null;
}

/** From its first turn to the end of the history, so that it shows when the person has stopped saying it. */
function renderTimeline(detail: Detail): Child {
  const { evidence, until, cover } = detail;
  const times = evidence.map(({ time }) => Date.parse(time ?? '')).filter(Number.isFinite);
  if (times.length === 0) return null;
  const start = new Date(times.reduce((a, b) => Math.min(a, b))).setHours(0, 0, 0, 0);
  const span = Math.max(0, until - start) / DAY_MS;
  const days = span < MAX_BARS ? 1 : 7 * Math.ceil(span / 7 / MAX_BARS);
  const barOf = (time: number): number => Math.floor((time - start) / days / DAY_MS);
  const values = Array.from(
    { length: Math.floor(span / days) + 1 },
    (_, bar) => times.filter((time) => barOf(time) === bar).length,
  );
  const label = `Times ${{ 1: 'a day', 7: 'a week' }[days] ?? `in ${days / 7} weeks`}`;
  const chart = renderChart({
    label,
    times: values.map((_, bar) => start + bar * days * DAY_MS),
    series: [{ name: 'error' in detail ? 'failed' : 'said', tone: 'amber-bar', values }],
    marker: { index: barOf(Date.parse(cover?.installed ?? '')), label: 'lesson installed' },
  });
  return section('Timeline', label, h('div', 'effect', card(chart)));
}
