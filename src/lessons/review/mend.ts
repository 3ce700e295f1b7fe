// A lesson whose copy on disk is missing, or was edited by hand.

import type { Lesson, Target } from '../../../state/generated/lesson.js';
import { SKILL_FILE } from '../../agents/forms/skill.js';
import { FORMS } from '../../agents/forms/table.js';
import { readEntry } from '../../agents/instructions/rule-block.js';
import { textFieldsOf } from '../../core/candidate.js';
import { SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { readInside } from '../../store/changes.js';
import type { Store } from '../../store/store.js';
import type { DecideOptions } from './decide.js';
import { stateOfTarget } from './file-plan.js';
import { reviseLesson } from './lessons.js';
import { ifAccessible } from './proposal-target.js';
import { textOfSkillFile } from './skill-file.js';

export interface MendOptions extends DecideOptions {
  /** Take the edit into the lesson, and so into its other copies. Otherwise it is written over. */
  keep?: boolean | undefined;
}

/** Afterwards every copy says what the lesson says. Undo brings back each file as it was. */
export function mendLesson(store: Store, workspace: Workspace, reference: string, options: MendOptions = {}): Lesson {
  const revise = (lesson: Lesson): Lesson => (options.keep ? withHandEdit(lesson) : lesson);
  return reviseLesson(store, workspace, reference, 'mend', revise, { ...options, overwrite: true });
}

/** What a copy holds now. Null if it is missing, or is no plain file. */
export function readCopy({ kind, root, path }: Target, name: string): string | null {
  return ifAccessible(() => {
    const file = readInside(root, path);
    return kind === 'entry' ? readEntry(path, file, name) : (file?.toString() ?? null);
  });
}

/** The lesson with the text of its hand-edited copy. */
export function withHandEdit(lesson: Lesson): Lesson {
  const { name, form } = lesson;
  const edited = lesson.targets.filter((target) => stateOfTarget(target, lesson) === 'edited');
  const [text, ...others] = new Set(edited.map((target) => readCopy(target, name)));
  if (!text) throw new SkillmineError(`No copy of ${name} holds an edit that could be kept.`);
  if (others.length > 0)
    throw new SkillmineError(`The copies of ${name} were edited in different ways. Make them the same, and try again.`);
  if (FORMS[form].isFolder && edited.every(({ path }) => path.endsWith(SKILL_FILE))) {
    const files = [
      ...(lesson.files ?? []).filter(({ path }) => path !== SKILL_FILE),
      { path: SKILL_FILE, content: text },
    ];
    const { title, description, trigger, body } = textOfSkillFile(text);
    return { ...lesson, title, description: description || lesson.description, trigger, body, files };
  }
  const body = bodyIn(lesson, text.replaceAll('\r\n', '\n'));
  if (FORMS[form].isFolder || !body)
    throw new SkillmineError(`More than the body of ${name} was changed. Make that change by editing the lesson.`);
  return { ...lesson, ...textFieldsOf({ ...lesson, body }) };
}

/** Extracts the body from a rendered copy. Null if the text around the body was edited too. */
function bodyIn(lesson: Lesson, text: string): string | null {
  const [start = '', end = ''] = FORMS[lesson.form].render({ ...lesson, body: '\0' }).split('\0');
  const index = text.indexOf(start);
  if (index < 0 || !text.trimEnd().endsWith(end.trimEnd())) return null;
  return text.slice(index + start.length, text.trimEnd().length - end.trimEnd().length).trim();
}
