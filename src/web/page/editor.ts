import type { Edits } from '../../../state/generated/edits.js';
import type { MemoryFields } from '../../../state/generated/lesson.js';
import type { Proposal } from '../../../state/generated/proposal.js';
import type { TextFields } from '../../model/candidate.js';
import { editableField } from '../../review/proposal-diff.js';
import { h } from './dom.js';
import { section } from './widgets.js';

const MEMORY_FIELDS = { symptom: 'Symptom', root_cause: 'Root cause', fix: 'Fix', verification: 'Verification' };

export type Editable = TextFields & { memory?: MemoryFields; proposal?: Proposal };

/** Only what is typed into goes in `draft`, so a field that changes elsewhere meanwhile is not written over. */
export function renderEditor(subject: Editable, draft: Edits, onInput: () => void): HTMLElement {
  const field = (
    name: string,
    label: string,
    rows: number,
    value: string,
    set: (value: string) => void,
  ): HTMLElement => {
    const input = rows > 1 ? h('textarea', { name, rows }) : h('input', { name, type: 'text', autocomplete: 'off' });
    input.value = value;
    input.spellcheck = false;
    input.addEventListener('input', () => {
      set(input.value);
      onInput();
    });
    return h('label', 'field', h('span', '', label), input);
  };
  const text = (name: 'name' | 'title' | 'description' | 'trigger' | 'body', label: string, rows = 1): HTMLElement =>
    field(name, label, rows, draft[name] ?? subject[name], (value) => Object.assign(draft, { [name]: value }));
  const tags = field('tags', 'Tags, with commas between', 1, (draft.tags ?? subject.tags).join(', '), (value) => {
    draft.tags = value.split(',').flatMap((tag) => tag.trim() || []);
  });
  // A candidate's memory fields can be edited once it is installed.
  const names = 'revision' in subject ? (Object.keys(MEMORY_FIELDS) as (keyof typeof MEMORY_FIELDS)[]) : [];
  const memory = names
    .filter((name) => subject.memory?.[name] !== undefined)
    .map((name) =>
      field(name, MEMORY_FIELDS[name], 2, draft.memory?.[name] ?? subject.memory?.[name] ?? '', (value) => {
        draft.memory = { ...draft.memory, [name]: value };
      }),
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
        h('div', 'pair', text('name', 'Name'), tags),
      ];
  return section('Edit', 'The preview follows as you type', h('div', 'editor', fields));
}
