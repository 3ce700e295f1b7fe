// The one way by which a decision reaches the disk, so that no surface can get around the risk gate.

import { randomUUID } from 'node:crypto';
import type { Decision } from '../../../state/generated/decision.js';
import type { Lesson, Target } from '../../../state/generated/lesson.js';
import { deliveryNotices } from '../../agents/connect/delivery.js';
import { syncToolHooks } from '../../agents/connect/tool-hooks.js';
import { SKILL_FILE } from '../../agents/forms/skill.js';
import { FORMS } from '../../agents/forms/table.js';
import type { Placement } from '../../agents/instructions/places.js';
import type { Candidate } from '../../core/candidate.js';
import { toRecord } from '../../core/candidate.js';
import { UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { knownProjects } from '../../read/project/known.js';
import { partitionOf } from '../../read/project/projects.js';
import { getCandidate } from '../../store/candidates.js';
import { bytesOf, type Change, ConflictError, checkChange, readInside } from '../../store/changes.js';
import { commit } from '../../store/commit.js';
import { readHistory } from '../../store/history.js';
import { activeLessonsNamed, getLesson, lessonJournal } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { FilePlan, stateOfTarget } from './file-plan.js';
import { type Finding, findRisks, lintExposed, placeLessons } from './outputs.js';
import { RiskError } from './risk-error.js';

const MAX_COMMENT_CHARS = 4000;
const PLACES_ANEW = ['install', 'mend'];
const VALID_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;

export interface DecideOptions {
  comment?: string | undefined;
  acknowledgeRisk?: boolean | undefined;
}

interface Verdict extends DecideOptions {
  action: string;
  /** The candidate, lesson or repeat that was decided on. */
  subject: Pick<Lesson, 'id' | 'name'>;
  theme?: Decision['theme'];
  /** The lessons after the decision. `decide` fills in revision, time and targets, and writes their files. */
  lessons?: Lesson[];
  candidates?: Candidate[];
  /** Changes to files that belong to no lesson, such as the user's own skill. They are linted and can be undone. */
  changes?: Change[];
  undoes?: Decision;
  /** Write over copies that were edited by hand. */
  overwrite?: boolean | undefined;
}

interface Decided {
  decision: Decision;
  lessons: Lesson[];
  notices: string[];
}

interface Plan extends Placement {
  lessons: Lesson[];
  changes: Change[];
}

export interface PlannedFiles extends Placement {
  removed: Removal[];
}

export type Removal = Pick<Target, 'kind' | 'path'>;

/** Does all of it or none. Call it inside the `store.write` in which the verdict's records were read. */
export function decide(store: Store, workspace: Workspace, verdict: Verdict): Decided {
  const { action, subject, comment = '', candidates = [], changes: foreign = [], undoes, theme } = verdict;
  if (comment.length > MAX_COMMENT_CHARS)
    throw new UsageError(`A comment may have ${MAX_COMMENT_CHARS} characters at most.`);
  return store.write(() => {
    // An undo needs no lint, since it only restores text that was approved before.
    const findings = undoes ? [] : newRisks(store, verdict);
    const risk = [...new Set(findings.map((finding) => finding.label))];
    if (risk.length > 0 && !verdict.acknowledgeRisk) throw new RiskError(subject.id, findings);

    const { lessons, changes, notices } = planLessons(store, workspace, verdict);
    const [lesson] = lessons;
    const candidate = candidates.find(({ id }) => id === subject.id) ?? getCandidate(store, subject.id);
    const decision: Decision = {
      v: 1,
      decision: randomUUID(),
      id: subject.id,
      key: candidate?.key ?? subject.name,
      name: subject.name,
      action,
      path: (lesson && mainPath(lesson)) ?? foreign[0]?.path ?? null,
      comment,
      edited: candidate?.edited === true,
      risk,
      acknowledged_risk: risk,
      score: candidate ? toRecord(candidate).score : null,
      ts: new Date(workspace.host.now()).toISOString(),
      ...(lesson && { form: lesson.form, scope: lesson.scope }),
      ...(undoes && { undoes: undoes.decision }),
      ...(theme && { theme }),
      candidates: candidates.map(({ id }) => ({ id, was: getCandidate(store, id)?.status ?? 'scratch' })),
      lessons: lessons.map(({ id, revision }) => ({ id, revision })),
      ...(foreign.length > 0 && !undoes && { files: foreign.map(checkChange) }),
      // No revision says what was on disk before a mend, so the decision keeps that for its undo.
      ...(action === 'mend' && { files: [...changes, ...foreign].map(checkChange) }),
    };
    const marked = undoes ? candidates : candidates.map((each) => ({ ...each, decision: decision.decision }));
    commit(store, { decision, lessons, candidates: marked, changes: [...changes, ...foreign] });
    const unwired = lessons.length > 0 ? syncToolHooks(workspace) : [];
    return { decision, lessons, notices: [...notices, ...unwired] };
  });
}

/** What these lessons would write and take away. It throws where `decide` would. */
export function previewFiles(store: Store, workspace: Workspace, action: string, wanted: Lesson[]): PlannedFiles {
  const { lessons, changes, outputs, notices } = planLessons(store, workspace, { action, lessons: wanted });
  const isChanged = (path: string): boolean => changes.some((change) => change.path === path);
  const removed = lessons.flatMap(({ id, targets }) =>
    (getLesson(store, id)?.targets ?? [])
      .filter(({ path }) => isChanged(path) && !targets.some((target) => target.path === path))
      .map(({ kind, path }) => ({ kind, path })),
  );
  return { outputs, removed, notices };
}

/** The next revision of each lesson, and the changes to files that go with them. It writes nothing. */
function planLessons(store: Store, workspace: Workspace, verdict: Omit<Verdict, 'subject'>): Plan {
  const { action, lessons: wanted = [], overwrite = false, undoes } = verdict;
  const pastTargets = (id: string): Target[] => readHistory(store, lessonJournal, id).flatMap(({ targets }) => targets);
  const plan = new FilePlan({ overwrite, pastTargets });
  const updated = new Date(workspace.host.now()).toISOString();
  for (const lesson of wanted) if (lesson.status === 'active') checkName(store, lesson, wanted);
  const isKeptOnRecord = undoes?.action === 'mend' && undoes.files !== undefined;
  const moving = (isKeptOnRecord ? [] : wanted).filter(
    (each) => PLACES_ANEW.includes(action) || !keepsFiles(getLesson(store, each.id), each),
  );
  const placements = placeLessons(store, workspace, moving);
  const lessons = wanted.map((lesson) => {
    const [previous, placement] = [getLesson(store, lesson.id), placements[moving.indexOf(lesson)]];
    const targets = placement
      ? plan.move(previous, lesson, placement.outputs)
      : ((isKeptOnRecord ? lesson : previous)?.targets ?? []);
    return { ...lesson, revision: (previous?.revision ?? 0) + 1, updated, targets };
  });
  const [outputs, notices] = [placements.flatMap((each) => each.outputs), placements.flatMap((each) => each.notices)];
  const undelivered = wanted.flatMap((each) => (each.status === 'active' ? deliveryNotices(workspace, each) : []));
  return { lessons, changes: plan.changes(), outputs, notices: [...notices, ...undelivered] };
}

/** A change that no agent would see, such as a pin, leaves the files where and as they are. */
function keepsFiles(previous: Lesson | undefined, lesson: Lesson): boolean {
  const written = (each: Lesson): string => {
    const { status, name, form, scope, project_path: project, agents, files } = each;
    return JSON.stringify([status, name, form, scope, project, agents, files, FORMS[form].render(each)]);
  };
  if (!previous || written(previous) !== written(lesson)) return false;
  return previous.targets.every((target) => stateOfTarget(target, previous) !== 'missing');
}

function mainPath({ name, targets }: Lesson): string | undefined {
  return (targets.find(({ path }) => path.replaceAll('\\', '/').endsWith(`/${name}/${SKILL_FILE}`)) ?? targets[0])
    ?.path;
}

/** Text that is already in force needs no second acknowledgement, as when a lesson is pinned. */
export function newRisks(store: Store, { action, lessons = [], changes = [] }: Verdict): Finding[] {
  const shown = (lesson: Lesson): string =>
    JSON.stringify([
      FORMS[lesson.form].render(lesson),
      lesson.description,
      lesson.trigger,
      lesson.files,
      lesson.check,
      lesson.response_guard,
    ]);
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
  return [...ofLessons, ...ofFiles];
}

function checkName(store: Store, lesson: Lesson, changing: Lesson[]): void {
  const { name } = lesson;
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
