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
  clear: 'DELETE FROM calls; DELETE FROM attempts',
  index(store, call) {
    const { moments, ...summary } = call;
    const { id, time, backend, tokens, usd } = call;
    store.upsert('calls', { id, time, backend, tokens, usd, record: JSON.stringify(summary) });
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
  const query = 'SELECT record FROM calls WHERE backend = ? AND time < ? ORDER BY rowid DESC LIMIT ?';
  return store.records(query, backend, dayOf(now)[1], limit);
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
  const query = `INSERT INTO attempts (moment, state, failures, suspect_among, strikes) VALUES (@moment, 'new', 1, @suspectAmong, @strike)
    ON CONFLICT (moment) DO UPDATE SET failures = failures + 1, strikes = strikes + @strike,
      suspect_among = coalesce(@suspectAmong, suspect_among) RETURNING strikes`;
  const strikes = store.value(query, { moment, suspectAmong, strike }) as number;
  if (!strike || strikes < STRIKES) return;
  store.sql("UPDATE attempts SET state = 'aside' WHERE moment = ?").run(moment);
  store.sql("UPDATE moments SET state = 'aside' WHERE id = ?").run(moment);
}
