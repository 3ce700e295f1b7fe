// Decides where text may go.

import { existsSync } from 'node:fs';
import type { Config } from '../../../state/generated/config.js';
import { UsageError } from '../../core/errors.js';
import { findProgram } from '../../core/system/run.js';
import { HISTORY_ORIGIN } from '../../core/theme.js';
import type { Workspace } from '../../core/workspace.js';
import { type Answers, readConsent } from '../../store/consent.js';
import { EMBEDDINGS } from '../../store/embeddings.js';
import type { Backend, BackendName } from './backend.js';
import { createBackend } from './create.js';

/** Moments that no route takes are mined by the local rules. */
export interface Route<Name = BackendName | typeof EMBEDDINGS> {
  backend: Name;
  /** The origins whose text may take this route. Null for all, which only the user's explicit choice allows. */
  origins: string[] | null;
}

/** Under `auto`, a transcript goes back only to the agent that wrote it. */
const AGENT_CLIS = [
  { backend: 'claude_cli', program: 'claude', origin: 'claude_code' },
  { backend: 'codex_cli', program: 'codex', origin: 'codex' },
] as const;

export type ModelRoute = Route<BackendName>;

export type Answer = Answers[string] | 'unasked';

/** The routes that may be used now. */
export function planRoutes(workspace: Workspace): ModelRoute[] {
  return offeredRoutes(workspace).filter(({ backend }) => maySend(workspace, backend));
}

export function maySend(workspace: Workspace, backend: Route['backend']): boolean {
  return ['allowed', 'limited'].includes(answerFor(workspace, backend));
}

/** Naming a backend in the config counts as consent, unless the user has declined it. */
export function answerFor({ config, paths }: Workspace, backend: Route['backend']): Answer {
  const answers = readConsent(paths);
  if (answers[backend]) return answers[backend];
  if (backend === config.mining_backend || (backend === EMBEDDINGS && config.embeddings)) return 'allowed';
  // Declining one CLI also declines one that is installed later.
  return AGENT_CLIS.some((cli) => answers[cli.backend] === 'declined') ? 'declined' : 'unasked';
}

/** The routes that the config asks for, whatever the user has answered. */
export function offeredRoutes(workspace: Workspace): ModelRoute[] {
  const { mining_backend: backend } = workspace.config;
  if (backend === 'rules') return [];
  if (backend !== 'auto') return [{ backend, origins: null }];
  return AGENT_CLIS.filter((cli) => findProgram(workspace.host.env, cli.program)).map((cli) => ({
    backend: cli.backend,
    origins: [cli.origin],
  }));
}

/** A route with its backend ready to call. */
export interface Destination {
  route: ModelRoute;
  backend: Backend;
}

const OPENAI_MODEL = /^(?:gpt|o\d|codex)/;

export function openDestination(route: ModelRoute, { config, host }: Workspace): Destination {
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

export function allowsOrigin(route: Pick<Route, 'origins'>, origin: string | undefined): boolean {
  return origin !== HISTORY_ORIGIN && (route.origins === null || route.origins.includes(origin ?? ''));
}

export function isRouted(routes: Pick<Route, 'origins'>[], origin: string | undefined): boolean {
  return routes.some((route) => allowsOrigin(route, origin));
}

/** With the config as it stands now. Throws if nothing can be mined under it. */
export function withMiningConfig(workspace: Workspace): Workspace {
  const config = workspace.reloadConfig();
  const fault = backendConfigFault(config);
  if (fault) throw new UsageError(`${workspace.paths.config}: ${fault}`);
  return { ...workspace, config };
}

/** What the config lacks for mining, or null. */
export function backendConfigFault(config: Config): string | null {
  if (config.prompt_file && !existsSync(config.prompt_file))
    return `"prompt_file" names ${config.prompt_file}, which does not exist.`;
  return miningFault(config) ?? embeddingsFault(config);
}

function miningFault(config: Config): string | null {
  const { mining_backend: backend } = config;
  if (backend !== 'command' && backend !== 'http') return null;
  const needed = backend === 'command' ? 'mining_command' : 'llm';
  if (config[needed] === null) return `"mining_backend" is "${backend}", so "${needed}" must be set.`;
  if (config.ack_command_backend) return null;
  return `The "${backend}" backend sends excerpts wherever "${needed}" points. Set "ack_command_backend" to true to allow that.`;
}

function embeddingsFault({ embeddings, ack_command_backend: ack }: Config): string | null {
  if (!embeddings) return null;
  if (!/^https?:$/.test(URL.parse(embeddings.base_url)?.protocol ?? ''))
    return '"embeddings.base_url" must start with http:// or https://, as in http://127.0.0.1:8081/v1.';
  return ack ? null : '"embeddings" sends lessons wherever it points. Set "ack_command_backend" to true to allow that.';
}

/** A CLI that was chosen, or was in use under `auto`, and is not on this PATH. */
export function missingPrograms(workspace: Workspace): string[] {
  const { mining_backend: chosen } = workspace.config;
  return AGENT_CLIS.filter(({ backend }) => [backend, 'auto'].includes(chosen) && maySend(workspace, backend))
    .filter(({ program }) => !findProgram(workspace.host.env, program))
    .map(
      ({ program }) =>
        `The ${program} CLI was not found on PATH (${workspace.host.env.PATH ?? ''}). Install it or add its folder to PATH, and if skillmine runs as a service, run "skillmine service install" again.`,
    );
}
