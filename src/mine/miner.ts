// Spends a pass's budget on the backlog, best first.

import { setImmediate as yieldToLoop } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isConfigCurrent } from '../config/load.js';
import { DAY_MS, MINUTE_MS } from '../core/time.js';
import { getMeta, setMeta } from '../store/meta.js';
import type { Gate } from './backends/gate.js';
import type { Destination } from './backends/routes.js';
import { type BatchResult, mineBatch } from './batch.js';
import { type Batch, isScripted } from './pack.js';
import { Planner } from './planner.js';

/** After this many failures in a row, a backend has to prove again that it works. */
const TRUST_LASTS = 3;

export interface MineOptions {
  /** A pass of the loop, in which a prompt less than half full waits for more. */
  unattended?: boolean | undefined;
  remine?: boolean | undefined;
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
  /** Failures since it last answered in this pass. Null until it has. */
  failures: number | null;
  closed: boolean;
}

export async function mineWithModels(
  destinations: Destination[],
  gate: Gate,
  options: MineOptions,
): Promise<MineSummary> {
  const { store, budget, workspace } = gate;
  const summary: MineSummary = { mined: 0, created: 0, merged: 0, limit: null, failures: [] };
  const planner = new Planner(gate);
  const states = new Map(
    destinations.map((destination): [Destination, DestinationState] => [
      destination,
      { busy: 0, failures: null, closed: false },
    ]),
  );
  const isDue = dueRule(gate, options);
  const busy = (): number => [...states.values()].reduce((sum, state) => sum + state.busy, 0);

  const record = (state: DestinationState, batch: Batch, result: BatchResult): void => {
    if (result.status === 'mined') {
      state.failures = 0;
      summary.mined += batch.spent.length;
      summary.created += result.created;
      summary.merged += result.merged;
      if (batch.moments.every(isScripted))
        store.write(() => setMeta(store, 'last_scripted_call', workspace.host.now()));
    } else if (result.status === 'withheld') state.closed ||= !isConfigCurrent(workspace);
    else if (result.status === 'stopped') {
      planner.release(batch);
      // Calls in flight hold their worst case, and may yet leave room for this one.
      summary.limit = result.limit;
      state.closed ||= busy() <= 1;
    } else {
      if (result.status === 'blamed') planner.release(batch);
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
    const open = [...states].filter(([, state]) => !state.closed && (state.busy === 0 || state.failures === 0));
    const next = planner.next(
      open.map(([destination]) => destination),
      isDue,
    );
    if (!next) return false;
    const { destination, batch } = next;
    const state = states.get(destination) as DestinationState;
    summary.limit = null;
    options.onProgress?.(
      `Mining ${batch.moments.length} moments with ${destination.backend.name} (call ${budget.spent.calls + 1})`,
    );
    const trusted = state.failures !== null && state.failures < TRUST_LASTS;
    state.busy += 1;
    record(state, batch, await mineBatch(batch, { gate, destination, trusted, instructions: planner.instructions }));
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

function dueRule({ store, workspace }: Gate, options: MineOptions): (batch: Batch) => boolean {
  const {
    config,
    host: { now },
  } = workspace;
  // Another tool's model calls are headless sessions too, and two such tools could feed each other for ever.
  const scriptsHadTheirTurn = !options.remine && now() - (getMeta(store, 'last_scripted_call') ?? 0) < DAY_MS;
  const overdue = now() - config.max_wait_minutes * MINUTE_MS;
  return ({ moments, fullness }) => {
    if (scriptsHadTheirTurn && moments.every(isScripted)) return false;
    return (
      !options.unattended || fullness >= 0.5 || moments.some((moment) => moment.added <= overdue || moment.failures > 0)
    );
  };
}
