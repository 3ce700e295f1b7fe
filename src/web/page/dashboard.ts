import { plural } from '../../text/cut.js';
import type { Dashboard, Day } from '../dashboard.js';
import { renderChart, renderLegend, type Series } from './chart.js';
import { type Child, h, redrawing } from './dom.js';
import { formatCount, formatUsd, joinFacts } from './format.js';
import type { Page, View } from './page.js';
import { agentTitle } from './preview.js';
import { showError } from './toast.js';
import { section, segmented } from './widgets.js';

export function createDashboard(page: Page): View {
  const state = page.kept.lists.dashboard ?? { query: '', show: '30' };
  page.kept.lists.dashboard = state;
  const body = h('div', 'stack close');
  const draw = redrawing<Dashboard>(body, (dashboard) => [
    dashboard.status.advice && h('p', 'muted', dashboard.status.advice),
    renderTiles(dashboard),
    h('div', 'panels', renderRepeats(dashboard), renderCharts(dashboard.days), renderSources(page, dashboard)),
  ]);
  const refresh = async (): Promise<void> => {
    const dashboard = await page.call('dashboard', { days: Number(state.show) });
    if (dashboard.days.length === Number(state.show)) draw(dashboard);
  };
  const range = segmented<string>(
    'Period',
    [
      ['7', '7 days'],
      ['30', '30 days'],
      ['90', '90 days'],
    ],
    state.show,
    (value) => {
      state.show = value;
      refresh().catch(showError);
    },
  );
  const head = h('header', '', h('h1', '', 'Dashboard'), range);
  return { element: h('div', 'dashboard', h('div', 'stack', head, body)), refresh };
}

function renderTiles({ status, limits, days, weeks }: Dashboard): Child {
  const [before = 0, latest = 0] = weeks.slice(-2).map(({ turns }) => turns);
  const sum = (name: keyof Day): number => days.reduce((total, day) => total + day[name], 0);
  const { today } = status.spend;
  const tile = (label: string, value: string, note: string): HTMLElement =>
    h('div', 'card tile', h('dt', '', label), h('dd', 'value', value), h('dd', 'muted', note));
  return h(
    'dl',
    'tiles',
    tile('Repeats', formatCount(latest), `in the last 7 days, after ${formatCount(before)} the week before`),
    tile('To review', formatCount(status.pending), `of ${plural(status.scratch, 'candidate')} in all`),
    tile(
      'Spent today',
      formatUsd(today.usd),
      joinFacts(limits.usd > 0 && `of ${formatUsd(limits.usd)}`, `${today.calls} of ${limits.calls} calls`),
    ),
    tile(
      'Approved',
      formatCount(sum('approved')),
      `of ${sum('approved') + sum('rejected')} decided in ${days.length} days`,
    ),
  );
}

function renderRepeats({ weeks }: Dashboard): Child {
  const label = 'Repeats per week';
  const chart = renderChart({
    label,
    times: weeks.map(({ start }) => Date.parse(start)),
    series: [{ name: 'in the week from then', tone: 'amber', values: weeks.map(({ turns }) => turns) }],
    format: formatCount,
    least: 2,
    empty: `None on record in ${weeks.length} weeks`,
  });
  return Object.assign(section(label, 'How often you said one of your top 20 repeats', chart), { className: 'wide' });
}

function renderCharts(days: Day[]): Child {
  const times = days.map((day) => day.start);
  const series = (field: keyof Day, name: string, tone: Series['tone']): Series => ({
    name,
    tone,
    values: days.map((day) => day[field]),
  });
  const total = (field: keyof Day): number => days.reduce((sum, day) => sum + day[field], 0);
  const verdicts = [series('approved', 'approved', 'accent'), series('rejected', 'rejected', 'grey')];
  const counted = { times, format: formatCount, least: 2 };
  // Some backends report tokens and no price.
  const spend =
    total('usd') > 0 || total('tokens') === 0
      ? { series: [series('usd', 'spent', 'amber')], format: formatUsd, least: 0.02 }
      : { series: [series('tokens', 'tokens', 'amber')] };
  const spent = joinFacts(
    formatUsd(total('usd')),
    plural(total('calls'), 'call'),
    `${formatCount(total('tokens'))} tokens`,
  );
  return [
    section('Spend', spent, renderChart({ ...counted, ...spend, label: 'Spend by day', empty: 'Nothing was spent' })),
    section(
      'Decisions',
      renderLegend(verdicts),
      renderChart({ ...counted, label: 'Decisions by day', series: verdicts, empty: 'Nothing was decided' }),
    ),
    section(
      'Backlog',
      'Excerpts still to mine at the end of each day',
      renderChart({
        ...counted,
        label: 'Backlog by day',
        series: [series('backlog', 'waiting', 'blue')],
        empty: 'Nothing had to wait',
      }),
    ),
  ];
}

function renderSources(page: Page, { status }: Dashboard): Child {
  const { routes } = status;
  const sources = status.sources.filter(({ files }) => files > 0);
  const mined =
    routes.length > 0 ? `Mined by ${routes.map((route) => route.backend).join(', ')}` : 'Mined by the local rules';
  if (sources.length === 0)
    return section(
      'Sources',
      '',
      h('p', 'muted', 'No agent’s transcripts were found. "skillmine doctor" says where it looked.'),
    );
  const rows = sources.map(({ name, files, tasks, skipped_lines: skipped }) =>
    h(
      'tr',
      '',
      h('th', { scope: 'row' }, agentTitle(page.overview, name)),
      [files, tasks, skipped].map((count) => h('td', '', formatCount(count))),
    ),
  );
  const head = h(
    'tr',
    '',
    ['Agent', 'Files', 'Tasks', 'Skipped lines'].map((title) => h('th', { scope: 'col' }, title)),
  );
  return section('Sources', mined, h('table', '', h('thead', '', head), h('tbody', '', rows)));
}
