import type { Edits } from '../../../state/generated/edits.js';
import type { MemoryFields } from '../../../state/generated/lesson.js';
import type { Proposal } from '../../../state/generated/proposal.js';
import { editableField, type TextFields } from '../../core/candidate.js';
import { checksOf } from '../../core/check.js';
import { renderCheckEditor } from './check-editor.js';
import { type Child, h } from './dom.js';
import type { Draft } from './page.js';
import { field, section, stack } from './widgets.js';

const MEMORY_FIELDS = { symptom: 'Symptom', root_cause: 'Root cause', fix: 'Fix', verification: 'Verification' };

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
