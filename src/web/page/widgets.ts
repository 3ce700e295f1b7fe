import { type Child, h, svg } from './dom.js';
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

export function iconButton(name: keyof typeof ICONS, label: string, key: string, action: () => unknown): HTMLElement {
  const element = button(icon(name), action, { key, kind: 'quiet' });
  element.classList.add('icon-only');
  return Object.assign(element, { ariaLabel: label, title: `${label} (${key})` });
}

export function icon(name: keyof typeof ICONS): SVGElement {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));
}

export function chip(text: string, tone: 'good' | 'warn' | 'bad' | '' = ''): HTMLElement {
  return h('span', `chip ${tone}`, text);
}

export function section(title: string, aside: Child, ...content: Child[]): HTMLElement {
  return h('section', '', h('div', 'section-head', h('h2', '', title), h('span', 'muted', aside)), content);
}

export function notice(tone: 'info' | 'warn' | 'bad', ...content: Child[]): HTMLElement {
  return h('div', `notice ${tone}`, icon(tone === 'info' ? 'info' : 'warning'), h('div', '', content));
}

/** A sentence of skillmine's own, in which backticks mark commands. */
export function withCode(sentence: string): Child {
  return sentence.split('`').map((part, index) => (index % 2 ? h('code', '', part) : part));
}

export function emptyState(name: keyof typeof ICONS, title: string, ...content: Child[]): HTMLElement {
  return h('div', 'empty', icon(name), h('h1', '', title), content);
}

/** Radio buttons in a row. An option is a value, its label, and perhaps a key. */
export function segmented<Value extends string>(
  label: string,
  options: [Value, string, string?][],
  chosen: Value | null,
  onChange: (value: Value) => void,
): HTMLElement {
  const radios = options.map(([value, text, key]) => {
    const input = h('input', {
      type: 'radio',
      name: label,
      value,
      checked: value === chosen,
      'aria-keyshortcuts': key,
    });
    input.addEventListener('change', () => onChange(value));
    return h('label', '', input, text);
  });
  return h('div', { class: 'segmented', role: 'radiogroup', 'aria-label': label }, radios);
}

export function showChosen(group: HTMLElement, value: string | undefined): void {
  for (const input of group.querySelectorAll('input')) input.checked = input.value === value;
}

export function field(
  { name, label, rows = 1 }: { name: string; label: string; rows?: number },
  value: string,
  onInput: (value: string) => void,
): HTMLElement {
  const input = rows > 1 ? h('textarea', { name, rows }) : h('input', { name, type: 'text', autocomplete: 'off' });
  Object.assign(input, { value, spellcheck: false }).addEventListener('input', () => onInput(input.value));
  return h('label', 'field', h('span', '', label), input);
}

export function select<Value extends string>(
  label: string,
  options: Record<Value, string>,
  chosen: Value,
  onChange: (value: Value) => void,
): HTMLElement {
  const items = Object.entries<string>(options).map(([value, text]) =>
    h('option', { value, selected: value === chosen }, text),
  );
  const input = h('select', '', items);
  input.addEventListener('change', () => onChange(input.value as Value));
  return h('label', 'field', h('span', '', label), input);
}

export function searchBox(label: string, value: string, onInput: (text: string) => void): HTMLElement {
  const input = h('input', { type: 'search', value, placeholder: label, 'aria-label': label, maxlength: 1000 });
  input.addEventListener('input', () => onInput(input.value));
  return h('label', 'search', icon('search'), input, h('kbd', { 'aria-hidden': 'true' }, '/'));
}
