// Takes an edit that was made by hand in one copy of a lesson back into the lesson.

import type { Lesson, Target } from '../../../state/generated/lesson.js';
import { escapeArguments, isLiteral, SKILL_FILE } from '../../agents/forms/skill.js';
import { FORMS } from '../../agents/forms/table.js';
import { textFieldsOf } from '../../core/candidate.js';
import { SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { readCopy, stateOfTarget } from './file-plan.js';
import { textOfSkillFile } from './skill-file.js';

/** The lesson with the text of its hand-edited copy. */
export function withHandEdit({ agents }: Workspace, lesson: Lesson): Lesson {
  const { name, form } = lesson;
  const edited = lesson.targets.filter((target) => stateOfTarget(target, lesson) === 'edited');
  const isEscaping = (target: Target): boolean =>
    isLiteral(lesson) && agents.some((agent) => agent.install?.escapesArguments && target.agents.includes(agent.name));
  const copies = edited.map((target) => {
    const copy = readCopy(target, name);
    return copy && isEscaping(target) ? unescaped(copy, FORMS[form].render(lesson)) : copy;
  });
  const [text, ...others] = new Set(copies);
  if (!text) throw new SkillmineError(`No copy of ${name} holds an edit that could be kept.`);
  if (others.length > 0)
    throw new SkillmineError(`The copies of ${name} were edited in different ways. Make them the same, and try again.`);
  if (FORMS[form].isFolder && edited.every(({ path }) => path.endsWith(SKILL_FILE))) {
    const files = [
      ...(lesson.files ?? []).filter(({ path }) => path !== SKILL_FILE),
      { path: SKILL_FILE, content: text, ...(isLiteral(lesson) && { literal: true }) },
    ];
    const { title, description, trigger, body } = textOfSkillFile(text);
    return { ...lesson, title, description: description || lesson.description, trigger, body, files };
  }
  const lines = text.replaceAll('\r\n', '\n');
  // Only some agents' commands get this line, and they get it again.
  const wasAdded = form === 'command' && !lesson.body.includes('$ARGUMENTS');
  const body = bodyIn(lesson, wasAdded ? lines.replace(/\n\n\$ARGUMENTS$/m, '') : lines);
  if (FORMS[form].isFolder || !body)
    throw new SkillmineError(`More than the body of ${name} was changed. Make that change by editing the lesson.`);
  return { ...lesson, ...textFieldsOf({ ...lesson, body }) };
}

/** Reverses `escapeArguments`. A line of the `original` comes back as it was, also if it had a backslash of its own. */
function unescaped(copy: string, original: string): string {
  const lines = new Map(original.split('\n').map((line) => [escapeArguments(line), line]));
  return copy.replace(/[^\r\n]+/g, (line) => lines.get(line) ?? line.replace(/\\(?=\$\d+\b)/g, ''));
}

/** Extracts the body from a rendered copy. Null if the text around the body was edited too. */
function bodyIn(lesson: Lesson, text: string): string | null {
  const [start = '', end = ''] = FORMS[lesson.form].render({ ...lesson, body: '\0' }).split('\0');
  const index = text.indexOf(start);
  if (index < 0 || !text.trimEnd().endsWith(end.trimEnd())) return null;
  return text.slice(index + start.length, text.trimEnd().length - end.trimEnd().length).trim();
}
