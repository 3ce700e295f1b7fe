import type { Config } from '../../../state/generated/config.js';
import type { Workspace } from '../../core/workspace.js';
import type { Backend } from './backend.js';
import { createBackend } from './create.js';
import type { ModelRoute, Route } from './routes.js';

/** A route with its backend ready to call. */
export interface Lane {
  route: ModelRoute;
  backend: Backend;
}

const OPENAI_MODEL = /^(?:gpt|o\d|codex)/;

export async function openLane(route: ModelRoute, { config, host }: Workspace): Promise<Lane> {
  return { route, backend: createBackend(route.backend, { config: withOwnModels(config, route), env: host.env }) };
}

/** Under `auto`, both CLIs share one `model` key, so each takes only the names that are its own. */
function withOwnModels(config: Config, { backend }: Route): Config {
  if (config.mining_backend !== 'auto') return config;
  const isOwn = (model: string): boolean => OPENAI_MODEL.test(model) === (backend === 'codex_cli');
  return {
    ...config,
    model: config.model !== null && isOwn(config.model) ? config.model : null,
    model_fallbacks: config.model_fallbacks?.filter(isOwn) ?? null,
  };
}
