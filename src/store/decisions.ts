// decisions.jsonl. Nothing in it changes: an undo is a line of its own.

import { type Decision, validateDecision } from '../../state/generated/decision.js';
import type { Candidate } from '../core/candidate.js';
import type { Journal } from './journal.js';
import type { Store } from './store.js';

export const decisionJournal: Journal<Decision> = {
  name: 'decisions.jsonl',
  isRecord: validateDecision,
  clear: 'DELETE FROM decisions',
  index(store, record) {
    store
      .sql('INSERT OR IGNORE INTO decisions (decision, id, action, time, record) VALUES (?, ?, ?, ?, ?)')
      .run(record.decision, record.id, record.action, record.ts, JSON.stringify(record));
    if (record.undoes) store.sql('UPDATE decisions SET undone = 1 WHERE decision = ?').run(record.undoes);
  },
};

export function hasDecision(store: Store, decision: string): boolean {
  return store.sql('SELECT 1 FROM decisions WHERE decision = ?').get(decision) !== undefined;
}

/** Undefined if it was undone, or forgotten. */
export function getStandingDecision(store: Store, decision: string): Decision | undefined {
  return store.records<Decision>('SELECT record FROM decisions WHERE decision = ? AND NOT undone', decision)[0];
}

/** The revisions of lessons that were written by an undone decision, or by an undo. */
export function undoneRevisions(store: Store): NonNullable<Decision['lessons']> {
  const query = `SELECT value ->> 'id' AS id, value ->> 'revision' AS revision
    FROM decisions, json_each(record, '$.lessons') WHERE undone OR action = 'undo'`;
  return store.sql<{ id: string; revision: number }>(query).all();
}

/** The decisions that have not been undone, newest first. With `id`, those on one candidate or lesson. */
export function standingDecisions(store: Store, { id, limit = -1 }: { id?: string; limit?: number } = {}): Decision[] {
  const query = `SELECT record FROM decisions
    WHERE NOT undone AND action != 'undo' AND (@id IS NULL OR id = @id) ORDER BY seq DESC LIMIT @limit`;
  return store.records(query, { id: id ?? null, limit });
}

export interface Approval extends Pick<Candidate, 'id' | 'category' | 'tags'> {
  installed: boolean;
  comment: string;
}

/** The last word on each candidate that is installed or rejected, newest first. */
export function recentApprovals(store: Store, limit: number): Approval[] {
  const query = `SELECT json_object('id', c.id, 'category', c.record -> 'category', 'tags', c.record -> 'tags',
      'comment', d.record -> 'comment', 'installed', json(iif(c.status = 'installed', 'true', 'false')))
    FROM (SELECT id, record, max(seq) AS last FROM decisions WHERE NOT undone AND action IN ('install', 'reject', 'delete')
      GROUP BY id ORDER BY last DESC LIMIT ?) d CROSS JOIN candidates c ON c.id = d.id
    WHERE c.status IN ('installed', 'rejected') ORDER BY d.last DESC`;
  return store.records(query, limit);
}
