// The calls that change nothing.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CandidateRecord } from '../../state/generated/candidate.js';
import type { Form, Lesson } from '../../state/generated/lesson.js';
import type { FormSpec } from '../agents/forms/form.js';
import { FORMS } from '../agents/forms/table.js';
import { listInstallAgents } from '../agents/instructions/places.js';
import type { Written } from '../agents/instructions/written.js';
import { type Candidate, isMined, toRecord } from '../core/candidate.js';
import { digest } from '../core/digest.js';
import { ifReadable } from '../core/errors.js';
import { stampOfPath } from '../core/system/files.js';
import type { Workspace } from '../core/workspace.js';
import { type Effect, reportEffects } from '../lessons/report/report.js';
import { readCopy } from '../lessons/review/file-plan.js';
import { type LessonView, viewOfLesson } from '../lessons/review/lessons.js';
import { lessonIdOf } from '../lessons/review/outside.js';
import { type CandidateView, riskOf, showCandidate } from '../lessons/review/queue.js';
import { resolveLesson } from '../lessons/review/resolve.js';
import { findInCandidates, findInLessons } from '../lessons/review/search.js';
import { aboutToSurface } from '../mine/score/surface.js';
import { knownProjects } from '../read/project/known.js';
import { partitionOf } from '../read/project/projects.js';
import { type CandidateCounts, countCandidates, getCandidate, listCandidates } from '../store/candidates.js';
import { standingDecisions } from '../store/decisions.js';
import { JOURNALS } from '../store/journals.js';
import { getLesson } from '../store/lessons.js';
import { getMeta } from '../store/meta.js';
import type { Store } from '../store/store.js';
import { excerpt } from '../text/cut.js';
import { diffOf } from '../text/diff.js';
import { createRedactor } from '../text/redact/redact.js';
import type { Asked } from './deciding.js';

const MAX_LISTED = 200;
const WRITTEN_CHARS = 400;
const KIND_NAMES: Partial<Record<Candidate['kind'], string>> = {
  proposal: 'proposal',
  outside: 'shared by someone else',
  own: 'your own',
};

export interface Overview extends CandidateCounts {
  /** Candidates that are good enough for the queue, and will enter it in the next pass. */
  waiting: number;
  hasPassed: boolean;
  /** The user's home folder, so that paths can be shown from `~`. */
  home: string;
  agents: ReturnType<typeof listInstallAgents>;
  projects: { name: string; folders: string[] }[];
  forms: Record<Form, Pick<FormSpec, 'label' | 'plural' | 'key' | 'meaning' | 'load'> & { hasFiles: boolean }>;
}

export interface Rows<T> {
  rows: T[];
  /** The list was cut short. */
  more: boolean;
}

/** What has become of a candidate. Its stored status stays "installed" when its lesson is archived. */
export type Standing = Candidate['status'] | 'archived' | 'applied';

export interface CandidateRow extends Pick<Candidate, 'id' | 'title' | 'occurrences'> {
  /** A mined lesson's category, or else what kind of candidate it is. */
  kind: string;
  status: Standing;
  /** Only a mined lesson has one. */
  score: number | null;
  risk: string[];
}

export interface CandidateDetail extends CandidateView {
  standing: Standing;
  written_line: string;
  /** The id that its lesson has, or would have. */
  lesson: string;
  rivals: Pick<CandidateRow, 'id' | 'title' | 'status'>[];
  /** What was said when it was installed or rejected. */
  comment: string;
}

export interface LessonRow extends Pick<Lesson, 'id' | 'title' | 'form' | 'scope' | 'status' | 'pinned'> {
  /** Its folder. Empty for a global lesson. */
  project: string;
  verdict: Effect['verdict'] | undefined;
}

interface LessonDetail extends LessonView {
  /** The candidate that it came from. */
  origin: CandidateRecord | undefined;
  /** Only an active lesson has one. */
  effect: Effect | undefined;
  /** How the first copy that was edited by hand differs, as a diff. */
  handEdit: string;
}

let reported: { stamp: string; effects: Map<string, Effect> } | undefined;

/** Changes whenever a journal does. It is asked for every two seconds, so it leaves the database alone. */
export function readVersion({ paths }: Workspace): string {
  return digest(...JOURNALS.map(({ name }) => stampOfPath(join(paths.state, name))));
}

export function readOverview(store: Store, workspace: Workspace): Overview {
  const forms = Object.entries(FORMS).map(([form, spec]) => [form, { ...spec, hasFiles: spec.place !== null }]);
  const projects = knownProjects(store.paths);
  return {
    ...countCandidates(store),
    waiting: aboutToSurface(store, workspace).length,
    hasPassed: getMeta(store, 'last_pass') !== undefined,
    forms: Object.fromEntries(forms),
    home: workspace.host.home,
    agents: listInstallAgents(workspace),
    projects: projects
      .list()
      .map(({ id, name }) => ({ name, folders: projects.aliasesOf(id, 'folder').map(({ value }) => value) })),
  };
}

