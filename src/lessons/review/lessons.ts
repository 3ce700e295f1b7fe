// Looking after approved lessons. Each change is a decision, and can be undone.

import type { Lesson, Target } from '../../../state/generated/lesson.js';
import { escapeArguments, isLiteral, SKILL_FILE } from '../../agents/forms/skill.js';
import { FORMS } from '../../agents/forms/table.js';
import { defaultTargets } from '../../agents/instructions/places.js';
import { type Candidate, textFieldsOf } from '../../core/candidate.js';
import { SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { type DecideOptions, decide } from './decide.js';
import { checkEdits, editedLesson, withText } from './edits.js';
import { readCopy, stateOfTarget } from './file-plan.js';
import type { InstallChoice } from './install.js';
import type { Plan } from './plan.js';
import { type InstallPreview, previewOf } from './preview.js';
import { resolveLesson } from './resolve.js';
import { textOfSkillFile } from './skill-file.js';

const STATUS_AFTER: Record<string, Lesson['status']> = { archive: 'archived', restore: 'active', delete: 'deleted' };

/** A new form or scope gets its default agents, unless some are named. */
export interface LessonChange extends Omit<InstallChoice, 'project'>, DecideOptions {
  /**
   * Archiving and deleting both take its files away; a deleted lesson also counts as rejected, and is not listed. After a
   * mend, every copy says what the lesson says.
   */
  action: 'edit' | 'mend' | 'archive' | 'restore' | 'delete';
  /** Take the edit that was made by hand into the lesson, and so into its other copies. */
  keep?: boolean | undefined;
  /** Fields to take as they are, such as those of an earlier revision. */
  text?: Partial<Lesson>;
}

export type Revised = Lesson & { notices?: string[] };

export interface LessonView extends Lesson {
  text: string;
  targets: (Target & { state: ReturnType<typeof stateOfTarget> })[];
}

/** A lesson with its rendered text, and whether each of its files is still as it was written. */
export function viewOfLesson(lesson: Lesson): LessonView {
  const targets = lesson.targets
    .map((target) => ({ ...target, state: stateOfTarget(target, lesson) }))
    .filter(({ state }) => lesson.status === 'active' || state !== 'missing');
  return { ...lesson, text: FORMS[lesson.form].render(lesson), targets };
}

export function previewRevision(store: Store, workspace: Workspace, id: string, change: LessonChange): InstallPreview {
  return previewOf(store, workspace, planRevision(store, workspace, resolveLesson(store, id), change));
}

/** Writes the next revision, unless the lesson and its files are as wanted already. */
export function reviseLesson(store: Store, workspace: Workspace, reference: string, change: LessonChange): Revised {
  return store.write(() => {
    const current = resolveLesson(store, reference);
    const plan = planRevision(store, workspace, current, change);
    const isDone = (target: Target): boolean => {
      const state = stateOfTarget(target, current);
      return current.status === 'active' && (state === 'intact' || (state === 'edited' && !plan.overwrite));
    };
    if (JSON.stringify(plan.subject) === JSON.stringify(current) && current.targets.every(isDone)) return current;
    const { lessons, notices } = decide(store, workspace, plan, change);
    return { ...(lessons[0] as Lesson), ...(notices.length > 0 && { notices }) };
  });
}

/** The candidate that it came from is kept in step. */
function planRevision(store: Store, workspace: Workspace, current: Lesson, change: LessonChange): Plan {
  const { action, keep, edits = {}, form = current.form, scope = current.scope } = change;
  const base = keep ? withHandEdit(workspace, current) : { ...current, ...change.text };
  const edited = editedLesson(base, checkEdits(edits));
  const usual =
    form === current.form && scope === current.scope ? current.agents : defaultTargets(workspace, { form, scope });
  const status = STATUS_AFTER[action] ?? current.status;
  const lesson = { ...edited, status, form, scope, agents: FORMS[form].place ? (change.agents ?? usual) : [] };
  const source = getCandidate(store, lesson.id);
  const revised = source && withText(store, source, lesson, workspace.host.now());
  const candidates: Candidate[] = revised
    ? [{ ...revised, status: status === 'deleted' ? 'rejected' : 'installed' }]
    : [];
  return { action, subject: lesson, lessons: [lesson], candidates, overwrite: action === 'mend' };
}

/** The lesson with the text of its hand-edited copy. */
function withHandEdit({ agents }: Workspace, lesson: Lesson): Lesson {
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
