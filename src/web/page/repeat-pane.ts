import { DAY_MS } from '../../core/time.js';
import { plural } from '../../text/cut.js';
import type { Standing } from '../reading.js';
import type { RepeatDetail } from '../repeats.js';
import { renderChart } from './chart.js';
import { type Child, h, redrawing } from './dom.js';
import { renderTurns } from './evidence.js';
import { formatAgo, formatCount, joinFacts } from './format.js';
import { renderWritten, viewOf } from './notices.js';
import type { Page, Part } from './page.js';
import { joinRepeat, moveTurn, renameRepeat } from './repeat-dialogs.js';
import { button, notice, section } from './widgets.js';

const MAX_BARS = 26;
const MAX_PROJECTS = 3;
const KINDS = { request: 'A job that you ask for', wish: 'How you want the work done' };
const COVERS: Partial<Record<Standing, string>> = {
  pending: 'A lesson for it waits in the queue: ',
  installed: 'It has a lesson: ',
  archived: 'Its lesson is archived: ',
  rejected: 'You rejected a lesson for it: ',
};

export class RepeatPane implements Part {
  private readonly body = h('div', 'pane-scroll');
  private readonly actions = h('footer', 'actions');
  readonly element = h('article', 'pane', this.body, this.actions);
  private readonly drawBody = redrawing<RepeatDetail>(this.body, (repeat) => this.renderBody(repeat));
  private readonly drawActions = redrawing<RepeatDetail>(this.actions, (repeat) => this.renderActions(repeat));

  constructor(
    private readonly page: Page,
    private readonly id: string,
  ) {}

  async refresh(): Promise<void> {
    const repeat = await this.page.call('repeat', { id: this.id });
    this.drawBody(repeat);
    this.drawActions(repeat);
  }

  private renderBody(repeat: RepeatDetail): Child {
    const { kind, label, projects, turns, sessions, last, evidence, steps } = repeat;
    const places = projects.length > MAX_PROJECTS ? plural(projects.length, 'project') : projects.join(', ');
    const count = `You said this ${plural(turns, 'time')} in ${plural(sessions, 'session')}`;
    const usual = h(
      'ol',
      'card steps',
      steps.map((step) => h('li', '', h('code', '', step))),
    );
    return [
      h(
        'header',
        'pane-head',
        h('p', 'eyebrow', joinFacts(KINDS[kind], places)),
        h('h1', '', label),
        h('p', 'lead', last ? `${count}, most recently ${formatAgo(last)}.` : `${count}.`),
        this.renderNotices(repeat),
      ),
      h(
        'div',
        'columns repeat',
        h(
          'div',
          'stack',
          renderTimeline(repeat),
          steps.length > 0 && section('What the agent usually did next', '', usual),
        ),
        section(
          'What you said',
          'Newest first',
          renderTurns(evidence.toReversed(), this.page.overview, (turn) =>
            button('Move…', () => moveTurn(this.page, repeat, turn), { kind: 'quiet' }),
          ),
        ),
      ),
    ];
  }

  private renderNotices(repeat: RepeatDetail): Child {
    const { cover, dismissed } = repeat;
    const { page } = this;
    const covered = cover && COVERS[cover.standing];
    return [
      renderWritten(repeat, page.overview),
      repeat.sorted_by === 'words' && notice('info', 'These turns share their words. No model has sorted them.'),
      dismissed && notice('info', 'This is dismissed, so it is not listed or mined.'),
      covered &&
        notice(
          'info',
          covered,
          button(cover.title, () => page.open(viewOf(cover.standing), cover.id), { kind: 'quiet' }),
        ),
    ];
  }

  private renderActions({ id, label, dismissed, cover }: RepeatDetail): Child {
    const { page } = this;
    const act =
      (method: 'keepRepeat' | 'dismissRepeat' | 'restoreRepeat', message: string) => async (): Promise<void> =>
        page.announce(message, await page.call(method, { id }));
    const main = { key: 'i', kind: 'primary' } as const;
    if (dismissed) return button('List it again', act('restoreRepeat', `“${label}” is listed again.`), main);
    const isCovered = cover && ['pending', 'installed', 'archived'].includes(cover.standing);
    return [
      // Opening the lesson has its own key, so that pressing `i` repeatedly cannot go on to install it.
      isCovered
        ? button(
            cover.standing === 'pending' ? 'Review its lesson' : 'Open its lesson',
            () => page.open(viewOf(cover.standing), cover.id),
            { ...main, key: 'v' },
          )
        : button('Keep: queue a lesson', act('keepRepeat', `A lesson for “${label}” is in the queue.`), main),
      button('Dismiss', act('dismissRepeat', `Dismissed “${label}”.`), { key: 'r' }),
      button('Rename…', () => renameRepeat(page, { id, label }), { kind: 'quiet' }),
      button('Join…', () => joinRepeat(page, { id, label }), { kind: 'quiet' }),
    ];
  }
}

/** From its first turn to the end of the history, so that it shows when the person has stopped saying it. */
function renderTimeline({ evidence, until, cover }: RepeatDetail): Child {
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
    series: [{ name: 'said', tone: 'amber', values }],
    marker: { index: barOf(Date.parse(cover?.installed ?? '')), label: 'lesson installed' },
    format: formatCount,
    least: 2,
    empty: '',
  });
  return section('Timeline', label, h('div', 'effect', h('div', 'card', chart)));
}
