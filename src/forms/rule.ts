import { dirname, join } from 'node:path';
import type { Lesson } from '../../state/generated/lesson.js';
import type { FormSpec, Output, Places } from './form.js';
import type { LessonText } from './render.js';
import { paragraphs } from './render.js';

const FENCE = /^\s*(`{3,}|~{3,})(.*)$/;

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
  return places.rulePlaces().map(({ agents, ...place }): Output => {
    if ('file' in place) return { kind: 'entry', agents, root: dirname(place.file), path: place.file, content: text };
    const content = place.frontMatter ? `---\n${place.frontMatter}\n---\n\n${text}` : text;
    return {
      kind: 'file',
      agents,
      root: place.folder,
      path: join(place.folder, lesson.name + place.extension),
      content,
    };
  });
}

/** A rule shares a file with the user's own text, so nothing in it may reach past its end or pull in another file. */
export function renderRule(lesson: LessonText): string {
  let fence = '';
  const lines = paragraphs(lesson, '###')
    .join('\n\n')
    .replace(/<!--(?=\s*skillmine:)/g, '&lt;!--')
    .split('\n')
    .map((line) => {
      const [, marks = '', rest = ''] = FENCE.exec(line) ?? [];
      if (!fence && marks && !rest.includes('`')) fence = marks;
      else if (fence && marks.startsWith(fence) && !rest.trim()) fence = '';
      return fence ? line : quoteImports(line);
    });
  return `${[...lines, ...(fence ? [fence] : [])].join('\n')}\n`;
}

/** Outside code, Claude Code and Gemini CLI replace `@path` with that file's content. */
function quoteImports(line: string): string {
  return line.replace(/(`+).*?\1|(?<![\w@`])@[\w.~/\\][^\s`]*/g, (match, code) => (code ? match : `\`${match}\``));
}
