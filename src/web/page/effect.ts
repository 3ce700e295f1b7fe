// What happened after an install: counts with their denominators, and no claim about a cause.

import type { Effect } from '../../lessons/report/report.js';
import type { Verdict } from '../../lessons/report/verdict.js';
import { plural } from '../../text/cut.js';
import type { Overview } from '../reading.js';
import { renderChart, renderLegend, type Series } from './chart.js';
import { type Child, h } from './dom.js';
import { renderTurns } from './evidence.js';
import { joinFacts } from './format.js';
import { card, chip, section, table } from './widgets.js';

const TONES = {
  holding: 'good',
  'in use': 'good',
  'too early': '',
  'never loaded': 'warn',
  'still corrected': 'bad',
  'still fails': 'bad',
} as const;

export function renderVerdict(verdict: Verdict): HTMLElement {
  return chip(verdict, TONES[verdict]);
}

export function renderEffect(effect: Effect, overview: Overview): Child {
  const verdict = h('div', 'opinions', renderVerdict(effect.verdict), h('p', '', effect.reason));
  const counts = renderCounts(effect, overview.forms[effect.form].load === 'session');
  const parts = [verdict, !effect.mistake && renderTimeline(effect), counts, renderSaid(effect, overview)];
  return section('Effect', 'Counts, not proof of a cause', h('div', 'stack effect', parts));
}

function renderTimeline({ timeline }: Effect): Child {
  const series: Series[] = [
    { name: 'you said it', tone: 'amber-bar', values: timeline.map((period) => period.corrections) },
    { name: 'you did not', tone: 'edge', values: timeline.map((period) => period.sessions - period.corrections) },
  ];
  const days = timeline[0]?.days ?? 1;
  const label = days === 1 ? 'Sessions a day' : `Sessions per ${days} days`;
  const chart = renderChart({
    label,
    times: timeline.map((period) => Date.parse(period.start)),
    series,
    notes: timeline.map(({ loaded }) => plural(loaded, 'load')),
    marker: { index: timeline.findIndex((period) => period.since_install), label: 'installed' },
    empty: 'No sessions yet',
  });
  return card(h('div', 'section-head muted', label, renderLegend(series)), chart);
}

function renderCounts(effect: Effect, isAlwaysLoaded: boolean): Child {
  const { skill_loads: loads, injections, guard_blocks: blocks, sessions_unmined: unmined } = effect;
  const waiting = unmined > 0 && `${unmined} with turns that wait to be sorted`;
  const counts = {
    'Said before': !effect.mistake && describeRate(effect.corrections_before, effect.sessions_before),
    'Said since': !effect.mistake && joinFacts(describeRate(effect.corrections_since, effect.sessions_since), waiting),
    'Reached the agent': isAlwaysLoaded
      ? `always in context, ${plural(effect.loaded, 'session')}`
      : `loaded ${plural(loads, 'time')}, recalled ${plural(injections, 'time')}`,
    Enforced: effect.check_summary,
    'Its guard': blocks > 0 && `blocked a reply ${plural(blocks, 'time')}`,
  };
  const rows = Object.entries(counts).flatMap(([name, text]) => (text ? [[name, text]] : []));
  return table([], rows);
}

function describeRate(said: number, sessions: number): string {
  return sessions === 0
    ? 'no sessions'
    : `in ${said} of ${plural(sessions, 'session')} (${Math.round((100 * said) / sessions)}%)`;
}

/** Every turn behind the counts, so that a person can judge whether it was the same request. */
function renderSaid({ said, installed }: Effect, overview: Overview): Child {
  const turns = said.map(({ quote, time }) => ({ quote: quote || '(its words are gone)', time })).toReversed();
  const isSince = ({ time }: { time: string }): boolean => Date.parse(time) >= Date.parse(installed);
  const [since, before] = [turns.filter(isSince), turns.filter((turn) => !isSince(turn))];
  const list = (when: string, some: typeof turns, open: boolean): Child => {
    const summary = h('summary', '', `${plural(some.length, 'turn')} counted ${when} the install`);
    return some.length > 0 && h('details', { class: 'said', open }, summary, renderTurns(some, overview));
  };
  return [list('since', since, true), list('before', before, false)];
}
