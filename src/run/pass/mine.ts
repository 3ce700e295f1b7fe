// The mining steps of a pass.

import type { Workspace } from '../../core/workspace.js';
import { describeSending } from '../../mine/backends/consent.js';
import { Gate } from '../../mine/backends/gate.js';
import { currentOutage } from '../../mine/backends/outage.js';
import {
  type Destination,
  isRouted,
  type ModelRoute,
  openDestination,
  type Route,
} from '../../mine/backends/routes.js';
import { settleChecks } from '../../mine/checks.js';
import { embedCandidates } from '../../mine/embed.js';
import { judgeCandidates, routesToJudge } from '../../mine/judge/judge.js';
import { type MineOptions, type MineSummary, mineWithModels } from '../../mine/miner.js';
import { mistakesOf } from '../../mine/mistakes.js';
import { Planner } from '../../mine/planner.js';
import { mineMistakes } from '../../mine/rules/mistakes.js';
import { mineWithRules } from '../../mine/rules/rules.js';
import { mineThemes } from '../../mine/rules/themes.js';
import { aboutToSurface, type WhyNotJudged } from '../../mine/score/surface.js';
import { costOfSorting, describeSorting } from '../../mine/sort/job.js';
import { themesOf } from '../../mine/themes.js';
import { readConsent } from '../../store/consent.js';
import { stampOfFailures } from '../../store/failures.js';
import { recentCalls, type Spend } from '../../store/ledger.js';
import { setMeta } from '../../store/meta.js';
import type { Store } from '../../store/store.js';
import { stampOfThemes } from '../../store/turns.js';
import { routesWithWork } from './backlog.js';
import { recordThemes } from './read/history.js';

/** With fewer calls than this, each is worth more to mining than to the judge. */
const MIN_CALLS_TO_RESERVE = 4;

export interface MiningOptions extends MineOptions {
  signal?: AbortSignal | undefined;
  onNotice?: ((notice: string) => void) | undefined;
  /** For a rehearsal: the user's own store, whose ledger pays for the calls. */
  payer?: Store | undefined;
}

export interface Mining extends MineSummary {
  /** What went wrong without failing the pass. */
  problems: string[];
  whyNotJudged?: WhyNotJudged;
}

interface Plan {
  routes: ModelRoute[];
  spent: Spend;
}

export async function mineBacklog(
  store: Store,
  workspace: Workspace,
  plan: Plan,
  options: MiningOptions,
): Promise<Mining> {
  const started = workspace.host.now();
  const gate = new Gate(store, workspace, { ...options, spent: plan.spent });
  const planner = new Planner(gate, plan.routes);
  const destinations = openRoutes(gate, planner, plan.routes, options);
  const byRules = await mineWithRules(plan.routes, gate);
  const byModels = await mineWithinBudget(gate, planner, plan.routes, destinations, options);

  const { themes } = recordThemes(store, workspace) ?? themesOf(store, workspace);
  // The rules write up what lies mostly outside every route.
  const isForRules = (places: { origin: string }[]): boolean =>
    2 * places.filter(({ origin }) => isRouted(plan.routes, origin)).length < places.length;
  const unroutedThemes = themes.filter(({ turns }) => isForRules(turns));
  const byThemes = mineThemes(store, unroutedThemes, workspace.host.now());
  const unroutedMistakes = mistakesOf(store, workspace).filter(({ failures }) => isForRules(failures));
  const byMistakes = mineMistakes(store, workspace, unroutedMistakes);
  settleChecks(store, workspace, themes, started);
  const waiting = planner.due().length;
  store.write(() => setMeta(store, 'themes_mined', { stamp: stampOfMining(store, plan.routes), waiting }));
  const created = byRules.created + byModels.created + byThemes + byMistakes;
  const hasNews = created > 0 || aboutToSurface(store, workspace).length > 0;
  const { folded, problems } = hasNews ? await embedCandidates(gate) : { folded: 0, problems: [] };
  return {
    ...byModels,
    mined: byRules.mined + byModels.mined,
    created: Math.max(0, created - folded),
    merged: byRules.merged + byModels.merged + folded,
    problems,
    whyNotJudged: await judgeCandidates(gate, plan.routes, destinations, options.onProgress),
  };
}

/** Changes when there may be something new to do about the themes or the mistakes. */
export function stampOfMining(store: Store, routes: Route[]): string {
  return JSON.stringify([stampOfThemes(store), stampOfFailures(store), routes]);
}

/** Opens those that may be called now. A user who named a backend was never asked, so is told before its first call. */
function openRoutes(
  gate: Gate,
  planner: Planner,
  routes: ModelRoute[],
  { unattended, onNotice }: MiningOptions,
): Destination[] {
  const { store, workspace } = gate;
  const now = workspace.host.now();
  const isBusy =
    routesWithWork(store, routes).length + routesToJudge(gate, routes).length > 0 || planner.due().length > 0;
  // A pass started by hand always tries at once.
  const isUp = ({ backend }: Route): boolean =>
    !unattended || (currentOutage(store, backend, now)?.retryAt ?? 0) <= now;
  const destinations = isBusy ? routes.filter(isUp).map((route) => openDestination(route, workspace)) : [];
  const untold = destinations.filter(
    ({ route: { backend } }) =>
      !readConsent(workspace.paths)[backend] && recentCalls(store, backend, 1, now).length === 0,
  );
  if (untold.length > 0) onNotice?.(describeSending(untold, workspace));
  const waiting = destinations.length > 0 ? themesOf(store, workspace, { routes, sortedOnly: true }).waiting : [];
  const cost = costOfSorting(waiting, workspace.config);
  if (cost.calls > 1) onNotice?.(`The model has yet to sort ${describeSorting(cost)}. The newest go first.`);
  return destinations;
}

async function mineWithinBudget(
  gate: Gate,
  planner: Planner,
  routes: ModelRoute[],
  destinations: Destination[],
  options: MiningOptions,
): Promise<MineSummary> {
  const { store, budget } = gate;
  const mayReserve = budget.callsLeft() >= MIN_CALLS_TO_RESERVE;
  const reservedCalls = (): number => Number(mayReserve && routesToJudge(gate, routes).length > 0);
  if (destinations.length === 0) return { mined: 0, created: 0, merged: 0, limit: null, failures: [] };
  const summary = await mineWithModels(destinations, planner, gate, { ...options, reservedCalls });
  const wasHeldBack = reservedCalls() > 0 && routesWithWork(store, routes).length + planner.due().length > 0;
  return { ...summary, limit: summary.limit ?? (wasHeldBack ? budget.callLimitWithin(1) : null) };
}
