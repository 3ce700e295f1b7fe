// Editing a candidate, and the history of a candidate's or a lesson's text.

import { createTwoFilesPatch } from 'diff';
import type { Lesson } from '../../../state/generated/lesson.js';
import { type Candidate, fromRecord, type TextFields, textFieldsOf } from '../../core/candidate.js';
import { SkillmineError, UsageError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { candidateJournal } from '../../store/candidates.js';
import { ConflictError } from '../../store/changes.js';
import { readRevisions } from '../../store/journal.js';
import { lessonJournal } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { type FullText, layOut } from '../../text/diff.js';
import { renderInFull } from '../../text/render.js';
import { type DecideOptions, decide } from './decide.js';
import { applyEdits, checkEdits, withLessonText, withText } from './edits.js';
import { reviseLesson } from './lessons.js';
import { lessonIdOf } from './outside.js';
import { resolveCandidate, resolveLesson } from './resolve.js';

export interface Revision<T> {
  /** From 1. */
  revision: number;
  time: string;
  /** Every text field, laid out as a skill. */
  text: string;
  record: T;
}

/** Oldest first. A change of score, status or evidence alone is no revision. */
export function candidateRevisions(store: Store, reference: string): Revision<Candidate>[] {
  const history = readRevisions(store, candidateJournal, resolveCandidate(store, reference).id).map(fromRecord);
  const texts = history.map((record) => JSON.stringify(textFieldsOf(record)));
  return history
    .filter((_, index) => texts[index] !== texts[index - 1])
    .map((record, index) => revisionOf(record, index + 1, record.updated ?? record.created));
}

/** Oldest first. */
export function lessonRevisions(store: Store, reference: string): Revision<Lesson>[] {
  const history = readRevisions(store, lessonJournal, resolveLesson(store, reference).id);
  return history.map((record) => revisionOf(record, record.revision, record.updated));
}

function revisionOf<T extends Candidate | Lesson>(record: T, revision: number, time: string): Revision<T> {
  return { revision, time, text: renderInFull(record), record };
}

/** A unified diff, empty if the text is the same. By default, of the last revision against the one before. */
export function diffRevisions(revisions: Revision<FullText>[], from?: number, to?: number): string {
  const after = pick(revisions, to ?? revisions.at(-1)?.revision);
  const before = from === undefined ? (revisions[revisions.indexOf(after) - 1] ?? after) : pick(revisions, from);
  // A revision's own text leaves out its check, which a diff must show.
  const [old, now] = [layOut(before.record), layOut(after.record)];
  if (old === now) return '';
  const patch = createTwoFilesPatch(`revision ${before.revision}`, `revision ${after.revision}`, old, now);
  return patch.slice(patch.indexOf('--- '));
}

/** Changes a candidate's text, which mining then leaves alone. If it is installed, its lesson changes. */
export function editCandidate(
  store: Store,
  workspace: Workspace,
  reference: string,
  input: unknown,
  options: DecideOptions = {},
): Candidate {
  const edits = checkEdits(input);
  if (edits.memory || edits.pinned !== undefined)
    throw new UsageError('"memory" and "pinned" belong to an installed lesson. Give them to install.');
  return reviseCandidate(store, workspace, reference, (current) => applyEdits(current, edits), options);
}

/** The old text becomes the newest revision. */
export function revertCandidate(store: Store, workspace: Workspace, reference: string, revision: number): Candidate {
  const { record } = pick(candidateRevisions(store, reference), revision);
  return reviseCandidate(store, workspace, reference, () => record);
}

/** An edit is a decision like any other, so that undo takes it back first. */
function reviseCandidate(
  store: Store,
  workspace: Workspace,
  reference: string,
  revise: (current: TextFields) => TextFields,
  { comment, acknowledgeRisk }: DecideOptions = {},
): Candidate {
  return store.write(() => {
    const candidate = resolveCandidate(store, reference);
    if (candidate.status !== 'installed') {
      const edited = withText(store, candidate, revise(candidate), workspace.host.now());
      if (edited !== candidate) decide(store, workspace, { action: 'edit', subject: edited, candidates: [edited] });
      return edited;
    }
    if (candidate.kind === 'proposal') throw new ConflictError(`The proposal ${candidate.id} is applied already.`);
    const lesson = resolveLesson(store, lessonIdOf(candidate));
    const text = withLessonText(lesson, revise(lesson));
    reviseLesson(store, workspace, lesson.id, { action: 'edit', text, comment, acknowledgeRisk });
    return resolveCandidate(store, lesson.id);
  });
}

/** The old text becomes the newest revision, and is linted and written. Form, scope and status stay. */
export function revertLesson(
  store: Store,
  workspace: Workspace,
  reference: string,
  revision: number,
  options: DecideOptions = {},
): Lesson {
  const { record } = pick(lessonRevisions(store, reference), revision);
  const text = { ...textFieldsOf(record), memory: record.memory, files: record.files };
  return reviseLesson(store, workspace, reference, { ...options, action: 'edit', text });
}

function pick<T>(revisions: Revision<T>[], wanted: number | undefined): Revision<T> {
  const found = revisions.find(({ revision }) => revision === wanted);
  if (found) return found;
  throw new SkillmineError(`There is no revision ${wanted}. The last is ${revisions.at(-1)?.revision}.`);
}
