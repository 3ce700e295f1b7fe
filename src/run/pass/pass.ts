import { isConfigCurrent } from '../../config/load.js';
import type { Workspace } from '../../core/workspace.js';
import { listRepeats, type Repeat } from '../../lessons/report/repeats.js';
import { missingPrograms, planRoutes, type Route, withMiningConfig } from '../../mine/backends/routes.js';
import { aboutToSurface } from '../../mine/score/surface.js';
import { countCandidates } from '../../store/candidates.js';
import type { Spend } from '../../store/ledger.js';
import { acquireLock } from '../../store/lock.js';
import { getMeta, setMeta } from '../../store/meta.js';
import { explainDiskFault, withStore } from '../../store/open.js';
import type { Store } from '../../store/store.js';
import { countBacklog } from './backlog.js';
import { type Mining, type MiningOptions, mineBacklog, stampOfMining } from './mine.js';
import { passWarnings, skippedProblems } from './problems.js';
import { fillQueue } from './queue.js';
import type { ReadOptions } from './read/files.js';
import { recordThemes } from './read/history.js';
import { type ReadSummary, readSources } from './read/read.js';

export type PassOptions = ReadOptions & MiningOptions;

export interface PassSummary extends ReadSummary, Spend {
  /** Moments mined, by a model or by the rules. */
  mined: number;
  /** Candidates that are new, that gained evidence, and that entered the pending queue. */
  created: number;
  merged: number;
  surfaced: number;
  pending: number;
  backlog: number;
  /** The config key of the budget that ended mining, if one did. */
  limit: string | null;
  /** A model call failed. Its moments are still in the backlog. */
  failed: boolean;
  /** The first few of `skillmine repeats`, if the user has typed anything since the last pass. */
  repeats: Pick<Repeat, 'id' | 'label' | 'sessions' | 'turns' | 'written_note'>[];
}

/** A pass starts over when the config changes under it, but not for ever. */
const MAX_ROUNDS = 3;
const TOP_REPEATS = 3;

const NOTHING_MINED: Mining = { problems: [], mined: 0, created: 0, merged: 0, limit: null, failures: [] };

/** Reads what is new and mines within budget. Null if another pass is running. */
export async function runPass(opened: Workspace, options: PassOptions = {}): Promise<PassSummary | null> {
  let workspace = withMiningConfig(opened);
  // A hook of a model process that skillmine started, which must not start another.
  if (workspace.host.env.SKILLMINE_CHILD) return null;
  let release: (() => void) | null = null;
  try {
    release = acquireLock(workspace.paths, 'miner');
    if (!release) return null;
    const spent = { calls: 0, tokens: 0, usd: 0 };
    let summary = await runSteps(workspace, spent, options);
    for (let round = 1; round < MAX_ROUNDS && !options.signal?.aborted && !isConfigCurrent(workspace); round += 1) {
      workspace = withMiningConfig(workspace);
      summary = addUp(summary, await runSteps(workspace, spent, { ...options, full: false, remine: false }));
    }
    return summary;
  } catch (error) {
    throw explainDiskFault(error, workspace.paths);
  } finally {
    release?.();
  }
}

/** The steps of docs/architecture.md, under one config. */
async function runSteps(workspace: Workspace, spent: Spend, options: PassOptions): Promise<PassSummary> {
  const read = await withStore(workspace, (store) => readSources(store, workspace, options));
  const rest = async (store: Store): Promise<PassSummary> => {
    const routes = planRoutes(workspace);
    const lasting = [...read.problems, ...missingPrograms(workspace)];
    let [mining, surfaced] = [NOTHING_MINED, 0];
    const mines = !options.readOnly && workspace.config.max_calls_per_run > 0;
    const hasNewTurns =
      mines && (options.remine || getMeta(store, 'themes_mined')?.stamp !== stampOfMining(store, routes));
    if (hasNewTurns && !options.signal?.aborted) recordThemes(store, workspace);
    if (!options.readOnly) {
      if (hasNewTurns || (mines && hasWork(store, workspace, routes)))
        mining = await mineBacklog(store, workspace, { routes, spent }, options);
      surfaced = await fillQueue(store, workspace, { ...mining, signal: options.signal, isIdle: !hasNewTurns });
      const time = new Date(workspace.host.now()).toISOString();
      store.write(() => setMeta(store, 'last_pass', { time, problems: lasting, limit: mining.limit }));
    }
    const { backlog, set_aside: setAside } = countBacklog(store, routes);
    const { failures, problems, whyNotJudged: _, ...counts } = mining;
    return {
      ...read,
      ...counts,
      ...spent,
      surfaced,
      backlog,
      repeats: hasNewTurns && read.changed + mining.mined > 0 ? topRepeats(store, workspace) : [],
      pending: countCandidates(store).pending,
      failed: failures.length > 0 && !options.signal?.aborted,
      problems: [
        ...failures,
        ...problems,
        ...(failures.length > 0 ? read.problems : lasting),
        ...passWarnings(store, workspace),
        ...skippedProblems(store, setAside),
      ],
    };
  };
  // Mining is not run again on a rebuilt index, since this pass's budget may be partly spent.
  return withStore(workspace, rest, { repeatable: false });
}

function hasWork(store: Store, workspace: Workspace, routes: Route[]): boolean {
  return countBacklog(store, routes).backlog > 0 || aboutToSurface(store, workspace).length > 0;
}

function topRepeats(store: Store, workspace: Workspace): PassSummary['repeats'] {
  const top = listRepeats(store, workspace).slice(0, TOP_REPEATS);
  return top.map(({ id, label, sessions, turns, written_note }) => ({ id, label, sessions, turns, written_note }));
}

function addUp(first: PassSummary, second: PassSummary): PassSummary {
  const sums = (['mined', 'created', 'merged', 'surfaced'] as const).map((key) => [key, first[key] + second[key]]);
  return { ...second, ...Object.fromEntries(sums), changed: Math.max(first.changed, second.changed) };
}
