// What happened after an install: counts with their denominators, and no claim about a cause.

import { plural } from '../../text/cut.js';
import type { Effect } from '../../track/report.js';
import type { Verdict } from '../../track/verdict.js';
import type { Overview } from '../reading.js';
import { renderChart, renderLegend, type Series } from './chart.js';
import { type Child, h } from './dom.js';
import { formatCount, joinFacts } from './format.js';
import { chip, section } from './widgets.js';

const TONES = { holding: 'good', 'too early': '', 'never loaded': 'warn', 'still corrected': 'bad' } as const;

export function renderVerdict(verdict: Verdict): HTMLElement {
  return chip(verdict, TONES[verdict]);
}

export function renderEffect(effect: Effect, { forms }: Overview): Child {
  const verdict = h('div', 'opinions', renderVerdict(effect.verdict), h('p', '', effect.reason));
  return section(
    'Effect',
    'Counts, not proof of a cause',
    h(
      'div',
      'stack close effect',
      verdict,
      renderTimeline(effect),
      renderCounts(effect, forms[effect.form].load === 'session'),
    ),
  );
}

function renderTimeline({ timeline }: Effect): Child {
  const series: Series[] = [
    { name: 'with the correction', tone: 'amber', values: timeline.map((period) => period.corrections) },
    { name: 'without', tone: 'grey', values: timeline.map((period) => period.sessions - period.corrections) },
  ];
  const days = timeline[0]?.days ?? 1;
  const label = days === 1 ? 'Sessions a day' : `Sessions per ${days} days`;
  const chart = renderChart({
    label,
    times: timeline.map((period) => Date.parse(period.start)),
    series,
    notes: timeline.map(({ loaded }) => plural(loaded, 'load')),
    marker: { index: timeline.findIndex((period) => period.since_install), label: 'installed' },
    format: formatCount,
    least: 2,
    empty: 'No sessions yet',
  });
  return h('div', 'card', h('div', 'section-head muted', label, renderLegend(series)), chart);
}

function renderCounts(effect: Effect, isAlwaysLoaded: boolean): Child {
  const { skill_loads: loads, injections, guard_blocks: blocks, sessions_unmined: unmined } = effect;
  const { success, meh, failure } = effect.outcomes;
  const tasks = success + meh + failure;
  const since = plural(effect.sessions_since, 'session');
  const counts = {
    'Corrected before': `in ${effect.corrections_before} of ${plural(effect.sessions_before, 'session')}`,
    'Corrected since': joinFacts(
      `in ${effect.corrections_since} of ${since}`,
      unmined > 0 && `${unmined} not mined yet`,
    ),
    'Reached the agent': isAlwaysLoaded
      ? `always in context, ${plural(effect.loaded, 'session')}`
      : `${plural(loads, 'load')} and ${plural(injections, 'injection')} in ${since}`,
    'Those tasks': tasks > 0 && `${success} of ${tasks} went well, ${failure} badly, ${meh} neither`,
    'Its guard': blocks > 0 && `blocked a reply ${plural(blocks, 'time')}`,
  };
  const rows = Object.entries(counts).map(
    ([name, text]) => text && h('tr', '', h('th', { scope: 'row' }, name), h('td', '', text)),
  );
  return h('table', '', h('tbody', '', rows));
}
