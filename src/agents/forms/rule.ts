import { dirname, join } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import { essentials, guardRule, type LessonText } from '../../text/render.js';
import type { FormSpec, Output, Places } from './form.js';

export const rule: FormSpec = {
  label: 'Rule',
  plural: 'Rules',
  key: 'l',
  meaning: 'Read in every session',
  render: renderRule,
  exposed: (lesson) => [{ text: renderRule(lesson) }],
  place: placeRule,
  isFolder: false,
  recall: null,
  load: 'session',
};

function placeRule(lesson: Lesson, places: Places): Output[] {
  const text = renderRule(lesson);
  return places.rules((place): Output => {
    if ('file' in place)
      return { kind: 'entry', agents: [], root: dirname(place.file), path: place.file, content: text };
    const content = place.frontMatter ? `---\n${place.frontMatter}\n---\n\n${text}` : text;
    const path = join(place.folder, lesson.name + place.extension);
    return { kind: 'file', agents: [], root: place.folder, path, content };
  });
}

export function renderRule(lesson: LessonText): string {
  return guardRule(essentials(lesson, '###'));
}
