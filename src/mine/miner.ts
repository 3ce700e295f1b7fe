// Spends a pass's budget on the backlog, best first.

import type { CallerContext } from '../backends/ask.js';
import type { Lane } from '../backends/lane.js';
import { DAY_MS, MINUTE_MS } from '../model/time.js';
import type { Workspace } from '../model/workspace.js';
import { getMeta, setMeta } from '../store/meta.js';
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

interface LaneState {
  busy: number;
  /** Failures since it last answered in this pass. Null until it has. */
  failures: number | null;
  closed: boolean;
}

export async function mineWithModels(
  lanes: Lane[],
  workspace: Workspace,
  context: CallerContext,
  options: MineOptions,
): Promise<MineSummary> {
  const { config } = workspace;
  const { store, budget } = context;
  const summary: MineSummary = { mined: 0, created: 0, merged: 0, limit: null, failures: [] };
  const planner = new Planner(workspace, context);
  const states = new Map(lanes.map((lane): [Lane, LaneState] => [lane, { busy: 0, failures: null, closed: false }]));
  const running = new Set<Promise<void>>();
  const faults: unknown[] = [];
  const isDue = dueRule(workspace, context, options);

  const record = (state: LaneState, batch: Batch, result: BatchResult): void => {
    if (result.status === 'mined') {
      state.failures = 0;
      summary.mined += batch.moments.length;
      summary.created += result.created;
      summary.merged += result.merged;
      if (batch.moments.every(isScripted)) store.write(() => setMeta(store, 'last_scripted_call', context.now()));
      return;
    }
    if (result.status !== 'down') planner.release(batch);
    if (result.status === 'stopped') {
      // Calls in flight hold their worst case, and may yet leave room for this one.
      summary.limit = result.limit;
      state.closed ||= running.size <= 1;
      return;
    }
    if (!summary.failures.includes(result.message)) summary.failures.push(result.message);
    state.failures = (state.failures ?? 0) + 1;
    state.closed ||= result.status === 'down';
  };

  const start = (lane: Lane, batch: Batch): void => {
    const state = states.get(lane) as LaneState;
    state.busy += 1;
    summary.limit = null;
    options.onProgress?.(
      `Mining ${batch.moments.length} moments with ${lane.backend.name} (call ${budget.spent.calls + 1})`,
    );
    const trusted = state.failures !== null && state.failures < TRUST_LASTS;
    const job = mineBatch(batch, {
      ...context,
      config,
      trusted,
      backend: lane.backend,
      instructions: planner.instructions,
    })
      .then((result) => record(state, batch, result))
      .catch((error: unknown) => void faults.push(error))
      .finally(() => {
        state.busy -= 1;
        running.delete(job);
      });
    running.add(job);
  };

  try {
    while (!context.signal?.aborted && faults.length === 0) {
      // A lane's first call goes alone: it shows whether the backend works, and what a call really costs.
      const open = [...states].filter(([, state]) => !state.closed && (state.busy === 0 || state.failures === 0));
      const reserved = options.reservedCalls?.() ?? 0;
      const hasRoom =
        running.size < (summary.limit ? 1 : config.concurrency) && (reserved === 0 || budget.callsLeft() > reserved);
      const next = hasRoom
        ? planner.next(
            open.map(([lane]) => lane),
            isDue,
          )
        : null;
      if (next) {
        start(next.lane, next.batch);
        // A refusal by the budget comes at once, and is recorded before the next batch is packed.
        await new Promise(setImmediate);
      } else if (running.size > 0) await Promise.race(running);
      else break;
    }
  } finally {
    await Promise.all(running);
  }
  if (faults.length > 0) throw faults[0];
  return summary;
}

function dueRule(
  { config }: Workspace,
  { store, now }: CallerContext,
  options: MineOptions,
): (batch: Batch) => boolean {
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
