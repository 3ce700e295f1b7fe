// Format 1 kept only the hash of each installed copy. Its `shape` is found by writing the text again as format 1 did.

import { type Lesson, validateLesson } from '../../../state/generated/lesson.js';
import { parseJson } from '../../core/json.js';
import { guardRule, paragraphs, renderInFull } from '../../text/render.js';
import { isProse, shapeOf } from '../../text/shape.js';
import { hashOf } from '../changes.js';
import { lessonJournal } from '../lessons.js';
import type { Store } from '../store.js';
import { rewriteLines } from './lines.js';

const RULE_FRONT_MATTERS = ['alwaysApply: true', 'trigger: always_on', 'inclusion: always'];

export function addShapes(store: Store): void {
  rewriteLines(store, lessonJournal.name, (lines) =>
    lines.map((line) => {
      const lesson = parseJson(line);
      if (!validateLesson(lesson)) return line;
      const bare = lesson.targets.filter((target) => !target.shape && isProse(target));
      for (const target of bare) {
        const text = textsOf(lesson).find((each) => hashOf(Buffer.from(each)) === target.hash);
        if (text !== undefined) target.shape = shapeOf(text);
      }
      return bare.some(({ shape }) => shape) ? JSON.stringify(lesson) : line;
    }),
  );
}

function textsOf(lesson: Lesson): string[] {
  if (lesson.form !== 'rule') return [renderInFull(lesson), ...(lesson.files ?? []).map(({ content }) => content)];
  const rule = guardRule(paragraphs(lesson, '###'));
  return [rule, ...RULE_FRONT_MATTERS.map((line) => `---\n${line}\n---\n\n${rule}`)];
}
