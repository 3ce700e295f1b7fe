import { type Check, STOP } from '../../core/check.js';
import { fill, h } from './dom.js';
import { field, quietButton, select } from './widgets.js';

const KINDS = {
  forbid: 'Forbid a command',
  forbid_edit: 'Forbid edits',
  forbid_text: 'Forbid text in edits',
  require: 'Require a command',
};
const ACTIONS = { block: 'Block it', ask: 'Ask me', warn: 'Only warn' };

type Kind = keyof typeof KINDS;

interface Row extends Required<Pick<Check, 'before' | 'in' | 'package' | 'action'>> {
  kind: Kind;
  what: string;
}

/** `onChange` gets null when there is no check. An empty row does not count as one. */
export function renderCheckEditor(checks: Check[], onChange: (check: Check | Check[] | null) => void): HTMLElement {
  let rows = checks.map(toRow);
  const element = h('div', 'stack check-editor');
  const report = (): void => {
    const all = rows.filter(({ what }) => what.trim()).map(toCheck);
    onChange(all.length > 1 ? all : (all[0] ?? null));
  };
  const draw = (changed: Row[]): void => {
    rows = changed;
    const add = (): void => {
      draw([...rows, toRow({})]);
      [...element.querySelectorAll<HTMLElement>('[name=what]')].at(-1)?.focus();
    };
    const remove = (row: Row): void => {
      draw(rows.filter((each) => each !== row));
      report();
    };
    const forms = rows.map((row) => renderRow(row, report, () => remove(row)));
    fill(element, forms, quietButton('Add a check', add));
  };
  draw(rows);
  return element;
}

function renderRow(row: Row, report: () => void, remove: () => void): HTMLElement {
  const set =
    (name: keyof Row) =>
    (value: string): void => {
      Object.assign(row, { [name]: value });
      showFields();
      report();
    };
  const text = (name: keyof Row, label: string): HTMLElement => field(name, label, row[name], set(name));
  const before = text('before', `Before this command, or “${STOP}”`);
  const files = text('in', 'Only in these files (optional)');
  const showFields = (): void => {
    before.hidden = row.kind !== 'require';
    files.hidden = row.kind !== 'forbid_text';
  };
  showFields();
  return h(
    'fieldset',
    { class: 'pair', 'aria-label': 'Check' },
    select('Kind of check', Object.entries(KINDS), row.kind, set('kind')),
    text('what', 'Command, files or text'),
    [before, files],
    text('package', 'Only in this package (optional)'),
    select('If it is broken', Object.entries(ACTIONS), row.action, set('action')),
    quietButton('Remove', remove),
  );
}

function toRow(check: Check): Row {
  const kind = (Object.keys(KINDS) as Kind[]).find((each) => check[each]) ?? 'forbid';
  return { before: STOP, in: '', package: '', action: 'block', ...check, kind, what: check[kind] ?? '' };
}

function toCheck({ kind, what, before, in: files, package: folder, action }: Row): Check {
  return {
    [kind]: kind === 'forbid_text' ? what : what.trim(),
    ...(kind === 'forbid_text' && files.trim() && { in: files.trim() }),
    ...(folder.trim() && { package: folder.trim() }),
    ...(kind === 'require' && { before: before.trim() }),
    ...(action !== 'block' && { action }),
  };
}
