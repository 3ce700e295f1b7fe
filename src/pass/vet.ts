// Between mining and the queue: merging by embeddings, then the judge. Neither can fail a pass.

import { resolve } from 'node:path';
import type { Config } from '../../state/generated/config.js';
import type { CallerContext } from '../backends/ask.js';
import { currentOutage } from '../backends/breaker.js';
import type { ConsentOptions } from '../backends/consent.js';
import { mayEmbed, obtainConsent } from '../backends/consent.js';
import { openLane } from '../backends/lane.js';
import { planRoutes, type Route } from '../backends/routes.js';
import { expandHome } from '../config/paths.js';
import { maySend } from '../mine/background.js';
import type { MineOptions } from '../mine/miner.js';
import type { Workspace } from '../model/workspace.js';
import { aboutToSurface, awaitsJudge, type WhyNotJudged } from '../score/surface.js';
import { readConsent } from '../store/consent.js';
import type { Store } from '../store/store.js';

/** The routes that have a candidate to judge. */
export function routesToJudge(store: Store, config: Config, routes: Route[]): Route[] {
  const waiting = config.model_judge ? aboutToSurface(store, config).filter(awaitsJudge) : [];
  return routes.filter((route) => waiting.some((candidate) => maySend(candidate, route, config)));
}

export async function embedCandidates(
  workspace: Workspace,
  context: CallerContext,
  options: MiningOptions,
): Promise<{ folded: number; problems: string[] }> {
  const { config, host, paths } = workspace;
  const nothing = { folded: 0, problems: [] };
  if (!config.embeddings || context.signal?.aborted) return nothing;
  const { createEmbedder } = await import('../backends/http/embedder.js');
  const { access_token_file: file } = config.embeddings;
  const embedder = createEmbedder(
    { ...config.embeddings, ...(file && { access_token_file: resolve(paths.home, expandHome(file, host)) }) },
    host.env,
  );
  if (!(await mayEmbed(embedder.destination, workspace, options))) return nothing;
  return (await import('../mine/embed/merge.js')).mergeByEmbedding(embedder, config, context);
}

export async function askJudge(
  workspace: Workspace,
  context: CallerContext,
  options: MiningOptions,
): Promise<WhyNotJudged> {
  const { config } = workspace;
  const { store } = context;
  const working = planRoutes(workspace).filter((route) => !currentOutage(store, route.backend));
  const needed = routesToJudge(store, config, working);
  // A weak candidate's place may go to one of another origin, so the routes in use already are opened too.
  const answers = readConsent(workspace.paths);
  const wanted = working.filter((route) => needed.includes(route) || (needed.length > 0 && answers[route.backend]));
  const lanes = await Promise.all(wanted.map((route) => openLane(route, workspace)));
  const allowed = await obtainConsent(lanes, workspace, options);
  const reasons =
    allowed.length > 0 &&
    (await (await import('../mine/judge/judge.js')).judgeCandidates(allowed, config, context, options.onProgress));

  const routes = planRoutes(workspace);
  return (candidate) => {
    const route = routes.find((each) => maySend(candidate, each, config));
    if (!route) return 'No model may be sent its text.';
    const lane = allowed.find((each) => each.route.backend === route.backend);
    return (reasons && lane && reasons.get(lane)) || `The ${route.backend} backend was not available.`;
  };
}

export interface MiningOptions extends MineOptions, ConsentOptions {
  signal?: AbortSignal | undefined;
}
