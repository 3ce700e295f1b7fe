import { backendConfigFault, missingPrograms, planRoutes } from '../backends/routes.js';
import { holdKnownSkills } from '../inventory/known-skills.js';
import { UsageError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { runUpkeep } from '../propose/upkeep.js';
import { labelRisks } from '../review/risk-labels.js';
import { aboutToSurface, surfaceCandidates } from '../score/surface.js';
import { hasRevisedTasks, reopenMoments } from '../store/backlog.js';
import { countCandidates } from '../store/candidates.js';
import { acquireLock } from '../store/lock.js';
import { setMeta } from '../store/meta.js';
import { explainDiskFault, withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { countBacklog } from './backlog.js';
import type { Mined } from './mine.js';
import { setAsideProblems, unreadableProblems } from './problems.js';
import type { ReadOptions } from './read/files.js';
import { type ReadSummary, readSources } from './read/read.js';
import type { MiningOptions } from './vet.js';

export interface PassOptions extends ReadOptions, MiningOptions {
  /** Read, and leave mining to a later pass. */
  readOnly?: boolean;
}

export interface PassSummary {
  /** The folders that were searched, the transcripts in them, and how many of those were new or had changed. */
  roots: string[];
  files: number;
  changed: number;
  /** Moments mined, by a model or by the rules. */
  mined: number;
  calls: number;
  tokens: number;
  usd: number;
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
  problems: string[];
}

const NOTHING_MINED: Mined = {
  problems: [],
  mined: 0,
  created: 0,
  merged: 0,
  limit: null,
  failures: [],
  spent: { calls: 0, tokens: 0, usd: 0 },
};

/** Reads what is new and mines within budget. Null if another pass is running. */
export async function runPass(workspace: Workspace, options: PassOptions = {}): Promise<PassSummary | null> {
  const { config, paths, host } = workspace;
  const fault = backendConfigFault(config);
  if (fault) throw new UsageError(`${paths.config}: ${fault}`);
  // A hook of a model process that skillmine started, which must not start another.
  if (host.env.SKILLMINE_CHILD) return null;

  let release: (() => void) | null = null;
  try {
    release = acquireLock(paths, 'miner');
    if (!release) return null;
    const read = await withStore(workspace, (store) => readStep(store, workspace, options));
    // Mining is not run again on a rebuilt index, since this pass's budget may be partly spent.
    return await withStore(workspace, (store) => mineStep(store, workspace, read, options), { repeatable: false });
  } catch (error) {
    throw explainDiskFault(error, paths);
  } finally {
    release?.();
  }
}

export async function readStep(store: Store, workspace: Workspace, options: PassOptions): Promise<ReadSummary> {
  const full = options.full === true || options.remine === true;
  if (full) store.write(() => reopenMoments(store, { mined: options.remine === true }));
  const read = await readSources(store, workspace, { ...options, full });
  if (store.rebuiltFrom) {
    options.onNotice?.(
      `The index was corrupt. It was set aside as ${store.rebuiltFrom}, and rebuilt from the journals and transcripts.`,
    );
  }
  if (hasRevisedTasks(store)) (await import('../score/admit.js')).applyLateFeedback(store);
  return read;
}

async function mineStep(
  store: Store,
  workspace: Workspace,
  read: ReadSummary,
  options: PassOptions,
): Promise<PassSummary> {
  const { config, host } = workspace;
  if (!options.readOnly) await holdKnownSkills(store, workspace);
  const waiting = countBacklog(store, planRoutes(workspace));
  const hasWork = (): boolean => waiting.backlog > 0 || aboutToSurface(store, config).length > 0;
  const mines = !options.readOnly && config.max_calls_per_run > 0 && hasWork();
  const { spent, failures, problems, whyNotJudged, ...mining } = mines
    ? await (await import('./mine.js')).mineBacklog(store, workspace, options)
    : NOTHING_MINED;
  // What an interruption kept from the judge waits for the next pass.
  const waits = options.readOnly || (config.model_judge && options.signal?.aborted);
  // Proposals go first, or a full scratch would take every place that falls free.
  const proposed = options.readOnly ? 0 : await runUpkeep(store, workspace, read.changed + mining.mined > 0);
  const queued = waits ? [] : surfaceCandidates(store, config, whyNotJudged);
  const approves = !waits && config.auto_approve_memories && countCandidates(store).pending > 0;
  const approved = approves ? (await import('../review/auto-approve.js')).approveMemories(store, workspace) : [];
  const surfaced = proposed + queued.filter(({ id }) => !approved.includes(id)).length;
  if (surfaced > 0) await labelRisks(store);

  const { backlog, set_aside: setAside } = mines ? countBacklog(store, planRoutes(workspace)) : waiting;
  const lasting = [...read.problems, ...missingPrograms(workspace)];
  if (!options.readOnly)
    store.write(() => setMeta(store, 'last_pass', { time: new Date(host.now()).toISOString(), problems: lasting }));
  return {
    ...read,
    ...mining,
    ...spent,
    surfaced,
    backlog,
    pending: countCandidates(store).pending,
    failed: failures.length > 0 && !options.signal?.aborted,
    problems: [
      ...failures,
      ...problems,
      ...(failures.length > 0 ? read.problems : lasting),
      ...unreadableProblems(store),
      ...setAsideProblems(store, setAside),
    ],
  };
}
