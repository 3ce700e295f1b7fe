// Faults that show in the store, each as a sentence with its cause and remedy.
import type { Config } from '../../../state/generated/config.js';
import type { Workspace } from '../../core/workspace.js';
import { adviseOnConsent } from '../../mine/backends/consent.js';
import { currentOutage, pausedUntil } from '../../mine/backends/outage.js';
import { planRoutes, type Route } from '../../mine/backends/routes.js';
import { firstSetAside } from '../../store/backlog.js';
import { type SourceCounts, unreadableFiles } from '../../store/cursors.js';
import { damagedJournals } from '../../store/journal.js';
import type { Store } from '../../store/store.js';
import { plural } from '../../text/cut.js';

const MAX_FILES_NAMED = 3;
/** Fewer records than this may just be sessions that were opened and closed. */
const MIN_RECORDS_FOR_DRIFT = 20;

export function setAsideProblems(store: Store, count: number): string[] {
  const first = count > 0 ? firstSetAside(store) : undefined;
  if (!first) return [];
  const where = `The first is in ${first.file}, at byte ${first.offset}.`;
  return [
    `Set aside: ${plural(count, 'moment')} on which the backend always fails. ${where} "skillmine --full" tries again.`,
  ];
}

export function unreadableProblems(store: Store): string[] {
  return unreadableFiles(store, MAX_FILES_NAMED).map(
    (path) =>
      `No line of ${path} could be read. A transcript must be UTF-8 text with one JSON record on each line: see docs/agents.md.`,
  );
}

export function journalProblems(store: Store): string[] {
  return damagedJournals(store).map(
    ({ name, skipped }) =>
      `${name} in ${store.paths.state} has ${plural(skipped, 'line')} that skillmine cannot read and passes over. Mend or remove them.`,
  );
}

/** Why a model that is at hand is not called. */
export function withheldProblems(store: Store, workspace: Workspace): string[] {
  const pauses = planRoutes(workspace).flatMap(({ backend }) => {
    const end = pausedUntil(store, backend, workspace.host.now());
    return end
      ? `Your subscription has reached its limit, and the last call to ${backend} took paid credits. Mining with it is paused until ${end}.`
      : [];
  });
  return [adviseOnConsent(workspace, 'unasked') ?? [], pauses].flat();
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
