// The judge, between mining and the queue. It cannot fail a pass.

import { materialOf } from '../../core/material.js';
import type { Gate } from '../../mine/backends/gate.js';
import { currentOutage } from '../../mine/backends/outage.js';
import type { Destination, ModelRoute, Route } from '../../mine/backends/routes.js';
import { judgeCandidates } from '../../mine/judge/judge.js';
import { aboutToSurface, awaitsJudge, type WhyNotJudged } from '../../mine/score/surface.js';

/** The routes that have a candidate to judge. */
export function routesToJudge<R extends Route>(gate: Gate, routes: R[]): R[] {
  const { config } = gate.workspace;
  const waiting = config.model_judge
    ? aboutToSurface(gate.store, gate.workspace).filter(awaitsJudge).map(materialOf)
    : [];
  return routes.filter((route) => waiting.some((material) => gate.allows(route, material)));
}

export async function askJudge(
  gate: Gate,
  { routes, destinations }: Routing,
  onProgress?: (message: string) => void,
): Promise<WhyNotJudged> {
  const working = destinations.filter(
    ({ route }) => !currentOutage(gate.store, route.backend, gate.workspace.host.now()),
  );
  const isNeeded =
    routesToJudge(
      gate,
      working.map(({ route }) => route),
    ).length > 0;
  const reasons = isNeeded ? await judgeCandidates(working, gate, onProgress) : null;
  return (candidate) => {
    const route = routes.find((each) => gate.allows(each, materialOf(candidate)));
    if (!route) return routes.length > 0 ? 'Its text may not be sent to the model in use.' : 'No model is in use.';
    const destination = working.find((each) => each.route === route);
    return (destination && reasons?.get(destination)) || `The ${route.backend} backend was not available.`;
  };
}

/** Where text may go in this pass. What no route takes is mined by the local rules. */
export interface Routing {
  routes: ModelRoute[];
  /** Those of the routes that may be called now. */
  destinations: Destination[];
}
