// lessons.jsonl: every revision of every approved lesson.

import { type Lesson, validateLesson } from '../../state/generated/lesson.js';
import { groupBy } from '../core/group.js';
import { knownProjects } from '../read/project/known.js';
import { partitionOf, relocate } from '../read/project/projects.js';
import { termsOf } from '../text/terms.js';
import { undoneRevisions } from './decisions.js';
import { type Journal, readJournal } from './journal.js';
import type { Store } from './store.js';
import { syncSummaries } from './summaries.js';

export interface LessonFilter {
  /** By default, all but the deleted. */
  status?: Lesson['status'] | undefined;
  form?: Lesson['form'] | undefined;
  /** A project's id, or '' for the global lessons. */
  project?: string | undefined;
}

export const lessonJournal: Journal<Lesson> = {
  name: 'lessons.jsonl',
  isRecord: validateLesson,
  clear: "DELETE FROM lessons; INSERT INTO lesson_words (lesson_words) VALUES ('delete-all')",
  index: indexLesson,
  afterIndexing: syncSummaries,
};

export function getLesson(store: Store, id: string): Lesson | undefined {
  return select(store, 'WHERE id = ?', id)[0];
}

/** By a whole id, else by the start of an id or by name. A deleted lesson gives way to any other. */
export function findLessons(store: Store, reference: string): Lesson[] {
  const exact = getLesson(store, reference);
  if (exact || !reference) return exact ? [exact] : [];
  const found = select(store, 'WHERE (id >= ? AND id < ?) OR name = ?', reference, `${reference}\uffff`, reference);
  const kept = found.filter((lesson) => lesson.status !== 'deleted');
  return kept.length > 0 ? kept : found;
}

/** Newest first. */
export function listLessons(store: Store, { status, form, project }: LessonFilter = {}): Lesson[] {
  const filter = `WHERE iif(@status IS NULL, status != 'deleted', status = @status) AND (@form IS NULL OR form = @form)
    AND (@project IS NULL OR project = @project) ORDER BY seq DESC`;
  return select(store, filter, { status: status ?? null, form: form ?? null, project: project ?? null });
}

/** By id, each lesson's revisions, oldest first, as if what was undone had never happened. */
export function standingRevisions(store: Store): Map<string, Lesson[]> {
  const keyOf = ({ id, revision }: Pick<Lesson, 'id' | 'revision'>): string => `${id} ${revision}`;
  const undone = new Set(undoneRevisions(store).map(keyOf));
  const standing = readJournal(store, lessonJournal).filter((lesson) => !undone.has(keyOf(lesson)));
  return groupBy(standing, ({ id }) => id);
}

export function activeLessonsNamed(store: Store, name: string): Lesson[] {
  return select(store, "WHERE name = ? AND status = 'active'", name);
}

function indexLesson(store: Store, lesson: Lesson): void {
  const { id, name, status, form, title, description, trigger, tags, said = [], memory = {} } = lesson;
  const seq = store.upsert('lessons', {
    id,
    name,
    status,
    form,
    project: partitionOf(knownProjects(store.paths), lesson),
    confidence: memory.confidence ?? 'observed',
    guarded: Number(lesson.response_guard !== undefined),
    record: JSON.stringify(lesson),
  });
  store.sql('DELETE FROM lesson_words WHERE rowid = ?').run(seq);
  if (status !== 'active') return;
  const head = [name, title, description, trigger, memory.symptom, ...tags, ...said];
  const body = [lesson.body, memory.root_cause, memory.fix, memory.verification];
  const words = [head, body].map((texts) => termsOf(texts.join('\n')).join(' '));
  store.sql('INSERT INTO lesson_words (rowid, head, body) VALUES (?, ?, ?)').run(seq, words);
}

function select(store: Store, clauses: string, ...values: unknown[]): Lesson[] {
  const projects = knownProjects(store.paths);
  return store
    .records<Lesson>(`SELECT record FROM lessons ${clauses}`, ...values)
    .map((each) => relocate(projects, each));
}
