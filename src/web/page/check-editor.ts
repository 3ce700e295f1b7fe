import { type Check, STOP } from '../../core/check.js';
import { fill, h } from './dom.js';
import { button, field, select } from './widgets.js';

type Kind = 'forbid' | 'forbid_edit' | 'forbid_text' | 'require';

const KINDS: Record<Kind, string> = {
  forbid: 'Forbid a command',
  forbid_edit: 'Forbid edits',
  forbid_text: 'Forbid text in edits',
  require: 'Require a command',
};
const ACTIONS: Record<Required<Check>['action'], string> = { block: 'Block it', ask: 'Ask me', warn: 'Only warn' };

interface Row extends Required<Pick<Check, 'before' | 'in' | 'package' | 'action'>> {
  kind: Kind;
  what: string;
}

/** `onChange` gets null when there is no check. An empty row does not count as one. */
export function renderCheckEditor(checks: Check[], onChange: (check: Check | Check[] | null) => void): HTMLElement {
  let rows = checks.map(toRow);
  const element = h('div', 'check-editor');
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
    fill(element, forms, button('Add a check', add, { kind: 'quiet' }));
  };
  draw(rows);
  return element;
}

function renderRow(row: Row, report: () => void, remove: () => void): HTMLElement {
  const set = (changes: Partial<Row>): void => {
    Object.assign(row, changes);
    showFields();
    report();
  };
  const before = field({ name: 'before', label: `Before this command, or “${STOP}”` }, row.before, (value) =>
    set({ before: value }),
  );
  const files = field({ name: 'in', label: 'Only in these files (optional)' }, row.in, (value) => set({ in: value }));
  const showFields = (): void => {
    before.hidden = row.kind !== 'require';
    files.hidden = row.kind !== 'forbid_text';
  };
  showFields();
  return h(
    'fieldset',
    { 'aria-label': 'Check' },
    select('Kind of check', KINDS, row.kind, (kind) => set({ kind })),
    field({ name: 'what', label: 'Command, files or text' }, row.what, (what) => set({ what })),
    before,
    files,
    field({ name: 'package', label: 'Only in this package (optional)' }, row.package, (value) =>
      set({ package: value }),
    ),
    select('If it is broken', ACTIONS, row.action, (action) => set({ action })),
    button('Remove', remove, { kind: 'quiet' }),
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
