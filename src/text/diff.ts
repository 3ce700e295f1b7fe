// Two versions of a lesson, compared for a person.

import { structuredPatch } from 'diff';
import type { MemoryFields } from '../../state/generated/lesson.js';
import type { TextFields } from '../core/candidate.js';
import { checksOf, describeCheck } from '../core/check.js';

export type FullText = TextFields & { memory?: MemoryFields | undefined };

/** Every field that an agent may see, as plain text. */
export function layOut(text: FullText): string {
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
