// The history of a candidate's or a lesson's text.

import { createTwoFilesPatch } from 'diff';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Candidate } from '../../core/candidate.js';
import { fromRecord, textFieldsOf } from '../../core/candidate.js';
import { SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { candidateJournal } from '../../store/candidates.js';
import { readHistory } from '../../store/history.js';
import { lessonJournal } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { renderInFull } from '../../text/render.js';
import type { DecideOptions } from './decide.js';
import { reviseCandidate } from './edits.js';
import { resolveLesson, reviseLesson } from './lessons.js';
import { resolveCandidate } from './queue.js';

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
  const history = readHistory(store, candidateJournal, resolveCandidate(store, reference).id).map(fromRecord);
  const texts = history.map((record) => JSON.stringify(textFieldsOf(record)));
  return history
    .filter((_, index) => texts[index] !== texts[index - 1])
    .map((record, index) => ({
      revision: index + 1,
      time: record.updated ?? record.created,
      text: renderInFull(record),
      record,
    }));
}

/** Oldest first. */
export function lessonRevisions(store: Store, reference: string): Revision<Lesson>[] {
  const history = readHistory(store, lessonJournal, resolveLesson(store, reference).id);
  return history.map((record) => ({
    revision: record.revision,
    time: record.updated,
    text: renderInFull(record),
    record,
  }));
}

/** A unified diff, empty if the text is the same. By default, of the last revision against the one before. */
export function diffRevisions<T>(revisions: Revision<T>[], from?: number, to?: number): string {
  const after = pick(revisions, to ?? revisions.at(-1)?.revision);
  const before = from === undefined ? (revisions[revisions.indexOf(after) - 1] ?? after) : pick(revisions, from);
  if (before.text === after.text) return '';
  const patch = createTwoFilesPatch(
    `revision ${before.revision}`,
    `revision ${after.revision}`,
    before.text,
    after.text,
  );
  return patch.slice(patch.indexOf('--- '));
}

/** The old text becomes the newest revision. */
export function revertCandidate(store: Store, workspace: Workspace, reference: string, revision: number): Candidate {
  return store.write(() => {
    const current = resolveCandidate(store, reference);
    return reviseCandidate(store, workspace, current, pick(candidateRevisions(store, current.id), revision).record);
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
  const revert = (lesson: Lesson): Lesson => {
    const { record } = pick(lessonRevisions(store, lesson.id), revision);
    return { ...lesson, ...textFieldsOf(record), memory: record.memory, files: record.files };
  };
  return reviseLesson(store, workspace, reference, 'edit', revert, options);
}

function pick<T>(revisions: Revision<T>[], wanted: number | undefined): Revision<T> {
  const found = revisions.find(({ revision }) => revision === wanted);
  if (found) return found;
  throw new SkillmineError(`There is no revision ${wanted}. The last is ${revisions.at(-1)?.revision}.`);
}
