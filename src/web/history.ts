// One history for a candidate and the lesson that it became: the mined text, and each edit before and after the install.

import { structuredPatch } from 'diff';
import type { MemoryFields } from '../../state/generated/lesson.js';
import type { PageRequest } from '../../state/generated/request.js';
import { type TextFields, textFieldsOf } from '../core/candidate.js';
import { checksOf, describeCheck } from '../core/check.js';
import type { Workspace } from '../core/workspace.js';
import { candidateJournal } from '../store/candidates.js';
import { readHistory } from '../store/history.js';
import { lessonJournal } from '../store/lessons.js';
import type { Store } from '../store/store.js';

const MAX_SHOWN = 20;

type Text = TextFields & { memory?: MemoryFields | undefined };

interface PastText {
  /** From 1. */
  number: number;
  time: string;
  /** Against the text before it, as the lines of a unified diff. All of the first is unchanged. */
  diff: string;
  fields: Text;
}

/** Newest first. A long history keeps its first text. */
export function readTexts(store: Store, _: Workspace, { id = '' }: PageRequest): PastText[] {
  const all = inOrder(store, id).map(({ time, record }) => ({ time, record, text: layOut(record) }));
  const changed = all.filter(({ text }, index) => text !== all[index - 1]?.text);
  return changed
    .flatMap(({ time, record, text }, index): PastText[] => {
      if (index > 0 && index < changed.length - MAX_SHOWN) return [];
      const before = changed[index - 1]?.text;
      const diff = before === undefined ? text.trimEnd().replace(/^/gm, ' ') : diffOf(before, text);
      return [{ number: index + 1, time, diff, fields: { ...textFieldsOf(record), memory: record.memory } }];
    })
    .reverse();
}

/** Every text, oldest first. While a lesson is installed, its candidate only copies it, so those lines are skipped. */
function inOrder(store: Store, id: string): { time: string; record: Text }[] {
  let latest = '';
  const drafts = readHistory(store, candidateJournal, id).flatMap((record) => {
    // An undo restores the old timestamp too, so never let the time run backwards.
    latest = [latest, record.updated ?? record.created].sort()[1] as string;
    return record.status === 'installed' && !record.proposal ? [] : [{ time: latest, record }];
  });
  const revisions = readHistory(store, lessonJournal, id)
    .filter(({ status }) => status !== 'deleted')
    .map((record) => ({ time: record.updated, record }));
  return [...drafts, ...revisions].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

function layOut(text: Text): string {
  const { name, title, description, trigger, body, tags, said = [], response_guard: guard, memory = {} } = text;
  const fields = {
    Name: name,
    Title: title,
    Description: description,
    When: trigger,
    Tags: tags.join(', '),
    'You say': said.join(' | '),
    Check: checksOf(text).map(describeCheck).join(' '),
    'Response guard': guard && JSON.stringify(guard),
    Symptom: memory.symptom,
    'Root cause': memory.root_cause,
    Fix: memory.fix,
    Verification: memory.verification,
  };
  const lines = Object.entries(fields).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  return `${lines.join('\n')}\n\n${body.replaceAll('\r\n', '\n').trimEnd()}\n`;
}

export function diffOf(before: string, after: string): string {
  return structuredPatch('', '', before, after)
    .hunks.map(({ lines }) => lines.filter((line) => !line.startsWith('\\')).join('\n'))
    .join('\n@\n');
}
