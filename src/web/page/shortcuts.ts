import { showDialog } from './dialogs.js';
import { type Child, h } from './dom.js';
import { definitions, section } from './widgets.js';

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

export function showShortcuts(): Promise<boolean> {
  const caps = (names: string): Child => names.split(' ').map((name) => [h('kbd', '', name), ' ']);
  const groups = Object.entries(GROUPS).map(([title, keys]) => {
    const rows = Object.entries(keys).map(([names, what]): [Child, Child] => [caps(names), what]);
    return section(title, '', definitions('', rows));
  });
  return showDialog('Keyboard shortcuts', h('div', 'shortcuts', groups));
}
