import { type Child, h, svg } from './dom.js';
import { shortenPath } from './format.js';
import { showError } from './toast.js';

const ICONS = {
  gem: 'M7 4h10l4 5-9 12L3 9zM3 9h18M9 9l3 12 3-12-3-5z',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  warning: 'M12 4l9 16H3zM12 10v4.5M12 17.4v.1',
  info: 'M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v5M12 7.9v.1',
  search: 'M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20',
  shield: 'M12 3l8 3v6c0 4.5-3.2 7.8-8 9-4.8-1.2-8-4.5-8-9V6zM9 12l2.2 2.2L15.5 10',
  file: 'M6 3h8l4 4v14H6zM14 3v4h4',
  theme: 'M12 3a9 9 0 100 18 9 9 0 000-18zM12 3v18M12 8l4-4M12 13l7-7M12 18l8.5-8.5',
  keys: 'M3 7h18v11H3zM7 11h.1M11 11h.1M15 11h2M8 14.5h8',
  undo: 'M8 5L4 9l4 4M4 9h10a5.5 5.5 0 010 11h-3',
};

type OnInput = (value: string) => void;

interface ButtonOptions {
  /** The key that presses it, wherever the focus is. */
  key?: string;
  kind?: 'primary' | 'danger' | 'quiet';
}

/** A double click, or a click while the last is still at work, does nothing more. */
export function button(label: Child, action: () => unknown, { key, kind }: ButtonOptions = {}): HTMLButtonElement {
  const hint = key && h('kbd', { 'aria-hidden': 'true' }, key.replace('Control+Enter', 'Ctrl ↵'));
  const element = h('button', { type: 'button', class: `button ${kind ?? ''}`, 'aria-keyshortcuts': key }, label, hint);
  element.addEventListener('click', async (event) => {
    if (element.ariaBusy || event.detail > 1) return;
    element.ariaBusy = 'true';
    await (async () => action())().catch(showError);
    element.ariaBusy = null;
  });
  return element;
}

export function quietButton(label: Child, action: () => unknown, key?: string): HTMLButtonElement {
  return button(label, action, { key, kind: 'quiet' });
}

export function iconButton(name: keyof typeof ICONS, label: string, key: string, action: () => unknown): HTMLElement {
  const element = quietButton(icon(name), action, key);
  element.classList.add('icon-only');
  return Object.assign(element, { ariaLabel: label, title: `${label} (${key})` });
}

export function icon(name: keyof typeof ICONS): SVGElement {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));
}

export function chip(text: string, tone: 'good' | 'warn' | 'bad' | '' = ''): HTMLElement {
  return h('span', `chip ${tone}`, text);
}

export function muted(...content: Child[]): HTMLElement {
  return h('span', 'muted', content);
}

export function code(text: string): HTMLElement {
  return h('code', '', text);
}

export function renderPath(path: string, home: string): HTMLElement {
  return code(shortenPath(path, home));
}

export function card(...content: Child[]): HTMLElement {
  return h('div', 'card', content);
}

export function stack(...content: Child[]): HTMLElement {
  return h('div', 'stack', content);
}

export function definitions(className: string, pairs: [Child, Child][]): HTMLElement {
  const rows = pairs.map(([term, meaning]) => [h('dt', '', term), h('dd', '', meaning)]);
  return h('dl', className, rows);
}

/** The first cell of each row is its heading. */
export function table(columns: string[], rows: string[][]): HTMLElement {
  const titles = columns.map((title) => h('th', { scope: 'col' }, title));
  const cell = (text: string, index: number): Child => (index ? h('td', '', text) : h('th', { scope: 'row' }, text));
  const body = rows.map((row) => h('tr', '', row.map(cell)));
  return h('table', '', titles.length > 0 && h('thead', '', h('tr', '', titles)), h('tbody', '', body));
}

/** Shows the first items, and folds the rest away. */
export function firstFew(items: Child[], count: number, wrap: (some: Child[]) => Child): Child {
  const rest = items.slice(count);
  const more = rest.length > 0 && h('details', '', h('summary', 'muted', `${rest.length} more`), wrap(rest));
  return [wrap(items.slice(0, count)), more];
}

export function paneHead(facts: string, title: string, lead: string): Child {
  return [h('p', 'eyebrow', facts), h('h1', '', title), h('p', 'lead', lead)];
}

export function section(title: string, aside: Child, ...content: Child[]): HTMLElement {
  return h('section', '', h('div', 'section-head', h('h2', '', title), muted(aside)), content);
}

export function notice(tone: 'info' | 'warn' | 'bad', ...content: Child[]): HTMLElement {
  return h('div', `notice ${tone}`, icon(tone === 'info' ? 'info' : 'warning'), h('div', '', content));
}

/** A sentence of skillmine's own, in which backticks mark commands. */
export function withCode(sentence: string): Child {
  return sentence.split('`').map((part, index) => (index % 2 ? code(part) : part));
}

export function emptyState(name: keyof typeof ICONS, title: string, text: string, ...actions: Child[]): HTMLElement {
  return h('div', 'stack empty', icon(name), h('h1', '', title), h('p', '', text), h('div', 'chips', actions));
}

/** Radio buttons in a row. `options` has each value's label, and `keys` the key that chooses it. */
export function segmented(
  label: string,
  options: Record<string, string>,
  chosen: string | null,
  onChange: (value: string) => void,
  keys: Record<string, string> = {},
): HTMLElement {
  const radios = Object.entries(options).map(([value, text]) => {
    const input = h('input', { type: 'radio', name: label, value, 'aria-keyshortcuts': keys[value] });
    Object.assign(input, { checked: value === chosen }).addEventListener('change', () => onChange(value));
    return h('label', '', input, text);
  });
  return h('div', { class: 'segmented', role: 'radiogroup', 'aria-label': label }, radios);
}

/** A labelled input. With `rows`, it has several lines. */
export function field(name: string, label: string, value: string, onInput: OnInput, rows?: number): HTMLElement {
  const input = rows ? h('textarea', { name, rows }) : h('input', { name, type: 'text', autocomplete: 'off' });
  return labelled(label, Object.assign(input, { value, spellcheck: false }), onInput);
}

export function select(label: string, options: [string, string][], value: string, onInput: OnInput): HTMLElement {
  const items = options.map(([each, text]) => Object.assign(h('option', '', text), { value: each }));
  return labelled(label, Object.assign(h('select', '', items), { value }), onInput);
}

export function labelled(label: string, input: HTMLElement & { value: string }, onInput?: OnInput): HTMLElement {
  input.addEventListener('input', () => onInput?.(input.value));
  return h('label', 'field', muted(label), input);
}
