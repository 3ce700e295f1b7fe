import type { Edits } from '../../../state/generated/edits.js';
import type { MemoryFields } from '../../../state/generated/lesson.js';
import type { Proposal } from '../../../state/generated/proposal.js';
import { editableField, type TextFields } from '../../core/candidate.js';
import { type Check, checksOf, STOP } from '../../core/check.js';
import { type Child, fill, h } from './dom.js';
import type { Draft } from './page.js';
import { field, quietButton, section, select, stack } from './widgets.js';

const MEMORY_FIELDS = { symptom: 'Symptom', root_cause: 'Root cause', fix: 'Fix', verification: 'Verification' };
const KINDS = {
  forbid: 'Forbid a command',
  forbid_edit: 'Forbid edits',
  forbid_text: 'Forbid text in edits',
  require: 'Require a command',
};
const ACTIONS = { block: 'Block it', ask: 'Ask me', warn: 'Only warn' };

type Kind = keyof typeof KINDS;

interface CheckRow extends Required<Pick<Check, 'before' | 'in' | 'package' | 'action'>> {
  kind: Kind;
  what: string;
}

export type Editable = TextFields & { memory?: MemoryFields; proposal?: Proposal };

export function renderEditor(subject: Editable, draft: Draft, onInput: () => void): HTMLElement {
  const { edits } = draft;
  const set = (changes: Edits): void => {
    addEdits(draft, subject, changes);
    onInput();
  };
  const text = (name: 'name' | 'title' | 'description' | 'trigger' | 'body', label: string, rows?: number): Child =>
    field(name, label, edits[name] ?? subject[name], (value) => set({ [name]: value }), rows);
  const list = (name: 'tags' | 'said', label: string, separator: string, rows?: number): Child => {
    const split = (value: string): string[] => value.split(separator.charAt(0)).flatMap((item) => item.trim() || []);
    const joined = (edits[name] ?? subject[name] ?? []).join(separator);
    return field(name, label, joined, (value) => set({ [name]: split(value) }), rows);
  };
  // A candidate's memory fields can be edited once it is installed.
  const stored: Record<string, unknown> = ('revision' in subject && { ...subject.memory, ...edits.memory }) || {};
  const memory = Object.entries(MEMORY_FIELDS)
    .filter(([name]) => stored[name] !== undefined)
    .map(([name, label]) =>
      field(name, label, String(stored[name]), (value) => set({ memory: { ...edits.memory, [name]: value } }), 2),
    );
  const proposed = subject.proposal && editableField(subject.proposal);
  const fields = proposed
    ? text(proposed, 'Proposed text', 5)
    : [
        text('title', 'Title'),
        text('description', 'Description: what it does, and when to use it', 2),
        text('trigger', 'When'),
        text('body', 'Body', 9),
        memory,
        h('div', 'pair', text('name', 'Name'), list('tags', 'Tags, with commas', ', ')),
        list('said', 'Things you say that call for it, one a line', '\n', 2),
        renderCheckEditor(checksOf('check' in edits ? edits : subject), (check) => set({ check })),
      ];
  return section('Edit', 'The preview follows as you type', stack(fields));
}

export function addEdits(draft: Draft, subject: Editable, changes: Edits): Draft {
  Object.assign(draft.edits, changes);
  draft.base = { ...valuesOf(subject, Object.keys(changes)), ...draft.base };
  return draft;
}

export function valuesOf(subject: Editable, fields: string[]): Draft['base'] {
  return Object.fromEntries(fields.map((name) => [name, subject[name as keyof Editable] ?? null]));
}

/** The edited fields that were also changed elsewhere, with what they hold now. */
export function changedElsewhere({ base }: Draft, subject: Editable): [string, unknown][] {
  const now = Object.entries(valuesOf(subject, Object.keys(base)));
  return now.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(base[name]));
}

/** `onChange` gets null when there is no check. An empty row does not count as one. */
function renderCheckEditor(checks: Check[], onChange: (check: Check | Check[] | null) => void): HTMLElement {
  let rows = checks.map(toRow);
  const element = h('div', 'stack check-editor');
  const report = (): void => {
    const all = rows.filter(({ what }) => what.trim()).map(toCheck);
    onChange(all.length > 1 ? all : (all[0] ?? null));
  };
  const draw = (changed: CheckRow[]): void => {
    rows = changed;
    const add = (): void => {
      draw([...rows, toRow({})]);
      [...element.querySelectorAll<HTMLElement>('[name=what]')].at(-1)?.focus();
    };
    const remove = (row: CheckRow): void => {
      draw(rows.filter((each) => each !== row));
      report();
    };
    const forms = rows.map((row) => renderCheck(row, report, () => remove(row)));
    fill(element, forms, quietButton('Add a check', add));
  };
  draw(rows);
  return element;
}

function renderCheck(row: CheckRow, report: () => void, remove: () => void): HTMLElement {
  const set =
    (name: keyof CheckRow) =>
    (value: string): void => {
      Object.assign(row, { [name]: value });
      showFields();
      report();
    };
  const text = (name: keyof CheckRow, label: string): HTMLElement => field(name, label, row[name], set(name));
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

function toRow(check: Check): CheckRow {
  const kind = (Object.keys(KINDS) as Kind[]).find((each) => check[each]) ?? 'forbid';
  return { before: STOP, in: '', package: '', action: 'block', ...check, kind, what: check[kind] ?? '' };
}

function toCheck({ kind, what, before, in: files, package: folder, action }: CheckRow): Check {
  return {
    [kind]: kind === 'forbid_text' ? what : what.trim(),
    ...(kind === 'forbid_text' && files.trim() && { in: files.trim() }),
    ...(folder.trim() && { package: folder.trim() }),
    ...(kind === 'require' && { before: before.trim() }),
    ...(action !== 'block' && { action }),
  };
}
