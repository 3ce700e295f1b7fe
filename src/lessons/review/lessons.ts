// Looking after approved lessons. Each change is a decision, and can be undone.

import type { Lesson, Target } from '../../../state/generated/lesson.js';
import { FORMS } from '../../agents/forms/table.js';
import { defaultTargets } from '../../agents/instructions/places.js';
import type { Candidate } from '../../core/candidate.js';
import type { Workspace } from '../../core/workspace.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { type DecideOptions, decide } from './decide.js';
import { checkEdits, editedLesson, withText } from './edits.js';
import { stateOfTarget } from './file-plan.js';
import { withHandEdit } from './hand-edit.js';
import type { InstallChoice } from './install.js';
import type { Plan } from './plan.js';
import { type InstallPreview, previewOf } from './preview.js';
import { resolveLesson } from './resolve.js';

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
