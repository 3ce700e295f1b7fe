// Why nothing new may be arriving, in words for someone who has only the page in front of them.

import { basename } from 'node:path';
import type { Workspace } from '../core/workspace.js';
import { readStatus, type Status } from '../run/pass/status.js';
import { listLeftovers } from '../store/erase.js';
import { dayOf } from '../store/ledger.js';
import { getMeta } from '../store/meta.js';
import type { Store } from '../store/store.js';
import { plural } from '../text/cut.js';

export interface Alert {
  /** The cause, then the remedy. */
  text: string;
  /** To run in a terminal. */
  command?: string;
}

export interface Health extends Pick<Status, 'daemon' | 'problems'> {
  alerts: Alert[];
}

export async function readHealth(store: Store, workspace: Workspace): Promise<Health> {
  const status = await readStatus(workspace);
  const { daemon, problems } = status;
  const alerts = [corruptIndex(store, status), spentBudget(store, workspace, status), stoppedLoop(store, status)];
  return { daemon, problems, alerts: alerts.filter((alert) => alert !== null) };
}

/** A rebuilt index has no record of a pass, so this alert lasts until the next one. */
function corruptIndex(store: Store, { daemon }: Status): Alert | null {
  const kept = listLeftovers(store).findLast((path) => /\.corrupt-\d+$/.test(path));
  if (!kept || daemon.last_pass) return null;
  return {
    text: `The index was corrupt, and is set aside as ${basename(kept)}. Lessons and decisions are intact. To read your sessions again, run`,
    command: 'skillmine',
  };
}

function spentBudget(
  store: Store,
  { config, host, paths }: Workspace,
  { routes, backlog, spend }: Status,
): Alert | null {
  if (routes.length === 0 || backlog === 0) return null;
  const { calls, usd } = spend.today;
  const last = getMeta(store, 'last_pass');
  // A pass stops short of the limit in dollars, at the first call that might go over it.
  const stoppedShort = last?.limit === 'max_usd_per_day' && last.time >= dayOf(host.now())[0];
  const spent =
    calls >= config.max_calls_per_day
      ? `${calls} of ${plural(config.max_calls_per_day, 'call')}`
      : config.max_usd_per_day > 0 &&
        (stoppedShort || usd >= config.max_usd_per_day) &&
        `$${usd.toFixed(2)} of $${config.max_usd_per_day.toFixed(2)}`;
  if (!spent) return null;
  return {
    text: `Today’s budget is spent (${spent}), with ${plural(backlog, 'excerpt')} still to mine. Wait until tomorrow, or raise the daily limit in ${paths.config}.`,
  };
}

/** Someone who never started the loop runs passes by hand, and needs no warning. */
function stoppedLoop(store: Store, { daemon }: Status): Alert | null {
  const lastRound = getMeta(store, 'daemon');
  if (daemon.running || !lastRound) return null;
  return {
    text: 'The background loop has stopped, so new sessions are not read. To start it and keep it running, run',
    command: 'skillmine service install',
  };
}
