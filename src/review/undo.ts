import type { Decision } from '../../state/generated/decision.js';
import type { Lesson } from '../../state/generated/lesson.js';
import type { Candidate } from '../model/candidate.js';
import { SkillmineError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { findCandidates, getCandidate } from '../store/candidates.js';
import { standingDecisions } from '../store/decisions.js';
import { readHistory } from '../store/history.js';
import { getLesson, lessonJournal } from '../store/lessons.js';
import type { Store } from '../store/store.js';
import { decide } from './decide.js';
import { withText } from './edits.js';
import { resolveLesson } from './lessons.js';
import { resolveCandidate } from './queue.js';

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
    const [last] = standingDecisions(store, {
      id: reference === undefined ? undefined : idOf(store, reference),
      limit: 1,
    });
    const subject = last && (getCandidate(store, last.id) ?? getLesson(store, last.id));
    if (!last || !subject) throw new SkillmineError('There is no decision to undo.');
    if (last.imported)
      throw new SkillmineError(`The decision on ${last.name} was imported, and cannot be undone here.`);
    checkIsLatest(store, last);
    const lessons = (last.lessons ?? []).flatMap(({ id, revision }) => revisionBefore(store, id, revision));
    const candidates = (last.candidates ?? []).flatMap(({ id, was }): Candidate[] => {
      const candidate = getCandidate(store, id);
      if (!candidate) return [];
      const text = lessons.find((lesson) => lesson.id === id) ?? candidate;
      return [{ ...withText(store, candidate, text, workspace.host.now()), status: was }];
    });
    decide(store, workspace, {
      action: 'undo',
      subject,
      lessons,
      candidates,
      changes: last.files,
      undoes: last.decision,
    });
    return { ok: true, action: 'undo', id: last.id, name: last.name, undone: last.action };
  });
}

function idOf(store: Store, reference: string): string {
  return (findCandidates(store, reference).length > 0 ? resolveCandidate : resolveLesson)(store, reference).id;
}

/** One decision may change several lessons, and a later one may have built on any of them. */
function checkIsLatest(store: Store, { decision, lessons = [] }: Decision): void {
  const touches = (other: Decision): boolean => lessons.some(({ id }) => other.lessons?.some((each) => each.id === id));
  const latest = standingDecisions(store).find(touches);
  if (latest && latest.decision !== decision)
    throw new SkillmineError(`A later decision builds on this one. Run "skillmine review undo ${latest.id}" first.`);
}

function revisionBefore(store: Store, id: string, revision: number): Lesson[] {
  const current = getLesson(store, id);
  if (!current) return [];
  const earlier = readHistory(store, lessonJournal, id).findLast((each) => each.revision < revision);
  return [earlier ?? { ...current, status: 'deleted' }];
}
