import type { LessonText } from '../../text/render.js';
import { essentials } from '../../text/render.js';
import type { FormSpec } from './form.js';

export const memory: FormSpec = {
  label: 'Memory',
  plural: 'Memories',
  key: 'm',
  meaning: 'Recalled when a prompt fits',
  render: renderMemory,
  // A memory is found by its description, and shown with it in lists.
  exposed: (lesson) => [{ text: renderMemory(lesson) }, { file: 'description', text: lesson.description }],
  place: null,
  isFolder: false,
  recall: renderMemory,
  load: null,
};

/** As recall shows it to an agent. */
export function renderMemory(lesson: LessonText): string {
  return `${essentials(lesson, '###').join('\n\n')}\n`;
}
