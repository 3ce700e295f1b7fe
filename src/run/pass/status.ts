import type { Workspace } from '../../core/workspace.js';
import { adviseOnConsent } from '../../mine/backends/consent.js';
import { backendConfigFault, missingPrograms, planRoutes, type Route } from '../../mine/backends/routes.js';
import { chooseSources } from '../../read/tail/discover.js';
import { type CandidateCounts, countCandidates } from '../../store/candidates.js';
import { countSource } from '../../store/cursors.js';
import { readSpend, type Spend } from '../../store/ledger.js';
import { isLocked } from '../../store/lock.js';
import { getMeta } from '../../store/meta.js';
import { withStore } from '../../store/open.js';
import { type BacklogCounts, countBacklog, routesWithWork } from './backlog.js';
import { driftProblems, journalProblems, listWarnings, outageProblems, skippedProblems } from './problems.js';
import { unclearFolders } from './read/projects.js';

export interface Status extends CandidateCounts, BacklogCounts {
  sources: { name: string; files: number; tasks: number; skipped_lines: number }[];
  /** Where text goes. What no route takes is mined by the local rules. */
  routes: Route[];
  spend: { today: Spend; total: Spend };
  daemon: { running: boolean; pid: number | null; last_pass: string | null; next_pass: string | null };
  /** Sentences: cause and remedy. */
  problems: string[];
  /** If the user has declined a model: what it would add, and how to agree. */
  advice: string | null;
}

/** With a `configFault`, the workspace's config stands in for one that could not be read, and nothing is routed. */
export function readStatus(workspace: Workspace, configFault: string | null = null): Promise<Status> {
  return withStore(workspace, (store) => {
    const { config, host, agents, paths } = workspace;
    const routes = configFault ? [] : planRoutes(workspace);
    const backlog = countBacklog(store, routes);
    const daemon = isLocked(paths, 'daemon')
      ? (getMeta(store, 'daemon') ?? { pid: null, next_pass: null, problems: [] })
      : null;
    const lastPass = getMeta(store, 'last_pass');
    const sources = chooseSources(agents, host, config).map(({ adapter: { name } }) => ({
      name,
      ...countSource(store, name),
    }));
    const problems = [
      configFault ?? backendConfigFault(config),
      ...(configFault ? [] : [...missingPrograms(workspace), ...listWarnings(store, workspace)]),
      ...outageProblems(store, routesWithWork(store, routes), host.now()),
      ...(daemon?.problems ?? []),
      ...(lastPass?.problems ?? []),
      ...(configFault ? [] : unclearFolders(store, workspace)),
      ...driftProblems(sources, config),
      ...journalProblems(store),
      ...skippedProblems(store, backlog.set_aside),
    ];
    return {
      ...countCandidates(store),
      ...backlog,
      sources: sources.map(({ records: _, ...source }) => source),
      routes,
      spend: { today: readSpend(store, host.now()), total: readSpend(store) },
      daemon: {
        running: daemon !== null,
        pid: daemon?.pid ?? null,
        last_pass: lastPass?.time ?? null,
        next_pass: daemon?.next_pass ?? null,
      },
      problems: [...new Set(problems.filter((problem) => problem !== null))],
      advice: configFault ? null : adviseOnConsent(workspace, 'declined'),
    };
  });
}
