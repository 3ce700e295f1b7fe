// Looking after approved lessons. Each change is a decision, and can be undone.

import type { Lesson, Target } from '../../../state/generated/lesson.js';
import { FORMS } from '../../agents/forms/table.js';
import { defaultTargets } from '../../agents/instructions/places.js';
import type { Candidate } from '../../core/candidate.js';
import { SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { getCandidate } from '../../store/candidates.js';
import { findLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { type DecideOptions, decide } from './decide.js';
import { checkEdits, editedLesson, withText } from './edits.js';
import { stateOfTarget } from './file-plan.js';
import type { InstallChoice } from './install-types.js';

const STATUS_AFTER = { archive: 'archived', restore: 'active', delete: 'deleted' } as const;

export interface LessonView extends Lesson {
  text: string;
  targets: (Target & { state: ReturnType<typeof stateOfTarget> })[];
}

/** By id, by the start of an id, or by name. */
export function resolveLesson(store: Store, reference: string): Lesson {
  const [found, ...others] = findLessons(store, reference);
  if (!found) throw new SkillmineError(`Lesson "${reference}" was not found. "skillmine lessons" shows every id.`);
  if (others.length === 0) return found;
  throw new SkillmineError(
    `"${reference}" could be any of ${[found, ...others].map(({ id }) => id).join(', ')}. Give the whole id.`,
  );
}

/** A lesson with its rendered text, and whether each of its files is still as it was written. */
export function viewOfLesson(lesson: Lesson): LessonView {
  const targets = lesson.targets.map((target) => ({ ...target, state: stateOfTarget(target, lesson) }));
  return { ...lesson, text: FORMS[lesson.form].render(lesson), targets };
}

export function editLesson(
  store: Store,
  workspace: Workspace,
  reference: string,
  edits: unknown,
  options: DecideOptions = {},
): Lesson {
  return reviseLesson(
    store,
    workspace,
    reference,
    'edit',
    (lesson) => editedLesson(lesson, checkEdits(edits)),
    options,
  );
}

/** The lesson with another form, scope or agents. A new form or scope gets its default agents unless some are named. */
export function placedLesson(workspace: Workspace, lesson: Lesson, choice: InstallChoice): Lesson {
  const { form = lesson.form, scope = lesson.scope } = choice;
  const kept =
    form === lesson.form && scope === lesson.scope ? lesson.agents : defaultTargets(workspace, { form, scope });
  return { ...lesson, form, scope, agents: FORMS[form].place ? (choice.agents ?? kept) : [] };
}

/** Archiving and deleting both take its files away. A deleted lesson also counts as rejected, and is not listed. */
export function moveLesson(
  store: Store,
  workspace: Workspace,
  reference: string,
  action: keyof typeof STATUS_AFTER,
  options: DecideOptions = {},
): Lesson {
  return reviseLesson(
    store,
    workspace,
    reference,
    action,
    (lesson) => ({ ...lesson, status: STATUS_AFTER[action] }),
    options,
  );
}

/** Writes the next revision, and keeps the candidate that it came from in step. */
export function reviseLesson(
  store: Store,
  workspace: Workspace,
  reference: string,
  action: string,
  revise: (lesson: Lesson) => Lesson,
  { comment, acknowledgeRisk, overwrite }: DecideOptions & { overwrite?: boolean },
): Lesson {
  return store.write(() => {
    const current = resolveLesson(store, reference);
    const lesson = revise(current);
    const states = current.targets.map((target) => stateOfTarget(target, current));
    const isWhole = !states.includes('missing') && !(overwrite && states.includes('edited'));
    if (isWhole && JSON.stringify(lesson) === JSON.stringify(current)) return current;
    const source = getCandidate(store, lesson.id);
    const status = lesson.status === 'deleted' ? 'rejected' : 'installed';
    const candidates: Candidate[] = source
      ? [{ ...withText(store, source, lesson, workspace.host.now()), status }]
      : [];
    const verdict = { action, subject: lesson, lessons: [lesson], candidates, comment, acknowledgeRisk, overwrite };
    return decide(store, workspace, verdict).lessons[0] as Lesson;
  });
}
