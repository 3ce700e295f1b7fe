// The problems that a pass, --status, doctor and the page show, each as sentences with its cause and remedy.
import type { Config } from '../../../state/generated/config.js';
import type { Workspace } from '../../core/workspace.js';
import { adviseOnConsent } from '../../mine/backends/consent.js';
import { currentOutage, pausedUntil } from '../../mine/backends/outage.js';
import { planRoutes, type Route } from '../../mine/backends/routes.js';
import { firstSetAside } from '../../store/backlog.js';
import { type SourceCounts, unreadableFiles } from '../../store/cursors.js';
import { damagedJournals } from '../../store/journal.js';
import { dayOf, readSpend } from '../../store/ledger.js';
import { isLocked } from '../../store/lock.js';
import { awaitsRereading, describeLoss } from '../../store/losses.js';
import { getMeta } from '../../store/meta.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';
import { routesWithWork } from './backlog.js';

const MAX_FILES_NAMED = 3;
/** Fewer records than this may just be sessions that were opened and closed. */
const MIN_RECORDS_FOR_DRIFT = 20;

/** The files that could not be read, and the `setAside` moments that could not be mined. */
export function skippedProblems(store: Store, setAside: number): string[] {
  const unreadable = unreadableFiles(store, MAX_FILES_NAMED).map(
    (path) =>
      `No line of ${path} could be read. A transcript must be UTF-8 text with one JSON record on each line: see docs/agents.md.`,
  );
  const first = setAside > 0 && firstSetAside(store);
  if (!first) return unreadable;
  const what = `Set aside: ${plural(setAside, 'moment')} on which the backend always fails.`;
  return [
    ...unreadable,
    `${what} The first is in ${first.file}, at byte ${first.offset}. "skillmine --full" tries again.`,
  ];
}

export function journalProblems(store: Store): string[] {
  return damagedJournals(store).map(
    ({ name, skipped }) =>
      `${name} in ${store.paths.state} has ${plural(skipped, 'line')} that skillmine cannot read and passes over. Mend or remove them.`,
  );
}

/** What the user should know, though nothing is broken. */
export function listWarnings(store: Store, workspace: Workspace): string[] {
  const reread =
    'The index was corrupt or missing, and is new. Lessons and decisions are intact. To read your sessions again, run "skillmine".';
  return [
    awaitsRereading(store) ? reread : null,
    ...passWarnings(store, workspace),
    spentBudget(store, workspace),
    stoppedLoop(store),
  ].filter((warning) => warning !== null);
}

/** The warnings that the summary of a pass has no field for. */
export function passWarnings(store: Store, workspace: Workspace): string[] {
  const warnings = [
    describeLoss(store.paths),
    adviseOnConsent(workspace, 'unasked'),
    ...pausedBackends(store, workspace),
  ];
  return warnings.filter((warning) => warning !== null);
}

export function isMiningOff(config: Config): boolean {
  return config.max_calls_per_run === 0 || config.max_calls_per_day === 0;
}

function spentBudget(store: Store, workspace: Workspace): string | null {
  const { config, host, paths } = workspace;
  const { calls, usd } = readSpend(store, host.now());
  if (isMiningOff(config)) return null;
  const last = getMeta(store, 'last_pass');
  // A pass stops short of the limit in dollars, at the first call that might go over it.
  const stoppedShort = last?.limit === 'max_usd_per_day' && last.time >= dayOf(host.now())[0];
  const spent =
    calls >= config.max_calls_per_day
      ? `${calls} of ${plural(config.max_calls_per_day, 'call')}`
      : config.max_usd_per_day > 0 &&
        (stoppedShort || usd >= config.max_usd_per_day) &&
        `$${usd.toFixed(2)} of $${config.max_usd_per_day.toFixed(2)}`;
  if (!spent || routesWithWork(store, planRoutes(workspace)).length === 0) return null;
  return `Today’s budget is spent (${spent}), with more still to mine. Wait until tomorrow, or raise the daily limit in ${paths.config}.`;
}

/** No warning if the user has since run a pass by hand, and so seems to do without the loop. */
function stoppedLoop(store: Store): string | null {
  const loop = getMeta(store, 'daemon');
  if (!loop || loop.was_stopped || isLocked(store.paths, 'daemon')) return null;
  if (loop.next_pass && (getMeta(store, 'last_pass')?.time ?? '') > loop.next_pass) return null;
  return 'The background loop has stopped, so new sessions are not read. To start it and keep it running, run "skillmine service install".';
}

function pausedBackends(store: Store, workspace: Workspace): string[] {
  return planRoutes(workspace).flatMap(({ backend }) => {
    const end = pausedUntil(store, backend, workspace.host.now());
    return end
      ? `Your subscription has reached its limit, and the last call to ${backend} took paid credits. Mining with it is paused until ${end}.`
      : [];
  });
}

export function outageProblems(store: Store, routes: Route[], now: number): string[] {
  return routes.flatMap(({ backend }) => {
    const outage = currentOutage(store, backend, now);
    if (!outage) return [];
    const pause = outage.retryAt > now ? ` The loop waits until ${new Date(outage.retryAt).toISOString()}.` : '';
    return [`Mining with ${backend} is failing: ${outage.message}${pause} Run "skillmine" to try again now.`];
  });
}

export function driftProblems(sources: (SourceCounts & { name: string })[], config: Config): string[] {
  if (config.scope !== 'all' || config.exclude_projects.length > 0) return [];
  return sources
    .filter(({ records, tasks }) => tasks === 0 && records >= MIN_RECORDS_FOR_DRIFT)
    .map(
      ({ name, files }) =>
        `${name}: ${plural(files, 'file')} gave no tasks, so its format may have changed. Upgrade skillmine.`,
    );
}
