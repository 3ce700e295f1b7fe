// Bars by day. They are elements and not a drawing, so that they stretch while their labels do not.
import { h, withVariables } from './dom.js';
import { formatDay } from './format.js';

const ROUND_STEPS = [1, 2, 4, 6, 8, 10];

export interface Series {
  name: string;
  tone: 'accent' | 'grey' | 'amber' | 'blue';
  values: number[];
}

interface ChartOptions {
  label: string;
  /** When each bar's period starts. */
  times: number[];
  /** Stacked, the first at the bottom. */
  series: Series[];
  /** Extra text for each bar's tooltip. */
  notes?: string[];
  /** A line before this bar. */
  marker?: { index: number; label: string };
  format(value: number): string;
  /** The top of the scale is at least this. */
  least: number;
  /** The text shown when every value is zero. */
  empty: string;
}

export function renderChart({ label, times, series, notes, marker, format, least, empty }: ChartOptions): HTMLElement {
  const totals = times.map((_, index) => series.reduce((sum, { values }) => sum + (values[index] ?? 0), 0));
  const top = roundUp(Math.max(least, ...totals));
  const bars = times.map((time, index) => {
    const amounts = series.map(({ name, values }) => `${format(values[index] ?? 0)} ${name}`);
    const parts = series.flatMap(({ tone, values }) =>
      values[index] ? withVariables(h('i', tone), { share: values[index] / top }) : [],
    );
    const tip = `${formatDay(time)}: ${[...amounts, ...(notes?.slice(index, index + 1) ?? [])].join(', ')}`;
    const mark = index === marker?.index ? marker.label : undefined;
    return h(
      'li',
      { 'data-tip': tip, 'data-mark': mark, 'aria-label': tip, class: index < times.length / 2 ? '' : 'late' },
      parts,
    );
  });
  const dates = [...new Set([0, Math.floor((times.length - 1) / 2), times.length - 1])].map((index) =>
    h('span', '', formatDay(times[index] ?? 0)),
  );
  return h(
    'div',
    'chart',
    h(
      'div',
      { class: 'scale', 'aria-hidden': 'true' },
      [top, top / 2, 0].map((value) => h('span', '', format(value))),
    ),
    h(
      'div',
      'plot',
      h('ol', { 'aria-label': label }, bars),
      totals.every((total) => total === 0) && h('p', 'muted', empty),
    ),
    h('div', { class: 'dates', 'aria-hidden': 'true' }, dates),
  );
}

export function renderSparkline(values: number[], label: string): HTMLElement {
  const top = Math.max(1, ...values);
  return h(
    'span',
    { class: 'sparkline', role: 'img', title: label, 'aria-label': `${label}: ${values.join(', ')}` },
    values.map((value) => withVariables(h('i', value > 0 ? 'amber' : 'grey'), { share: value / top })),
  );
}

export function renderLegend(series: Series[]): HTMLElement {
  return h(
    'span',
    'legend',
    series.map(({ name, tone }) => h('span', '', h('i', tone), name)),
  );
}

function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * (ROUND_STEPS.find((step) => step * power >= value) ?? 10);
}
