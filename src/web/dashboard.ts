// The figures of the dashboard, and the problems that every screen shows.

import type { PageRequest } from '../../state/generated/request.js';
import type { Workspace } from '../core/workspace.js';
import { repeatsPerWeek } from '../lessons/report/repeats.js';
import { isRouted } from '../mine/backends/routes.js';
import { themesOf } from '../mine/themes.js';
import { readStatus, type Status } from '../run/pass/status.js';
import { backlogStays, callsSince, decisionsSince } from '../store/dashboard.js';
import { describeLoss, markLossSeen } from '../store/losses.js';
import type { Store } from '../store/store.js';

const WEEKS = 13;
const DEFAULT_DAYS = 30;

export interface Day {
  /** Its first millisecond. Days are the user's calendar days, as in budgets. */
  start: number;
  /** At the end of the day. */
  backlog: number;
  calls: number;
  tokens: number;
  usd: number;
  approved: number;
  rejected: number;
}

export interface Dashboard {
  status: Status;
  limits: { calls: number; usd: number };
  /** Oldest first, ending with today. */
  days: Day[];
  weeks: ReturnType<typeof repeatsPerWeek>;
}

export async function readDashboard(
  store: Store,
  workspace: Workspace,
  { days: length = DEFAULT_DAYS }: PageRequest,
): Promise<Dashboard> {
  const { config, host } = workspace;
  const status = await readStatus(workspace);
  const days = emptyDays(host.now(), length);
  const since = new Date(days[0]?.start ?? 0).toISOString();
  const dayOf = (time: string): Day | undefined => days.findLast(({ start }) => start <= Date.parse(time));

  for (const { time, tokens, usd } of callsSince(store, since)) {
    const day = dayOf(time);
    if (day) Object.assign(day, { calls: day.calls + 1, tokens: day.tokens + tokens, usd: day.usd + usd });
  }
  for (const { time, verdict } of decisionsSince(store, since)) {
    const day = dayOf(time);
    if (day) day[verdict] += 1;
  }
  // An excerpt that the rules have seen is out of the backlog, unless a model may still be shown it.
  const stays = backlogStays(store, since).filter(
    ({ state, origin }) => state !== 'ruled' || isRouted(status.routes, origin),
  );
  for (const [index, day] of days.entries()) {
    const end = days[index + 1]?.start ?? Number.POSITIVE_INFINITY;
    day.backlog = stays.filter(({ added, mined }) => added < end && (mined === undefined || mined >= end)).length;
  }
  const weeks = repeatsPerWeek(themesOf(store, workspace), host.now(), WEEKS);
  return { status, days, weeks, limits: { calls: config.max_calls_per_day, usd: config.max_usd_per_day } };
}

function emptyDays(now: number, length: number): Day[] {
  const today = new Date(now);
  return Array.from({ length }, (_, index) => {
    const start = new Date(today.getFullYear(), today.getMonth(), today.getDate() - (length - 1 - index)).getTime();
    return { start, backlog: 0, calls: 0, tokens: 0, usd: 0, approved: 0, rejected: 0 };
  });
}

export interface Health extends Pick<Status, 'daemon' | 'problems'> {
  /** The one of the problems that the user can dismiss. */
  loss: string | null;
}

export async function readHealth({ paths }: Store, workspace: Workspace): Promise<Health> {
  const { daemon, problems } = await readStatus(workspace);
  return { daemon, problems, loss: describeLoss(paths) };
}

export function dismissLoss({ paths }: Store): null {
  markLossSeen(paths);
  return null;
}
