// usage.jsonl: what was spent, and with that, which moments are paid for.
import { type Usage, validateUsage } from '../../state/generated/usage.js';
import { appendRecords, type Journal } from './journal.js';
import type { Store } from './store.js';

/** A moment is set aside when it has failed this often on its own, with the backend known to work. */
const STRIKES = 2;

export interface Spend {
  calls: number;
  tokens: number;
  usd: number;
}

export const usageJournal: Journal<Usage> = {
  name: 'usage.jsonl',
  isRecord: validateUsage,
  clear: (store) => void store.db.exec('DELETE FROM calls; DELETE FROM attempts'),
  index(store, call) {
    const { moments, ...summary } = call;
    store
      .sql(`INSERT INTO calls (id, time, backend, tokens, usd, record) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET tokens = excluded.tokens, usd = excluded.usd, record = excluded.record`)
      .run(call.id, call.time, call.backend, summary.tokens, summary.usd, JSON.stringify(summary));
    if (!['mine', 'sort'].includes(call.purpose) || call.status === 'sent') return;
    for (const moment of moments) {
      if (call.status === 'ok') noteMined(store, moment);
      else if (call.error?.kind !== 'aborted')
        noteFailure(store, moment, call.error?.blames_input ? moments.length : null);
    }
  },
};

export function recordCall(store: Store, call: Usage): void {
  appendRecords(store, usageJournal, [call]);
}

/** With `now`, that day's alone. */
export function readSpend(store: Store, now?: number): Spend {
  const totals = 'SELECT count(*) AS calls, total(tokens) AS tokens, round(total(usd), 6) AS usd FROM calls';
  if (now === undefined) return store.sql<Spend>(totals).get() as Spend;
  return store.sql<Spend>(`${totals} WHERE time >= ? AND time < ?`).get(...dayOf(now)) as Spend;
}

/** Newest first. */
export function recentCalls(store: Store, backend: string, limit: number, now: number): Omit<Usage, 'moments'>[] {
  return store
    .sql<{ record: string }>('SELECT record FROM calls WHERE backend = ? AND time < ? ORDER BY rowid DESC LIMIT ?')
    .all(backend, dayOf(now)[1], limit)
    .map((row) => JSON.parse(row.record));
}

/** Budgets run by the user's calendar day. It has an end, since a clock that was wrong leaves calls dated in the future. */
export function dayOf(now: number): [start: string, end: string] {
  const at = (hour: number): string => new Date(new Date(now).setHours(hour, 0, 0, 0)).toISOString();
  return [at(0), at(24)];
}

function noteMined(store: Store, moment: string): void {
  store.sql("REPLACE INTO attempts (moment, state) VALUES (?, 'mined')").run(moment);
  store.sql("UPDATE moments SET state = 'mined' WHERE id = ?").run(moment);
}

function noteFailure(store: Store, moment: string, suspectAmong: number | null): void {
  const strike = Number(suspectAmong === 1);
  const row = store
    .sql<{ strikes: number }>(
      `INSERT INTO attempts (moment, state, failures, suspect_among, strikes) VALUES (@moment, 'new', 1, @suspectAmong, @strike)
       ON CONFLICT (moment) DO UPDATE SET failures = failures + 1, strikes = strikes + @strike,
         suspect_among = coalesce(@suspectAmong, suspect_among)
       RETURNING strikes`,
    )
    .get({ moment, suspectAmong, strike });
  if (!strike || (row?.strikes ?? 0) < STRIKES) return;
  store.sql("UPDATE attempts SET state = 'aside' WHERE moment = ?").run(moment);
  store.sql("UPDATE moments SET state = 'aside' WHERE id = ?").run(moment);
}
