import { DAY_MS } from '../../core/time.js';
import type { ListedMistake } from '../../lessons/report/mistakes.js';
import type { Repeat } from '../../lessons/report/repeats.js';
import { plural } from '../../text/cut.js';
import type { Standing } from '../reading.js';
import type { Detail } from '../repeats.js';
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

export type ListName = 'repeats' | 'mistakes';

/** What a pane says of a repeat, or of a mistake. */
interface Content {
  kind: string;
  heading: string;
  verb: string;
  notices: Child;
  commands: [heading: string, note: string, lines: string[]];
  evidence: Child;
}

export class RepeatPane implements Part {
  private readonly body = h('div', 'pane-scroll');
  private readonly actions = h('footer', 'actions');
  readonly element = h('article', 'pane', this.body, this.actions);
  private readonly drawBody = redrawing<Detail>(this.body, (repeat) => this.renderBody(repeat));
  private readonly drawActions = redrawing<Detail>(this.actions, (repeat) => this.renderActions(repeat));

  constructor(
    private readonly page: Page,
    private readonly list: ListName,
    private readonly id: string,
  ) {}

  async refresh(): Promise<void> {
    const repeat = await this.page.call('repeat', { list: this.list, id: this.id });
    this.drawBody(repeat);
    this.drawActions(repeat);
  }

  private renderBody(repeat: Detail): Child {
    const { projects, sessions, last } = repeat;
    const { kind, heading, verb, notices, commands, evidence } =
      'error' in repeat ? this.ofMistake(repeat) : this.ofRepeat(repeat);
    const [title, note, steps] = commands;
    const places = projects.length > MAX_PROJECTS ? plural(projects.length, 'project') : projects.join(', ');
    const count = `${verb} ${plural(repeat.evidence.length, 'time')} in ${plural(sessions, 'session')}`;
    const usual = h(
      'ol',
      'card steps',
      steps.map((step) => h('li', '', h('code', '', step))),
    );
    return [
      h(
        'header',
        'pane-head',
        h('p', 'eyebrow', joinFacts(kind, places)),
        h('h1', '', heading),
        h('p', 'lead', last ? `${count}, most recently ${formatAgo(last)}.` : `${count}.`),
        notices,
        this.renderNotices(repeat),
      ),
      h(
        'div',
        'columns repeat',
        h(
          'div',
          'stack',
          renderTimeline(repeat, 'error' in repeat ? 'failed' : 'said'),
          steps.length > 0 && section(title, note, usual),
        ),
        evidence,
      ),
    ];
  }

  private ofRepeat(repeat: Detail<Repeat>): Content {
    const { page } = this;
    const turns = renderTurns(repeat.evidence.toReversed(), page.overview, (turn) =>
      button('Move…', () => moveTurn(page, repeat, turn), { kind: 'quiet' }),
    );
    return {
      kind: KINDS[repeat.kind],
      heading: repeat.label,
      verb: 'You said this',
      notices: [
        renderWritten(repeat, page.overview),
        repeat.sorted_by === 'words' && notice('info', 'These turns share their words. No model has sorted them.'),
      ],
      commands: ['What the agent usually did next', '', repeat.steps],
      evidence: section('What you said', 'Newest first', turns),
    };
  }

  private ofMistake(mistake: Detail<ListedMistake>): Content {
    const { command, error, fix, fix_times: times, fix_change: change, caused_by: written } = mistake;
    const { overview } = this.page;
    const failures = mistake.evidence.toReversed().map(({ command, error, fix, ...place }) => ({
      ...place,
      quote: command,
      voice: 'agent' as const,
      context: `FAILED: ${error}${fix ? `\nPASSED: ${fix}` : ''}`,
    }));
    return {
      kind: 'A call that keeps failing',
      heading: command,
      verb: `It failed with “${error}”`,
      notices: [
        renderWritten(
          { ...mistake, written, written_note: 'Your instructions ask for this. Edit that line.' },
          overview,
        ),
        mistake.safeguard && notice('info', 'A safeguard refuses it, so the lesson is not to try.'),
        !mistake.mendable && notice('info', 'A lesson would have little to say about this.'),
      ],
      commands: ['What then worked', `${plural(times, 'time')}, ${change}`, fix ? [fix] : []],
      evidence: section('The failures', 'Newest first', renderTurns(failures, overview)),
    };
  }

  private renderNotices(repeat: Detail): Child {
    const { cover, dismissed } = repeat;
    const { page } = this;
    const covered = cover && COVERS[cover.standing];
    return [
      dismissed && notice('info', 'This is dismissed, so it is not listed or mined.'),
      covered &&
        notice(
          'info',
          covered,
          button(cover.title, () => page.open(viewOf(cover.standing), cover.id), { kind: 'quiet' }),
        ),
    ];
  }

  private renderActions({ id, label, dismissed, cover }: Detail): Child {
    const { page } = this;
    const act =
      (method: 'keepRepeat' | 'dismissRepeat' | 'restoreRepeat', message: string) => async (): Promise<void> =>
        page.announce(message, await page.call(method, { list: this.list, id }));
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
      this.list === 'repeats' && [
        button('Rename…', () => renameRepeat(page, { id, label }), { kind: 'quiet' }),
        button('Join…', () => joinRepeat(page, { id, label }), { kind: 'quiet' }),
      ],
    ];
  }
}

/** From its first turn to the end of the history, so that it shows when the person has stopped saying it. */
function renderTimeline({ evidence, until, cover }: Detail, verb: string): Child {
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
    series: [{ name: verb, tone: 'amber', values }],
    marker: { index: barOf(Date.parse(cover?.installed ?? '')), label: 'lesson installed' },
    format: formatCount,
    least: 2,
    empty: '',
  });
  return section('Timeline', label, h('div', 'effect', h('div', 'card', chart)));
}
