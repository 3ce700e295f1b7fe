// A decision changes several files and up to three journals, all or none. What it means to do is written down
// first. Its line in decisions.jsonl is the point of no return: after a crash before it the files are put back,
// and after a crash behind it the other journals are completed.

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CandidateRecord } from '../../state/generated/candidate.js';
import type { Decision } from '../../state/generated/decision.js';
import type { Lesson } from '../../state/generated/lesson.js';
import { type Candidate, fromRecord, toRecord } from '../core/candidate.js';
import { isSystemError, messageOf, SkillmineError } from '../core/errors.js';
import { candidateJournal, getCandidate } from './candidates.js';
import { applyChange, type Change, ConflictError, checkChange, StaleError, tidyAround } from './changes.js';
import { NewerFormatError } from './database.js';
import { decisionJournal, hasDecision } from './decisions.js';
import { replaceDurably } from './files.js';
import { appendRecords } from './journal.js';
import { getLesson, lessonJournal } from './lessons.js';
import type { Store } from './store.js';

interface Commit {
  decision: Decision;
  lessons: Lesson[];
  candidates: Candidate[];
  changes: Change[];
}

interface Intent {
  v: 1;
  decision: string;
  lessons: Lesson[];
  candidates: CandidateRecord[];
  reversals: Change[];
}

export function commit(store: Store, { decision, lessons, changes, ...written }: Commit): void {
  const candidates = written.candidates.map(toRecord);
  // Checked now, since a record that is refused later could never be completed.
  if (!lessons.every(lessonJournal.isRecord) || !candidates.every(candidateJournal.isRecord))
    throw new TypeError('Not a lesson or a candidate');
  store.write(() => {
    const reversals = changes.map(checkChange).reverse();
    const intent: Intent = { v: 1, decision: decision.decision, lessons, candidates, reversals };
    replaceDurably(intentPath(store), JSON.stringify(intent));
    try {
      for (const change of changes) applyChange(change);
      appendRecords(store, decisionJournal, [decision]);
    } catch (error) {
      // The line may be in the journal although indexing it failed, so only the next write can tell.
      if (!isInJournal(store, decision)) settle(store, intent);
      throw error;
    }
    settle(store, intent);
  });
}

export function hasOpenCommit(store: Store): boolean {
  return existsSync(intentPath(store));
}

/** The caller holds the write lock, with the index up to date, so an open commit is the work of a crash. */
export function recoverCommit(store: Store): void {
  if (!hasOpenCommit(store)) return;
  const path = intentPath(store);
  try {
    const intent: Intent = JSON.parse(readFileSync(path, 'utf8'));
    if (intent.v > 1) throw new NewerFormatError(path);
    settle(store, intent);
  } catch (error) {
    if (!(error instanceof SyntaxError) && !isSystemError(error)) throw error;
    const remedy = `Mend that, or delete ${path} to leave the files as they are.`;
    throw new SkillmineError(`An interrupted decision cannot be settled: ${messageOf(error)}. ${remedy}`, {
      cause: error,
    });
  }
}

function settle(store: Store, { decision, lessons, candidates, reversals }: Intent): void {
  if (hasDecision(store, decision)) {
    const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
    const unwritten = lessons.filter((each) => differs(each, getLesson(store, each.id)));
    appendRecords(store, lessonJournal, unwritten);
    const outdated = candidates.filter((each) => differs(fromRecord(each), getCandidate(store, each.id)));
    appendRecords(store, candidateJournal, outdated);
  } else for (const reversal of reversals) revert(reversal);
  rmSync(intentPath(store));
}

function revert(reversal: Change): void {
  try {
    applyChange(reversal);
  } catch (error) {
    // It was never written, or someone has changed it since.
    if (!(error instanceof ConflictError)) throw error;
    if (error instanceof StaleError) tidyAround(reversal);
  }
}

function isInJournal(store: Store, record: Decision): boolean {
  const path = join(store.paths.state, decisionJournal.name);
  return existsSync(path) && readFileSync(path).includes(record.decision);
}

function intentPath(store: Store): string {
  return join(store.paths.state, 'intent.json');
}
