// One history for a candidate and the lesson that it became: the mined text, and each edit before and after the install.

import type { PageRequest } from '../../state/generated/request.js';
import { textFieldsOf } from '../core/candidate.js';
import type { Workspace } from '../core/workspace.js';
import { candidateJournal, getCandidate } from '../store/candidates.js';
import { readRevisions } from '../store/journal.js';
import { getLesson, lessonJournal } from '../store/lessons.js';
import type { Store } from '../store/store.js';
import { diffOf, type FullText, layOut } from '../text/diff.js';

const MAX_SHOWN = 20;

interface PastText {
  /** From 1. */
  number: number;
  time: string;
  /** Against the text before it, as the lines of a unified diff. All of the first is unchanged. */
  diff: string;
  fields: FullText;
}

/** Newest first. A long history keeps its first text. */
export function readTexts(store: Store, _: Workspace, { id = '' }: PageRequest): PastText[] {
  const all = inOrder(store, id).map(({ time, record }) => ({ time, record, text: layOut(record) }));
  const changed = all.filter(({ text }, index) => text !== all[index - 1]?.text);
  return changed
    .flatMap(({ time, record, text }, index): PastText[] => {
      if (index > 0 && index < changed.length - MAX_SHOWN) return [];
      const before = changed[index - 1]?.text;
      const diff = before === undefined ? text.trimEnd().replace(/^/gm, ' ') : diffOf(before, text);
      return [{ number: index + 1, time, diff, fields: { ...textFieldsOf(record), memory: record.memory } }];
    })
    .reverse();
}

/** Every text, oldest first. While a lesson is installed, its candidate only copies it, so those lines are skipped. */
function inOrder(store: Store, id: string): { time: string; record: FullText }[] {
  let latest = '';
  const drafts = readRevisions(store, candidateJournal, id).flatMap((record) => {
    // An undo restores the old timestamp too, so never let the time run backwards.
    latest = [latest, record.updated ?? record.created].sort()[1] as string;
    return record.status === 'installed' && !record.proposal ? [] : [{ time: latest, record }];
  });
  const revisions = readRevisions(store, lessonJournal, id)
    .filter(({ status }) => status !== 'deleted')
    .map((record) => ({ time: record.updated, record }));
  const all = [...drafts, ...revisions].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  // Time alone cannot place an undo, so end on the text as it stands.
  const lesson = getLesson(store, id);
  const current = lesson && lesson.status !== 'deleted' ? lesson : getCandidate(store, id);
  const time = all.at(-1)?.time;
  return current && time ? [...all, { time, record: current }] : all;
}