/** Best first, or with a query, nearest first. The queue is never cut short. */
export function listCandidateRows(store: Store, _: Workspace, { status, query, id }: Asked): Rows<CandidateRow> {
  const all = query.trim() ? findInCandidates(store, query, status) : listCandidates(store, status);
  const toRow = (candidate: Candidate): CandidateRow => ({
    id: candidate.id,
    title: candidate.title || candidate.name,
    kind: KIND_NAMES[candidate.kind] ?? candidate.category,
    status: standingOf(store, candidate),
    occurrences: candidate.occurrences,
    score: isMined(candidate) ? candidate.score.composite : null,
    risk: riskOf(candidate),
  });
  return status === 'pending' ? { rows: all.map(toRow), more: false } : firstRows(all, id, toRow);
}

export function readCandidate(store: Store, workspace: Workspace, { id }: Asked): CandidateDetail {
  const view = showCandidate(store, workspace, id);
  const rivals = (view.conflicts ?? [])
    .flatMap((other) => getCandidate(store, other) ?? [])
    .map((rival) => ({ id: rival.id, title: rival.title, status: standingOf(store, rival) }));
  const verdict = standingDecisions(store, { id: view.id }).find(({ action }) => action !== 'edit');
  const stored = getCandidate(store, view.id) as Candidate;
  return {
    ...view,
    rivals,
    standing: standingOf(store, stored),
    lesson: lessonIdOf(stored),
    written_line: readWrittenLine(workspace, view.written),
    comment: verdict?.comment ?? '',
  };
}

/** The global lessons come first, and in each group the archived come last. */
export function listLessonRows(store: Store, workspace: Workspace, { query, form, id }: Asked): Rows<LessonRow> {
  const effects = readEffects(store, workspace);
  const projects = knownProjects(store.paths);
  const found = findInLessons(store, query, { form });
  // Two clones of one repository are one project.
  const folders = new Map(found.map((lesson) => [partitionOf(projects, lesson), lesson.project_path]));
  const all = found
    .map((lesson): LessonRow => {
      const { id, name, title, form, scope, status, pinned } = lesson;
      const project = scope === 'global' ? '' : (folders.get(partitionOf(projects, lesson)) ?? '');
      return { id, title: title || name, form, scope, status, pinned, project, verdict: effects.get(id)?.verdict };
    })
    .sort((a, b) => a.project.localeCompare(b.project) || a.status.localeCompare(b.status));
  return firstRows(all, id, (row) => row);
}

export function readLesson(store: Store, workspace: Workspace, { id }: Asked): LessonDetail {
  const lesson = viewOfLesson(resolveLesson(store, id));
  const effect = readEffects(store, workspace).get(lesson.id);
  const origin = getCandidate(store, lesson.id);
  const edited = lesson.targets.find(({ state }) => state === 'edited');
  const copy = edited && readCopy(edited, lesson.name);
  return { ...lesson, origin: origin && toRecord(origin), effect, handEdit: copy ? diffOf(lesson.text, copy) : '' };
}

/** The line of the user's instructions, redacted, so that they can see for themselves that it says the same. */
export function readWrittenLine({ config }: Workspace, written: Written | null): string {
  const line = written && ifReadable(() => readFileSync(written.file, 'utf8'))?.split('\n')[written.line - 1];
  return line && line.trim() !== '---' ? excerpt(createRedactor(config)(line), WRITTEN_CHARS) : '';
}

/** The first rows, plus the selected one even if it is past the cap. */
export function firstRows<T extends { id: string }, Row>(
  all: T[],
  selected: string,
  toRow: (each: T) => Row,
): Rows<Row> {
  const listed = all.filter(({ id }, index) => index < MAX_LISTED || id === selected);
  return { rows: listed.map(toRow), more: listed.length < all.length };
}

export function standingOf(store: Store, candidate: Candidate): Standing {
  const { kind, status } = candidate;
  if (status !== 'installed') return status;
  if (kind === 'proposal') return 'applied';
  return getLesson(store, lessonIdOf(candidate))?.status === 'archived' ? 'archived' : status;
}

/** By lesson id. The report covers every lesson at once, so it is kept while a person steps through the list. */
function readEffects(store: Store, workspace: Workspace): Map<string, Effect> {
  const { paths, config, host } = workspace;
  const day = new Date(host.now()).toDateString();
  const stamp = JSON.stringify([paths.state, readVersion(workspace), getMeta(store, 'last_pass'), config, day]);
  if (reported?.stamp !== stamp)
    reported = { stamp, effects: new Map(reportEffects(store, workspace).map((effect) => [effect.id, effect])) };
  return reported.effects;
}
