// What a decision would do, whether it is on a candidate, a lesson or a proposal. Nothing here writes.

import { existsSync } from 'node:fs';
import type { Decision } from '../../../state/generated/decision.js';
import type { Lesson, Target } from '../../../state/generated/lesson.js';
import { deliveryNotices } from '../../agents/connect/tool-hooks.js';
import { FORMS } from '../../agents/forms/table.js';
import { TrialDisk, withOutputs, withoutTargets } from '../../agents/instructions/disk.js';
import { type Placement, placeLesson } from '../../agents/instructions/places.js';
import type { Candidate } from '../../core/candidate.js';
import { isSystemError, SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { knownProjects } from '../../read/project/known.js';
import { partitionOf, relocate } from '../../read/project/projects.js';
import { bytesOf, type Change, ConflictError, readInside } from '../../store/changes.js';
import { readRevisions } from '../../store/journal.js';
import { activeLessonsNamed, getLesson, lessonJournal } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { FilePlan, stateOfTarget } from './file-plan.js';
import { type Finding, findRisks, liftedBy, lintExposed } from './risks.js';

const PLACES_ANEW = ['install', 'mend'];
const VALID_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;

/** `previewOf` shows a plan, and `decide` carries it out. */
export interface Plan {
  action: string;
  /** The candidate, lesson or repeat that is decided on. */
  subject: Pick<Lesson, 'id' | 'name'>;
  /** The lessons afterwards. Their revision, time and targets are filled in, and their files follow. */
  lessons?: Lesson[];
  candidates?: Candidate[];
  /** Changes to files that belong to no lesson, such as the user's own skill. They are linted and can be undone. */
  changes?: Change[];
  theme?: Decision['theme'];
  undoes?: Decision;
  /** Write over copies that were edited by hand. */
  overwrite?: boolean;
  /** What the user should know of it, in sentences. */
  notices?: string[];
  /** Why it cannot be carried out, if that showed while it was drawn up. */
  obstacle?: Error;
}

interface Outcome extends Placement {
  lessons: Lesson[];
  changes: Change[];
}

/** The next revision of each lesson, and every change to a file. Throws if the plan cannot be carried out. */
export function outcomeOf(store: Store, workspace: Workspace, plan: Plan): Outcome {
  const { action, overwrite = false, undoes, changes = [] } = plan;
  if (plan.obstacle) throw plan.obstacle;
  const located = (lesson: Lesson): Lesson => relocate(knownProjects(store.paths), lesson);
  const wanted = (plan.lessons ?? []).map(located);
  const active = wanted.filter(({ status }) => status === 'active');
  for (const lesson of active) checkLesson(store, lesson, wanted);
  const pastTargets = (id: string): Target[] =>
    readRevisions(store, lessonJournal, id).flatMap((each) => located(each).targets);
  const files = new FilePlan({ overwrite, pastTargets });
  const updated = new Date(workspace.host.now()).toISOString();
  const isKeptOnRecord = undoes?.action === 'mend' && undoes.files !== undefined;
  // Their targets stay on record, so that they can still be removed if the folder turns up.
  const unreachable = wanted.filter((each) => each.status !== 'active' && isOutOfReach(getLesson(store, each.id)));
  const moving = (isKeptOnRecord ? [] : wanted).filter(
    (each) =>
      !unreachable.includes(each) && (PLACES_ANEW.includes(action) || !keepsFiles(getLesson(store, each.id), each)),
  );
  const placements = placeLessons(store, workspace, moving);
  const lessons = wanted.map((lesson) => {
    const [previous, placement] = [getLesson(store, lesson.id), placements[moving.indexOf(lesson)]];
    const targets = placement
      ? files.move(previous, lesson, placement.outputs)
      : ((isKeptOnRecord ? lesson : previous)?.targets ?? []);
    return { ...lesson, revision: (previous?.revision ?? 0) + 1, updated, targets };
  });
  return {
    lessons,
    changes: [...files.changes(), ...changes],
    outputs: [
      ...placements.flatMap(({ outputs }) => outputs),
      ...changes.map(({ root, path, content }) => ({
        kind: 'file' as const,
        agents: [],
        root,
        path,
        content: content ?? '',
      })),
    ],
    notices: [
      ...placements.flatMap(({ notices }) => notices),
      ...active.flatMap((each) => deliveryNotices(workspace, each)),
      ...unreachable.map(
        ({ project_path: path }) =>
          `The project's folder ${path} is gone, so no file there was removed. If it was moved, work in it once and do this again.`,
      ),
      ...(plan.notices ?? []),
    ],
  };
}

/** Why the plan cannot be carried out, or null if it can. */
export function obstacleTo(store: Store, workspace: Workspace, plan: Plan): string | null {
  const outcome = attempt(() => outcomeOf(store, workspace, plan));
  return outcome instanceof Error ? outcome.message : null;
}

function isOutOfReach(lesson: Lesson | undefined): boolean {
  return !!lesson && lesson.scope !== 'global' && lesson.targets.length > 0 && !existsSync(lesson.project_path);
}

/** Where each lesson would be written, once the present files of all of them are removed. */
function placeLessons(store: Store, workspace: Workspace, lessons: Lesson[]): Placement[] {
  const present = lessons.flatMap(({ id }) => getLesson(store, id) ?? []);
  let disk = present.reduce(withoutTargets, new TrialDisk());
  return lessons.map((lesson) => {
    const placement = placeLesson(workspace, disk, lesson);
    disk = withOutputs(disk, lesson.name, placement.outputs);
    return placement;
  });
}

/** A change that no agent would see, such as a pin, leaves the files where and as they are. */
function keepsFiles(previous: Lesson | undefined, lesson: Lesson): boolean {
  const written = (each: Lesson): string => {
    const { status, name, form, scope, project_path: project, agents, files } = each;
    return JSON.stringify([status, name, form, scope, project, agents, files, FORMS[form].render(each)]);
  };
  if (previous?.status !== 'active' || written(previous) !== written(lesson)) return false;
  return previous.targets.every((target) => stateOfTarget(target, previous) !== 'missing');
}

/** Text that is already in force needs no second acknowledgement, as when a lesson is pinned. */
export function newRisks(store: Store, { action, lessons = [], candidates = [], changes = [] }: Plan): Finding[] {
  const shown = (lesson: Lesson): string => {
    const { form, description, trigger, files, check, response_guard: guard } = lesson;
    return JSON.stringify([FORMS[form].render(lesson), description, trigger, files, check, guard]);
  };
  const ofLessons = lessons.flatMap((lesson) => {
    const previous = getLesson(store, lesson.id);
    const inForce = action !== 'install' && previous?.status === 'active' && shown(previous) === shown(lesson);
    return lesson.status === 'active' && !inForce ? findRisks(lesson) : [];
  });
  // In the user's own file, report only the findings that this change adds.
  const ofFiles = changes.flatMap((change) => {
    const lint = (bytes: Buffer | null): Finding[] => lintExposed({ file: change.path, text: String(bytes ?? '') });
    const known = new Set(lint(readInside(change.root, change.path)).map(({ label, text }) => `${label} ${text}`));
    return lint(bytesOf(change)).filter(({ label, text }) => !known.has(`${label} ${text}`));
  });
  return [...ofLessons, ...ofFiles, ...(action === 'apply' ? liftedBy(candidates[0]) : [])];
}

function checkLesson(store: Store, lesson: Lesson, changing: Lesson[]): void {
  const { name } = lesson;
  if (lesson.scope !== 'global' && !lesson.project_id)
    throw new SkillmineError(
      'This lesson came from no project. Install it with --scope global, or name a folder with --project.',
    );
  if (!VALID_NAME.test(name))
    throw new ConflictError(`"${name}" is not a valid name: up to 64 of a-z, 0-9 and single hyphens. Edit the name.`);
  const projects = knownProjects(store.paths);
  const rival = activeLessonsNamed(store, name).find(
    (other) =>
      !changing.some(({ id }) => id === other.id) && partitionOf(projects, other) === partitionOf(projects, lesson),
  );
  if (rival)
    throw new ConflictError(
      `The name "${name}" is taken by the ${rival.form} ${rival.id}. Edit the name, and try again.`,
    );
}

/** The result of `work`, or the error if it is one that the user can act on. */
export function attempt<T>(work: () => T): T | Error {
  try {
    return work();
  } catch (error) {
    if (error instanceof SkillmineError || isSystemError(error)) return error;
    throw error;
  }
}
