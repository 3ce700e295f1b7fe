// When a backend must be left alone. It is worked out from the ledger, so a restart does not reset it.
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/time.js';
import { recentCalls } from '../../store/ledger.js';
import type { Store } from '../../store/store.js';

const FREE_FAILURES = 2;
const FIRST_WAIT_MS = 5 * MINUTE_MS;
const LONGEST_WAIT_MS = 6 * 60 * MINUTE_MS;
const CALLS_CONSIDERED = 16;
/** A subscription's shortest limit lasts five hours, and none lasts over a month. */
const USUAL_PAUSE_MS = 5 * HOUR_MS;
const LONGEST_PAUSE_MS = 31 * DAY_MS;

interface Outage {
  message: string;
  /** When the loop may try again, in milliseconds since the epoch. */
  retryAt: number;
}

/** For a call that took paid credits. A reset time that cannot be right counts as none. */
export function endOfPause(resetsAt: number | undefined, now: number): string {
  const isLikely = resetsAt && resetsAt > now && resetsAt < now + LONGEST_PAUSE_MS;
  return new Date(isLikely ? resetsAt : now + USUAL_PAUSE_MS).toISOString();
}

/** Until when calls to this backend would take paid credits. Unlike an outage, it also stops a pass started by hand. */
export function pausedUntil(store: Store, backend: string, now: number): string | undefined {
  const ends = recentCalls(store, backend, CALLS_CONSIDERED, now).flatMap((call) => call.paused_until ?? []);
  return ends.find((end) => Date.parse(end) > now);
}

/** Null unless the backend's latest call failed through no fault of its prompt. */
export function currentOutage(store: Store, backend: string, now: number): Outage | null {
  const calls = recentCalls(store, backend, CALLS_CONSIDERED, now).filter(
    (call) => call.status !== 'sent' && call.error?.kind !== 'aborted',
  );
  const healthy = calls.findIndex((call) => !call.error || call.error.blames_input);
  const failures = healthy < 0 ? calls.length : healthy;
  const [latest] = calls;
  if (failures === 0 || !latest?.error) return null;

  const wait =
    failures <= FREE_FAILURES ? 0 : Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (failures - FREE_FAILURES - 1));
  const { message, resets_at: resetsAt, kind } = latest.error;
  const backedOff = Date.parse(latest.time) + (kind === 'limit' ? Math.max(wait, FIRST_WAIT_MS) : wait);
  return {
    message: message || 'Its error was erased by "skillmine forget".',
    retryAt: Math.max(backedOff, resetsAt ? Date.parse(resetsAt) : 0),
  };
}
