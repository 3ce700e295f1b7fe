// The calls that change nothing.

import type { CandidateRecord } from '../../state/generated/candidate.js';
import type { Form, Lesson } from '../../state/generated/lesson.js';
import type { PageRequest } from '../../state/generated/request.js';
import type { FormSpec } from '../forms/form.js';
import { FORMS } from '../forms/table.js';
import { listInstallAgents } from '../inventory/places.js';
import type { Candidate, TextFields } from '../model/candidate.js';
import { fromRecord, textFieldsOf, toRecord } from '../model/candidate.js';
import type { Workspace } from '../model/workspace.js';
import { knownProjects } from '../project/known.js';
import { type LessonView, resolveLesson, viewOfLesson } from '../review/lessons.js';
import { type CandidateView, searchCandidates, showCandidate } from '../review/queue.js';
import { candidateRevisions, diffRevisions, lessonRevisions, type Revision } from '../review/revisions.js';
import { labelRisks } from '../review/risk-labels.js';
import { type CandidateCounts, countCandidates, getCandidate, listCandidates } from '../store/candidates.js';
import { standingDecisions } from '../store/decisions.js';
import { getLesson, listLessons } from '../store/lessons.js';
import type { Store } from '../store/store.js';
import type { Effect } from '../track/report.js';
import { readEffects } from './effects.js';

const MAX_LISTED = 200;
const MAX_REVISIONS = 20;

export interface Overview extends CandidateCounts {
  /** So that paths can be shown from `~`. */
  home: string;
  agents: ReturnType<typeof listInstallAgents>;
  forms: Record<Form, Pick<FormSpec, 'label' | 'plural' | 'key' | 'meaning' | 'load'> & { hasFiles: boolean }>;
}

export interface CandidateRow extends Pick<Candidate, 'id' | 'title' | 'status' | 'occurrences'> {
  /** Its category, or that it is no mined lesson. */
  kind: string;
  composite: number;
  risk: string[];
}

export interface CandidateDetail extends CandidateView {
  rivals: Pick<Candidate, 'id' | 'title' | 'status'>[];
  /** What was said with the last decision on it. */
  comment: string;
}

export type LessonRow = Pick<
  Lesson,
  'id' | 'name' | 'title' | 'description' | 'form' | 'scope' | 'status' | 'pinned' | 'project_id' | 'project_path'
> & { verdict: Effect['verdict'] | undefined };

interface LessonDetail extends LessonView {
  /** The candidate that it came from. */
  origin: CandidateRecord | undefined;
  /** Only an active lesson has one. */
  effect: Effect | undefined;
}

interface PastRevision {
  revision: number;
  time: string;
  diff: string;
  fields: TextFields;
}

export function readOverview(store: Store, workspace: Workspace): Overview {
  const forms = Object.fromEntries(
    Object.entries(FORMS).map(([form, { label, plural, key, meaning, load, place }]) => [
      form,
      { label, plural, key, meaning, load, hasFiles: place !== null },
    ]),
  ) as Overview['forms'];
  return { ...countCandidates(store), forms, home: workspace.host.home, agents: listInstallAgents(workspace) };
}

/** Best first, or with a query, nearest first. The queue is never cut short. */
export async function listCandidateRows(
  store: Store,
  { config }: Workspace,
  { status, query = '' }: PageRequest,
): Promise<{ rows: CandidateRow[]; more: boolean }> {
  const found = query.trim() ? await searchCandidates(store, config, query, MAX_LISTED + 1) : null;
  const all = found?.filter((each) => !status || each.status === status) ?? listCandidates(store, status).map(toRecord);
  const listed = status === 'pending' ? all : all.slice(0, MAX_LISTED);
  const risks = await labelRisks(store, listed.map(fromRecord));
  const rows = listed.map(({ id, title, name, category, status, occurrences, score, proposal, community }, index) => ({
    id,
    title: title || name,
    kind: proposal ? 'proposal' : community ? 'community skill' : category,
    status,
    occurrences,
    composite: score.composite,
    risk: [...new Set([...(risks[index] ?? []), ...(community?.risk ?? [])])],
  }));
  return { rows, more: listed.length < all.length || (found?.length ?? 0) > MAX_LISTED };
}

export async function readCandidate(
  store: Store,
  { config }: Workspace,
  { id = '' }: PageRequest,
): Promise<CandidateDetail> {
  const view = await showCandidate(store, config, id);
  const rivals = (view.conflicts ?? [])
    .flatMap((other) => getCandidate(store, other) ?? [])
    .map(({ id, title, status }) => ({ id, title, status }));
  return { ...view, rivals, comment: standingDecisions(store, { id: view.id, limit: 1 })[0]?.comment ?? '' };
}

export function listLessonRows(store: Store, workspace: Workspace): LessonRow[] {
  const effects = readEffects(store, workspace);
  return listLessons(store).map(
    ({ id, name, title, description, form, scope, status, pinned, project_id, project_path }) => ({
      id,
      name,
      title,
      description,
      form,
      scope,
      status,
      pinned,
      project_id: knownProjects(store.paths).idOf({ id: project_id, path: project_path }),
      project_path,
      verdict: effects.get(id)?.verdict,
    }),
  );
}

export function readLesson(store: Store, workspace: Workspace, { id = '' }: PageRequest): LessonDetail {
  const lesson = viewOfLesson(resolveLesson(store, id));
  const effect = readEffects(store, workspace).get(lesson.id);
  const origin = getCandidate(store, lesson.id);
  return { ...lesson, origin: origin && toRecord(origin), effect };
}

/** The revisions that changed the text, newest first. */
export function readRevisions(store: Store, _: Workspace, { id = '' }: PageRequest): PastRevision[] {
  const isLesson = (getLesson(store, id)?.status ?? 'deleted') !== 'deleted';
  const all: Revision<TextFields>[] = isLesson ? lessonRevisions(store, id) : candidateRevisions(store, id);
  const revisions = all.filter(({ text }, index) => text !== all[index - 1]?.text);
  return revisions
    .slice(-MAX_REVISIONS)
    .map(({ revision, time, record }) => ({
      revision,
      time,
      diff: diffRevisions(revisions, undefined, revision),
      fields: textFieldsOf(record),
    }))
    .reverse();
}
