// Spends a pass's budget on the backlog, best first.

import { setImmediate as yieldToLoop } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isConfigCurrent } from '../config/load.js';
import { MINUTE_MS } from '../core/time.js';
import { estimateTokens } from './backends/budget.js';
import type { Gate } from './backends/gate.js';
import type { Destination } from './backends/routes.js';
import { type Job, type JobResult, runJob } from './job.js';
import type { Planner } from './planner.js';

/** After this many failures in a row, a backend has to prove again that it works. */
const TRUST_LASTS = 3;
/** What goes with a reserved call: enough to judge a full queue. */
const JUDGE_TOKENS = 18_000;

export interface MineOptions {
  /** A pass of the loop, in which a prompt less than half full waits for more. */
  unattended?: boolean | undefined;
  /** Calls to leave unspent for later steps of the pass. */
  reservedCalls?(): number;
  onProgress?: ((message: string) => void) | undefined;
}

export interface MineSummary {
  mined: number;
  created: number;
  merged: number;
  /** The config key of the budget that ended mining. */
  limit: string | null;
  failures: string[];
}

interface DestinationState {
  busy: number;
  /** It is sorting. The next prompt has to know the themes that this one finds. */
  isSorting: boolean;
  /** Failures since it last answered in this pass. Null until it has. */
  failures: number | null;
  closed: boolean;
}

export async function mineWithModels(
  destinations: Destination[],
  planner: Planner,
  gate: Gate,
  options: MineOptions,
): Promise<MineSummary> {
  const { budget, workspace } = gate;
  const summary: MineSummary = { mined: 0, created: 0, merged: 0, limit: null, failures: [] };
  const states = new Map<Destination, DestinationState>(
    destinations.map((destination) => [destination, { busy: 0, isSorting: false, failures: null, closed: false }]),
  );
  const isDue = dueRule(gate, options);
  const busy = (): number => [...states.values()].reduce((sum, state) => sum + state.busy, 0);

  const record = (state: DestinationState, job: Job, result: JobResult): void => {
    if (result.status === 'mined') {
      state.failures = 0;
      summary.mined += job.items.filter((item) => !('theme' in item)).length;
      summary.created += result.created;
      summary.merged += result.merged;
    } else if (result.status === 'withheld') state.closed ||= !isConfigCurrent(workspace);
    else if (result.status === 'stopped') {
      planner.release(job);
      // Calls in flight hold their worst case, and may yet leave room for this one.
      summary.limit = result.limit;
      state.closed ||= busy() <= 1;
    } else {
      if (result.status === 'blamed') planner.release(job);
      if (!summary.failures.includes(result.message)) summary.failures.push(result.message);
      state.failures = (state.failures ?? 0) + 1;
      state.closed ||= result.status === 'down';
    }
  };

  /** Sends the best prompt that is due now. False if there is none. */
  const mineNext = async (): Promise<boolean> => {
    const reserved = options.reservedCalls?.() ?? 0;
    if (gate.signal?.aborted || (summary.limit && busy() > 0) || (reserved > 0 && budget.callsLeft() <= reserved))
      return false;
    // A destination's first call goes alone: it shows whether the backend works, and what a call really costs.
    const open = [...states]
      .filter(([, state]) => !state.closed && !state.isSorting && (state.busy === 0 || state.failures === 0))
      .map(([destination]) => destination);
    const next = planner.next(open, isDue);
    if (!next) return false;
    const { destination, job } = next;
    const state = states.get(destination) as DestinationState;
    const tokens = estimateTokens(job.instructions + job.input.text) + budget.outputTokens + JUDGE_TOKENS;
    if (reserved > 0 && budget.spendLimitHitBy({ tokens, usd: 0 }) === 'max_tokens_per_run') {
      record(state, job, { status: 'stopped', limit: 'max_tokens_per_run' });
      return false;
    }
    summary.limit = null;
    options.onProgress?.(`${job.title} with ${destination.backend.name} (call ${budget.spent.calls + 1})`);
    const trusted = state.failures !== null && state.failures < TRUST_LASTS;
    state.busy += 1;
    state.isSorting = job.purpose === 'sort';
    record(state, job, await runJob(job, destination, gate, trusted));
    if (job.purpose === 'sort') state.isSorting = false;
    state.busy -= 1;
    return true;
  };

  // A prompt is packed only when a place is free, so that it knows what the calls before it found.
  const limit = pLimit(workspace.config.concurrency);
  const faults: unknown[] = [];
  const fillPlaces = async (): Promise<void> => {
    const free = faults.length > 0 ? 0 : limit.concurrency - limit.activeCount - limit.pendingCount;
    const tries = Array.from({ length: free }, () =>
      limit(mineNext).catch((error: unknown) => void faults.push(error)),
    );
    await Promise.all(tries.map(async (tried) => (await tried) && (await yieldToLoop().then(fillPlaces))));
  };
  await fillPlaces();
  if (faults.length > 0) throw faults[0];
  return summary;
}

function dueRule({ workspace: { config, host } }: Gate, { unattended }: MineOptions): (job: Job) => boolean {
  const overdue = host.now() - config.max_wait_minutes * MINUTE_MS;
  return ({ items, fullness }) =>
    !unattended || fullness >= 0.5 || items.some(({ added, failures }) => added <= overdue || failures > 0);
}
