import { isDeepStrictEqual } from 'node:util';
import type { CandidateRecord } from '../../../state/generated/candidate.js';
import type { Decision } from '../../../state/generated/decision.js';
import type { Lesson } from '../../../state/generated/lesson.js';
import { type Candidate, fromRecord, isMined, textFieldsOf } from '../../core/candidate.js';
import { SkillmineError } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { scoreInStore } from '../../mine/score/score.js';
import { candidateJournal, findCandidates, getCandidate } from '../../store/candidates.js';
import { standingDecisions } from '../../store/decisions.js';
import { readJournal, readRevisions } from '../../store/journal.js';
import { getLesson, lessonJournal } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { decide } from './decide.js';
import { reversalOf } from './proposal.js';
import { resolveCandidate, resolveLesson } from './resolve.js';

interface Undone {
  ok: true;
  action: 'undo';
  id: string;
  name: string;
  /** The action that was taken back. */
  undone: string;
}

/** Takes back the latest decision that stands, or the latest on one candidate. Each call goes one further back. */
export function undoDecision(store: Store, workspace: Workspace, reference?: string): Undone {
  return store.write(() => {
    const id = reference === undefined ? undefined : idOf(store, reference);
    const [last] = standingDecisions(store, { id, limit: 1 });
    if (!last) throw new SkillmineError('There is no decision to undo.');
    return takeBack(store, workspace, last);
  });
}

/** Takes back this very decision, which must be the latest on all that it changed. */
export function takeBack(store: Store, workspace: Workspace, decision: Decision): Undone {
  return store.write(() => {
    const { id, name, action, theme } = decision;
    const subject = theme ? { id, name } : (getCandidate(store, id) ?? getLesson(store, id));
    if (!subject) throw new SkillmineError('There is no decision to undo.');
    if (decision.imported) throw new SkillmineError(`The decision on ${name} was imported, and cannot be undone here.`);
    checkIsLatest(store, decision);
    const lessons = (decision.lessons ?? []).flatMap((each) => revisionBefore(store, each.id, each.revision));
    const candidates = candidatesBefore(store, decision, lessons);
    const applied = action === 'apply' ? getCandidate(store, id) : undefined;
    const changes = applied?.kind === 'proposal' ? reversalOf(applied, decision.files) : decision.files;
    decide(store, workspace, { action: 'undo', subject, lessons, candidates, changes, undoes: decision });
    return { ok: true, action: 'undo', id, name, undone: action };
  });
}

/** Runs `work`, and says which decision it made, if any. */
export function withDecision<T>(store: Store, work: () => T): { result: T; decision: Decision | undefined } {
  const latest = (): Decision | undefined => standingDecisions(store, { limit: 1 })[0];
  return store.write(() => {
    const [before, result, after] = [latest(), work(), latest()];
    return { result, decision: after?.decision === before?.decision ? undefined : after };
  });
}

function idOf(store: Store, reference: string): string {
  if (standingDecisions(store, { id: reference, limit: 1 }).length > 0) return reference;
  return (findCandidates(store, reference).length > 0 ? resolveCandidate : resolveLesson)(store, reference).id;
}

/** One decision may change several lessons, and a later one may have built on any of them. */
function checkIsLatest(store: Store, decision: Decision): void {
  const touched = ({ id, lessons = [], candidates = [] }: Decision): string[] =>
    [{ id }, ...lessons, ...candidates].map(({ id }) => id);
  const ids = touched(decision);
  const latest = standingDecisions(store).find((other) => touched(other).some((id) => ids.includes(id)));
  if (latest && latest.decision !== decision.decision)
    throw new SkillmineError(
      `A later decision builds on this one: ${latest.action} ${latest.name}. Run "skillmine review undo ${latest.id}" first.`,
    );
}

function revisionBefore(store: Store, id: string, revision: number): Lesson[] {
  const current = getLesson(store, id);
  if (!current) return [];
  const earlier = readRevisions(store, lessonJournal, id).findLast((each) => each.revision < revision);
  return [earlier ?? { ...current, status: 'deleted' }];
}

/**
 * Each journal line that a decision writes carries its id, so comparing it with the line before shows what the decision
 * changed. Only that is taken back; what mining has added since stays. `lessons` are as the undo leaves them.
 */
function candidatesBefore(
  store: Store,
  { decision, action, candidates = [] }: Decision,
  lessons: Lesson[],
): Candidate[] {
  const statusBefore = new Map(candidates.map(({ id, was }) => [id, was]));
  const written = readJournal(store, candidateJournal, decision).map(({ id }) => id);
  return [...new Set([...statusBefore.keys(), ...written])].flatMap((id): Candidate[] => {
    const history = readRevisions(store, candidateJournal, id);
    const index = history.findIndex((line) => line.decision === decision);
    const [before, after, current] = [history[index - 1], history[index], history.at(-1)];
    if (!current) return [];
    // A candidate that only filled the freed place in the queue returns to scratch, unless it has changed since.
    if (!statusBefore.has(id) && (current.decision !== decision || current.status !== 'pending')) return [];
    const status = statusBefore.get(id) ?? 'scratch';
    if (!before || !after) {
      // With no earlier line to go back to, it takes its lesson's text.
      const text = lessons.find((lesson) => lesson.id === id && lesson.status !== 'deleted') ?? current;
      // Only the user's "keep" made it, so it must not enter the queue by itself.
      const signals = action.startsWith('keep_')
        ? { ...current.signals, doubt: 'you undid keeping it' }
        : current.signals;
      return [fromRecord({ ...current, ...textFieldsOf(text), status, signals })];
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
