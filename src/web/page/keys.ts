// A key presses whichever visible control names it in aria-keyshortcuts, so keys can do nothing that a click cannot.
// While the screen is loading, keys wait their turn, as they do in a terminal.

import { showDialog } from './dialogs.js';
import { type Child, h } from './dom.js';
import { isBusy, untilIdle } from './transport.js';
import { definitions, section } from './widgets.js';

const STEPS: Record<string, number> = { j: 1, k: -1 };
/**
 * How far each key scrolls, in screens. The pane scrolls and the page does not, so the browser would ignore these keys.
 */
const SCROLLS: Record<string, number> = { PageDown: 0.8, PageUp: -0.8 };
const COMMAND = /^[a-z\d/?]$/;
const IN_A_FIELD = ['Enter', 'Escape', 'Backspace'];
/** Keys that act on the frame or the list, and so need not wait for the item to load. */
const NEVER_WAITS = /^[jkt\d?/]$/;
/** Keys that people press several times in a row on purpose. */
const REPEATABLE = /^[jku\d]$/;
export const DOUBLE_TAP_MS = 250;

const GROUPS = {
  Move: {
    'j k': 'Next, previous',
    '0 9 1 2 3 4': 'Repeats, mistakes, queue, scratch, lessons, dashboard',
    'PgUp PgDn': 'Scroll',
    '/': 'Search',
    Esc: 'Leave a field or a dialog',
  },
  Decide: {
    i: 'Install or apply; keep a repeat or a mistake',
    r: 'Reject, with a reason; dismiss a repeat or a mistake',
    v: 'Go from a repeat to its lesson',
    u: 'Undo',
    's l m c': 'As a skill, a rule, a memory, a command',
    'g p o': 'Everywhere, in the project, only for me there',
  },
  Change: {
    e: 'Edit',
    'Ctrl ↵': 'Save the edit',
    x: 'Discard it; u brings it back',
    h: 'History',
    a: 'Archive or restore a lesson',
    d: 'Delete a lesson',
  },
  Page: { t: 'Light or dark', '?': 'This list' },
};

export function listenForKeys(step: (by: number) => void): void {
  const waiting: (() => void)[] = [];
  let last = { key: '', at: 0, item: '' };

  const perform = (key: string, at: number): void => {
    const field = focusedField();
    if (field) typeInto(field, key);
    if (field || document.querySelector('dialog[open]')) return;
    const by = STEPS[key];
    // A key that is tapped twice must not decide on the next item too.
    const isSlip = key === last.key && at - last.at < DOUBLE_TAP_MS && last.item !== location.hash;
    last = { key, at, item: location.hash };
    if (by) step(by);
    else if (key === '/') document.querySelector<HTMLElement>('input[type=search]')?.focus();
    else if (!isSlip || REPEATABLE.test(key)) controlFor(key)?.click();
  };
  const drain = async (): Promise<void> => {
    while (waiting.length > 0) {
      // Text need not wait for the search or the preview that it sets off.
      if (!focusedField()) await untilIdle();
      waiting.shift()?.();
    }
  };

  document.addEventListener('keydown', (event) => {
    const { key, timeStamp } = event;
    if (event.isComposing || event.altKey || !event.isTrusted) return;
    const isAhead = waiting.length > 0;
    const isInDialog = document.querySelector('dialog[open]') !== null;
    if (event.ctrlKey || event.metaKey) {
      if (key === 'Enter' && !isInDialog) controlFor('Control+Enter')?.click();
      return;
    }
    if (!isAhead && isInDialog) return;
    if (!isAhead && key === 'Escape' && focusedField()) {
      event.preventDefault();
      return focusedField()?.blur();
    }
    if (!isAhead && focusedField()) return;
    const pane = document.querySelector('.pane-scroll, .dashboard');
    if (pane && SCROLLS[key]) {
      event.preventDefault();
      return pane.scrollBy(0, SCROLLS[key] * pane.clientHeight);
    }
    if (!(isAhead ? key.length === 1 || IN_A_FIELD.includes(key) : COMMAND.test(key))) return;
    event.preventDefault();
    // Ignore a key that is held down, or pressed again while its button is busy, so that it makes no second decision.
    if (event.repeat ? isAhead || !STEPS[key] : !isAhead && controlFor(key)?.ariaBusy && !REPEATABLE.test(key)) return;
    if (!isAhead && (!isBusy() || NEVER_WAITS.test(key))) return perform(key, timeStamp);
    waiting.push(() => perform(key, timeStamp));
    if (!isAhead) void drain();
  });
}

function controlFor(key: string): HTMLElement | undefined {
  const controls = document.querySelectorAll<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  return [...controls].find((control) => control.checkVisibility());
}

function focusedField(): HTMLElement | null {
  const field = document.activeElement as HTMLElement | null;
  return field?.matches('textarea, select, input:not([type=radio], [type=checkbox])') ? field : null;
}

/** Replays a waiting key as typing, since an earlier key has opened this field. */
function typeInto(field: HTMLElement, key: string): void {
  const dialog = field.closest('dialog');
  if (key === 'Escape' && dialog) dialog.close();
  else if (key === 'Escape') field.blur();
  else if (key === 'Backspace') document.execCommand('delete');
  else if (key === 'Enter' && !field.matches('textarea')) field.dispatchEvent(new KeyboardEvent('keydown', { key }));
  else document.execCommand('insertText', false, key === 'Enter' ? '\n' : key);
}

export function showShortcuts(): Promise<boolean> {
  const caps = (names: string): Child => names.split(' ').map((name) => [h('kbd', '', name), ' ']);
  const groups = Object.entries(GROUPS).map(([title, keys]) => {
    const rows = Object.entries(keys).map(([names, what]): [Child, Child] => [caps(names), what]);
    return section(title, '', definitions('', rows));
  });
  return showDialog('Keyboard shortcuts', h('div', 'shortcuts', groups));
}
