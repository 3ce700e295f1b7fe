// Restores candidates for an undo. Each journal line that a decision writes carries its id, so comparing it with the
// line before shows what the decision changed. Only that is taken back; what mining has added since stays.

import { isDeepStrictEqual } from 'node:util';
import type { CandidateRecord } from '../../../state/generated/candidate.js';
import type { Decision } from '../../../state/generated/decision.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import { type Candidate, fromRecord, isMined, textFieldsOf } from '../../core/candidate.js';
import { scoreInStore } from '../../mine/score/score.js';
import { candidateJournal } from '../../store/candidates.js';
import { readHistory, readJournal } from '../../store/journal.js';
import type { Store } from '../../store/store.js';

/** `lessons` are as the undo leaves them. */
export function candidatesBefore(
  store: Store,
  { decision, candidates = [] }: Decision,
  lessons: Lesson[],
): Candidate[] {
  const statusBefore = new Map(candidates.map(({ id, was }) => [id, was]));
  const written = readJournal(store, candidateJournal, decision).map(({ id }) => id);
  return [...new Set([...statusBefore.keys(), ...written])].flatMap((id): Candidate[] => {
    const history = readHistory(store, candidateJournal, id);
    const index = history.findIndex((line) => line.decision === decision);
    const [before, after, current] = [history[index - 1], history[index], history.at(-1)];
    if (!current) return [];
    // A candidate that only filled the freed place in the queue returns to scratch, unless it has changed since.
    if (!statusBefore.has(id) && (current.decision !== decision || current.status !== 'pending')) return [];
    const status = statusBefore.get(id) ?? 'scratch';
    if (!before || !after) {
      // With no earlier line to go back to, it takes its lesson's text.
      const text = lessons.find((lesson) => lesson.id === id && lesson.status !== 'deleted') ?? current;
      return [fromRecord({ ...current, ...textFieldsOf(text), status })];
    }
    const reverted = fromRecord({ ...revert(current, before, after), status });
    const hasGrown = reverted.evidence.length > before.evidence.length;
    return [hasGrown && isMined(reverted) ? scoreInStore(store, reverted) : reverted];
  });
}

function revert(current: CandidateRecord, before: CandidateRecord, after: CandidateRecord): CandidateRecord {
  const fields = Object.keys({ ...before, ...after, ...current }) as (keyof CandidateRecord)[];
  const values = fields.map((field) => [field, revertValue(current[field], before[field], after[field])]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

function revertValue(current: unknown, before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(current, after)) return before;
  if (!Array.isArray(current)) return current;
  const holds = (list: unknown, item: unknown): boolean =>
    Array.isArray(list) && list.some((each) => isDeepStrictEqual(each, item));
  return current.filter((item) => holds(before, item) || !holds(after, item));
}
