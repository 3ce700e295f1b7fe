import type { Lesson } from '../../../state/generated/lesson.js';
import { head } from '../../text/cut.js';
import { essentials, type LessonText, skillDescription } from '../../text/render.js';
import type { FormSpec } from './form.js';

export const memory: FormSpec = {
  label: 'Memory',
  plural: 'Memories',
  key: 'm',
  meaning: 'Recalled when a prompt fits',
  render: renderMemory,
  exposed: (lesson) => [{ text: renderMemory(lesson) }],
  place: null,
  isFolder: false,
  recall: renderMemory,
  load: null,
};

/** As a hook shows a lesson of any form. It leaves out a trigger that the form's own text, which was approved, lacks. */
export function renderMemory(lesson: LessonText & Partial<Pick<Lesson, 'form'>>): string {
  const { form, trigger } = lesson;
  const told = { ...lesson, trigger: form === 'command' ? '' : trigger };
  return `${essentials(told, '###', form === 'skill' ? skillDescription(lesson) : '').join('\n\n')}\n`;
}

/** For a skill with files of its own, the user approved the files and not the fields, so only its name is shown. */
export function renderBrief(lesson: Lesson, maxChars: number): string {
  return lesson.files?.length ? `### ${lesson.name}` : head(renderMemory(lesson).trim(), maxChars);
}
