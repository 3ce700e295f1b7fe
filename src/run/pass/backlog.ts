import { allowsOrigin, isRouted, type ModelRoute, type Route } from '../../mine/backends/routes.js';
import { countMoments } from '../../store/backlog.js';
import { getMeta } from '../../store/meta.js';
import type { Store } from '../../store/store.js';

export interface BacklogCounts {
  /** Moments that wait for whatever mines them now, and themes that wait for the writer. */
  backlog: number;
  /** Moments that only the rules have seen. A model would still be shown them. */
  seen_by_rules: number;
  set_aside: number;
}

export function countBacklog(store: Store, routes: Route[]): BacklogCounts {
  const themes = routes.length > 0 ? (getMeta(store, 'themes_mined')?.waiting ?? 0) : 0;
  const counts: BacklogCounts = { backlog: themes, seen_by_rules: 0, set_aside: 0 };
  for (const { state, origin, count } of countMoments(store)) {
    const waits = state === 'new' || isRouted(routes, origin);
    counts[state === 'aside' ? 'set_aside' : waits ? 'backlog' : 'seen_by_rules'] += count;
  }
  return counts;
}

export function routesWithWork(store: Store, routes: ModelRoute[]): ModelRoute[] {
  const waiting = countMoments(store).filter(({ state }) => state !== 'aside');
  return routes.filter((route) => waiting.some(({ origin }) => allowsOrigin(route, origin)));
}
