// The mining half of a pass: from the backlog to the pending queue.

import type { CallerContext } from '../backends/ask.js';
import { currentOutage } from '../backends/breaker.js';
import { Budget } from '../backends/budget.js';
import { obtainConsent } from '../backends/consent.js';
import { openLane } from '../backends/lane.js';
import { planRoutes } from '../backends/routes.js';
import { holdKnownSkills } from '../inventory/known-skills.js';
import { type MineSummary, mineWithModels } from '../mine/miner.js';
import { mineWithRules } from '../mine/rules/rules.js';
import type { Workspace } from '../model/workspace.js';
import { createRedactor } from '../redact/redact.js';
import { aboutToSurface, type WhyNotJudged } from '../score/surface.js';
import type { Spend } from '../store/ledger.js';
import type { Store } from '../store/store.js';
import { countBacklog, routesWithWork } from './backlog.js';
import type { MiningOptions } from './vet.js';
import { askJudge, embedCandidates, routesToJudge } from './vet.js';

/** With fewer calls than this, each is worth more to mining than to the judge. */
const MIN_CALLS_TO_RESERVE = 4;

export interface Mined extends MineSummary {
  spent: Spend;
  /** What went wrong without failing the pass. */
  problems: string[];
  whyNotJudged?: WhyNotJudged;
}

export async function mineBacklog(store: Store, workspace: Workspace, options: MiningOptions): Promise<Mined> {
  const { config, host } = workspace;
  const budget = new Budget(store, config, host.now);
  const context: CallerContext = {
    store,
    budget,
    redact: createRedactor(config),
    now: host.now,
    signal: options.signal,
  };
  const mining = await mineMoments(workspace, context, options);
  await holdKnownSkills(store, workspace);
  const hasNews = mining.created > 0 || aboutToSurface(store, config).length > 0;
  const { folded, problems } = hasNews
    ? await embedCandidates(workspace, context, options)
    : { folded: 0, problems: [] };
  return {
    ...mining,
    created: Math.max(0, mining.created - folded),
    merged: mining.merged + folded,
    problems,
    whyNotJudged: await askJudge(workspace, context, options),
    spent: budget.spent,
  };
}

async function mineMoments(workspace: Workspace, context: CallerContext, options: MiningOptions): Promise<MineSummary> {
  const { config, host } = workspace;
  const { store, budget } = context;
  // A pass started by hand always tries at once.
  const routes = routesWithWork(store, planRoutes(workspace)).filter(
    (route) => !options.unattended || (currentOutage(store, route.backend)?.retryAt ?? 0) <= host.now(),
  );
  const lanes = await obtainConsent(
    await Promise.all(routes.map((route) => openLane(route, workspace))),
    workspace,
    options,
  );
  // Planned again, since a refusal just now hands that route's moments to the rules.
  const planned = planRoutes(workspace);
  const byRules = await mineWithRules(planned, config, context);
  if (lanes.length === 0) return byRules;

  const mayReserve = budget.callsLeft() >= MIN_CALLS_TO_RESERVE;
  const reservedCalls = (): number => Number(mayReserve && routesToJudge(store, config, planned).length > 0);
  const byModels = await mineWithModels(lanes, workspace, context, { ...options, reservedCalls });
  const wasHeldBack = reservedCalls() > 0 && countBacklog(store, planned).backlog > 0;
  return {
    ...byModels,
    limit: byModels.limit ?? (wasHeldBack ? budget.callLimitWithin(1) : null),
    mined: byModels.mined + byRules.mined,
    created: byModels.created + byRules.created,
    merged: byModels.merged + byRules.merged,
  };
}
