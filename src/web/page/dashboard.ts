import { plural } from '../../text/cut.js';
import type { Dashboard, Day } from '../dashboard.js';
import { renderChart, renderLegend, type Series } from './chart.js';
import { type Child, h, redrawing } from './dom.js';
import { agentTitle, formatCount, formatUsd, joinFacts } from './format.js';
import { listState, type Page, type Part } from './page.js';
import { showError } from './toast.js';
import { card, muted, section, segmented, stack, table } from './widgets.js';

const PERIODS = { 7: '7 days', 30: '30 days', 90: '90 days' };

export function createDashboard(page: Page): Part {
  const state = listState(page.kept, 'dashboard');
  state.show ||= '30';
  const body = stack();
  const draw = redrawing<Dashboard>(body, (dashboard) => [
    dashboard.status.advice && h('p', 'muted', dashboard.status.advice),
    renderTiles(dashboard),
    h('div', 'panels', renderCharts(dashboard), renderSources(page, dashboard)),
  ]);
  const refresh = async (): Promise<void> => {
    const dashboard = await page.call('dashboard', { days: Number(state.show) });
    if (dashboard.days.length === Number(state.show)) draw(dashboard);
  };
  const range = segmented('Period', PERIODS, state.show, (value) => {
    state.show = value;
    refresh().catch(showError);
  });
  const head = h('header', 'section-head', h('h1', '', 'Dashboard'), range);
  return { element: h('div', 'dashboard', h('div', '', head, body)), refresh };
}

function renderTiles({ status, limits, days, weeks }: Dashboard): Child {
  const [before = 0, latest = 0] = weeks.slice(-2).map(({ turns }) => turns);
  const { today } = status.spend;
  const [approved, rejected] = [totalOf(days, 'approved'), totalOf(days, 'rejected')];
  const budget = joinFacts(limits.usd > 0 && `of ${formatUsd(limits.usd)}`, `${today.calls} of ${limits.calls} calls`);
  const tiles = [
    ['Repeats', formatCount(latest), `in the last 7 days, after ${formatCount(before)} the week before`],
    ['To review', formatCount(status.pending), `of ${plural(status.scratch, 'candidate')} in all`],
    ['Spent today', formatUsd(today.usd), budget],
    ['Approved', formatCount(approved), `of ${approved + rejected} decided in ${days.length} days`],
  ].map(([label, value, note]) => card(h('dt', '', label), h('dd', 'value', value), h('dd', 'muted', note)));
  return h('dl', 'tiles', tiles);
}

function renderCharts({ days, weeks }: Dashboard): Child {
  const repeats = renderChart({
    label: 'Repeats per week',
    times: weeks.map(({ start }) => Date.parse(start)),
    series: [{ name: 'in the week from then', tone: 'amber-bar', values: weeks.map(({ turns }) => turns) }],
    empty: `None on record in ${weeks.length} weeks`,
  });
  const times = days.map(({ start }) => start);
  const byDay = (title: string, note: Child, series: Series[], empty: string, scale = {}): Child =>
    section(title, note, renderChart({ label: `${title} by day`, times, series, empty, ...scale }));
  const of = (field: keyof Day, tone: Series['tone'], name: string = field): Series => {
    return { name, tone, values: days.map((day) => day[field]) };
  };
  const waiting = [of('backlog', 'blue', 'waiting')];
  const [usd, tokens] = [totalOf(days, 'usd'), totalOf(days, 'tokens')];
  const spent = joinFacts(formatUsd(usd), plural(totalOf(days, 'calls'), 'call'), `${formatCount(tokens)} tokens`);
  const verdicts = [of('approved', 'accent'), of('rejected', 'edge')];
  return [
    section('Repeats per week', 'How often you said one of your top 20 repeats', repeats),
    // Some backends report tokens and no price.
    usd === 0 && tokens > 0
      ? byDay('Spend', spent, [of('tokens', 'amber-bar')], '')
      : byDay('Spend', spent, [of('usd', 'amber-bar', 'spent')], 'Nothing was spent', {
          format: formatUsd,
          least: 0.02,
        }),
    byDay('Decisions', renderLegend(verdicts), verdicts, 'Nothing was decided'),
    byDay('Backlog', 'Excerpts still to mine at the end of each day', waiting, 'Nothing had to wait'),
  ];
}

function renderSources({ overview }: Page, { status: { routes, sources } }: Dashboard): Child {
  const rows = sources
    .filter(({ files }) => files > 0)
    .map((each) => [agentTitle(overview, each.name), ...[each.files, each.tasks, each.skipped_lines].map(formatCount)]);
  if (rows.length === 0)
    return section('Sources', '', muted('No agent’s transcripts were found. "skillmine doctor" says where it looked.'));
  const miners = routes.map(({ backend }) => backend).join(', ') || 'the local rules';
  return section('Sources', `Mined by ${miners}`, table(['Agent', 'Files', 'Tasks', 'Skipped lines'], rows));
}

function totalOf(days: Day[], field: keyof Day): number {
  return days.reduce((total, day) => total + day[field], 0);
}
