// The mining steps of a pass. This file is loaded only when there is something to mine or judge.

import type { ThemeTurn } from '../../core/theme.js';
import type { Workspace } from '../../core/workspace.js';
import { describeSending } from '../../mine/backends/consent.js';
import { Gate } from '../../mine/backends/gate.js';
import { currentOutage } from '../../mine/backends/outage.js';
import type { ModelRoute, Route } from '../../mine/backends/routes.js';
import { allowsOrigin, openDestination } from '../../mine/backends/routes.js';
import { settleChecks } from '../../mine/checks.js';
import type { MineOptions, MineSummary } from '../../mine/miner.js';
import { mineWithModels } from '../../mine/miner.js';
import { mineWithRules } from '../../mine/rules/rules.js';
import { mineThemes } from '../../mine/rules/themes.js';
import type { WhyNotJudged } from '../../mine/score/surface.js';
import { aboutToSurface } from '../../mine/score/surface.js';
import { readConsent } from '../../store/consent.js';
import { recentCalls, type Spend } from '../../store/ledger.js';
import type { Store } from '../../store/store.js';
import { countBacklog, routesWithWork } from './backlog.js';
import { embedCandidates, embedTurns } from './embed.js';
import type { Routing } from './vet.js';
import { askJudge, routesToJudge } from './vet.js';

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
  const early = await embedTurns(gate);
  const routing = openRoutes(gate, plan.routes, options);
  const byRules = await mineWithRules(routing.routes, gate);
  const byModels = await mineWithinBudget(gate, routing, options);
  const isRouted = ({ origin }: ThemeTurn): boolean => routing.routes.some((route) => allowsOrigin(route, origin));
  const byThemes = mineThemes(
    store,
    workspace.host.now(),
    ({ sample }) => 2 * sample.filter(isRouted).length >= sample.length,
  );
  settleChecks(store, workspace, started);
  const created = byRules.created + byModels.created + byThemes;
  const hasNews = created > 0 || aboutToSurface(store, workspace).length > 0;
  const { folded, problems } =
    hasNews && early.length === 0 ? await embedCandidates(gate) : { folded: 0, problems: early };
  return {
    ...byModels,
    mined: byRules.mined + byModels.mined,
    created: Math.max(0, created - folded),
    merged: byRules.merged + byModels.merged + folded,
    problems,
    whyNotJudged: await askJudge(gate, routing, options.onProgress),
  };
}

/** Whoever named a backend in the config was asked nothing, so they are told before its first call. */
function openRoutes(gate: Gate, routes: ModelRoute[], { unattended, onNotice }: MiningOptions): Routing {
  const { store, workspace } = gate;
  const now = workspace.host.now();
  const isBusy = routesWithWork(store, routes).length + routesToJudge(gate, routes).length > 0;
  // A pass started by hand always tries at once.
  const isUp = ({ backend }: Route): boolean =>
    !unattended || (currentOutage(store, backend, now)?.retryAt ?? 0) <= now;
  const destinations = isBusy ? routes.filter(isUp).map((route) => openDestination(route, workspace)) : [];
  const untold = destinations.filter(
    ({ route: { backend } }) =>
      !readConsent(workspace.paths)[backend] && recentCalls(store, backend, 1, now).length === 0,
  );
  if (untold.length > 0) onNotice?.(describeSending(untold, workspace));
  return { routes, destinations };
}

async function mineWithinBudget(
  gate: Gate,
  { routes, destinations }: Routing,
  options: MiningOptions,
): Promise<MineSummary> {
  const { store, budget } = gate;
  const mayReserve = budget.callsLeft() >= MIN_CALLS_TO_RESERVE;
  const reservedCalls = (): number => Number(mayReserve && routesToJudge(gate, routes).length > 0);
  if (destinations.length === 0) return { mined: 0, created: 0, merged: 0, limit: null, failures: [] };
  const summary = await mineWithModels(destinations, gate, { ...options, reservedCalls });
  const wasHeldBack = reservedCalls() > 0 && countBacklog(store, routes).backlog > 0;
  return { ...summary, limit: summary.limit ?? (wasHeldBack ? budget.callLimitWithin(1) : null) };
}
