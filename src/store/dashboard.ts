// What the web page plots.

import { readJournal } from './journal.js';
import { usageJournal } from './ledger.js';
import type { Store } from './store.js';

interface BacklogStay {
  added: number;
  origin: string;
  state: 'new' | 'ruled' | 'mined';
  /** When a model was shown it. */
  mined: number | undefined;
}

export function callsSince(store: Store, since: string): { time: string; tokens: number; usd: number }[] {
  const query = 'SELECT time, tokens, usd FROM calls WHERE time >= ?';
  return store.sql<ReturnType<typeof callsSince>[number]>(query).all(since);
}

/** Approvals and rejections that have not been undone. */
export function decisionsSince(store: Store, since: string): { time: string; verdict: 'approved' | 'rejected' }[] {
  const query = `SELECT time, iif(action IN ('reject', 'dismiss'), 'rejected', 'approved') AS verdict
    FROM decisions WHERE NOT undone AND time >= ? AND action IN ('install', 'auto_install', 'apply', 'reject', 'dismiss')`;
  return store.sql<ReturnType<typeof decisionsSince>[number]>(query).all(since);
}

/** The moments that are unmined, or were mined after `since`. */
export function backlogStays(store: Store, since: string): BacklogStay[] {
  const mined = minedSince(store, since);
  const query = `SELECT id, added, origin, state FROM moments
    WHERE state IN ('new', 'ruled') OR (state = 'mined' AND id IN (SELECT value FROM json_each(?)))`;
  return store
    .sql<Omit<BacklogStay, 'mined'> & { id: string }>(query)
    .all(JSON.stringify([...mined.keys()]))
    .map(({ id, ...stay }) => ({ ...stay, mined: stay.state === 'mined' ? mined.get(id) : undefined }));
}

/** The index does not keep which call took a moment, so this reads the ledger. */
function minedSince(store: Store, since: string): Map<string, number> {
  const mined = new Map<string, number>();
  for (const { status, time, moments } of readJournal(store, usageJournal)) {
    if (status === 'ok' && time >= since) for (const moment of moments) mined.set(moment, Date.parse(time));
  }
  return mined;
}
