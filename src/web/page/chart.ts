// Bars by day. They are elements and not a drawing, so that they stretch while their labels do not.
import { type Child, h } from './dom.js';
import { formatCount, formatDay } from './format.js';

const ROUND_STEPS = [1, 2, 4, 6, 8, 10];

export interface Series {
  name: string;
  /** A colour of theme.css. */
  tone: 'accent' | 'edge' | 'amber-bar' | 'blue';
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
  /** By default the values are counts. */
  format?(value: number): string;
  /** The top of the scale is at least this. */
  least?: number;
  /** The text shown when every value is zero. */
  empty?: string;
}

export function renderChart(options: ChartOptions): HTMLElement {
  const { label, times, series, notes, marker, format = formatCount, least = 2, empty } = options;
  const totals = times.map((_, index) => series.reduce((sum, { values }) => sum + (values[index] ?? 0), 0));
  const top = roundUp(Math.max(least, ...totals));
  const bars = times.map((time, index) => {
    const amounts = series.map(({ name, values }) => `${format(values[index] ?? 0)} ${name}`);
    const parts = series.map(({ tone, values }) => !!values[index] && renderBar(tone, values[index] / top));
    const tip = `${formatDay(time)}: ${[...amounts, ...(notes?.slice(index, index + 1) ?? [])].join(', ')}`;
    const mark = index === marker?.index ? marker.label : undefined;
    const side = index < times.length / 2 ? '' : 'late';
    return h('li', { 'data-tip': tip, 'data-mark': mark, 'aria-label': tip, class: side }, parts);
  });
  const asSpan = (text: string): Child => h('span', '', text);
  const axis = (name: string, labels: string[]): Child =>
    h('div', { class: name, 'aria-hidden': 'true' }, labels.map(asSpan));
  const dated = new Set([0, Math.floor((times.length - 1) / 2), times.length - 1]);
  const isEmpty = totals.every((total) => total === 0);
  const plot = h('div', 'plot', h('ol', { 'aria-label': label }, bars), isEmpty && h('p', 'muted', empty));
  const dates = axis('dates', times.filter((_, index) => dated.has(index)).map(formatDay));
  return h('div', 'chart', axis('scale', [top, top / 2, 0].map(format)), plot, dates);
}

export function renderSparkline(values: number[], label: string): HTMLElement {
  const top = Math.max(1, ...values);
  const bars = values.map((value) => renderBar(value > 0 ? 'amber-bar' : 'edge', value / top));
  return h('span', { class: 'sparkline', role: 'img', title: label, 'aria-label': `${label}: ${values}` }, bars);
}

export function renderLegend(series: Series[]): HTMLElement {
  const entries = series.map(({ name, tone }) => h('span', '', renderBar(tone, 1), name));
  return h('span', 'chips legend', entries);
}

/** Its style is set through the DOM, since the CSP forbids style attributes. */
export function renderBar(tone: Series['tone'], share: number): HTMLElement {
  const bar = h('i');
  bar.style.setProperty('background', `var(--${tone})`);
  bar.style.setProperty('--share', String(share));
  return bar;
}

function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * (ROUND_STEPS.find((step) => step * power >= value) ?? 10);
}
