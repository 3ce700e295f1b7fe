// A lesson with every field shown, which is how format 1 wrote its files. It must not change: files that were
// installed then are recognised by it after a formatter has been over them.

import type { Lesson, SkillFile } from '../../../state/generated/lesson.js';
import { head } from '../../text/cut.js';
import type { LessonText } from './render.js';
import { oneLine, paragraphs } from './render.js';
import { guardRule } from './rule.js';
import {
  MAX_DESCRIPTION_CHARS,
  otherFiles,
  ownSkillFile,
  SKILL_FILE,
  withoutExpansions,
  yamlName,
  yamlString,
} from './skill.js';

export function renderInFull(lesson: LessonText): string {
  const { name, tags, response_guard: guard } = lesson;
  const description = oneLine(lesson.description) || oneLine(lesson.title) || name;
  const frontMatter = [
    `name: ${yamlName(name)}`,
    `description: ${yamlString(head(description, MAX_DESCRIPTION_CHARS))}`,
    'metadata:',
    '  source: skillmine',
    tags.length > 0 && `  tags: ${yamlString(oneLine(tags.join(', ')))}`,
    guard && `  response_guard: ${yamlString(oneLine(JSON.stringify(guard)))}`,
  ];
  const text = withoutExpansions(paragraphs(lesson, '#').join('\n\n'));
  return `---\n${frontMatter.filter(Boolean).join('\n')}\n---\n\n${text}\n`;
}

/** For a catalog, in which a skill is found by its tags. */
export function skillFilesOf(lesson: Lesson): SkillFile[] {
  return [...otherFiles(lesson), { path: SKILL_FILE, content: ownSkillFile(lesson) ?? renderInFull(lesson) }];
}

/** The texts that format 1 may have written for this lesson. Its targets have no `shape` to compare with. */
export function releasedTexts(lesson: Lesson): string[] {
  const rule = guardRule(paragraphs(lesson, '###'));
  const frontMatters = ['alwaysApply: true', 'trigger: always_on', 'inclusion: always'];
  if (lesson.form === 'rule') return [rule, ...frontMatters.map((line) => `---\n${line}\n---\n\n${rule}`)];
  return [renderInFull(lesson), ...(lesson.files ?? []).map(({ content }) => content)];
}
