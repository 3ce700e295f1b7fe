// What the web page plots.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readRecords } from '../read/tail/records.js';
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
  const path = join(store.paths.state, usageJournal.name);
  const mined = new Map<string, number>();
  for (const [call] of readRecords({ path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 })) {
    if (!usageJournal.isRecord(call) || call.status !== 'ok' || call.time < since) continue;
    for (const moment of call.moments) mined.set(moment, Date.parse(call.time));
  }
  return mined;
}
