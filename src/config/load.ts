import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { validate as isCron } from 'node-cron';
import { type Config, validateConfig } from '../../state/generated/config.js';
import { UsageError } from '../core/errors.js';
import type { Host } from '../core/host.js';
import type { Json } from '../core/json.js';
import type { Paths, Workspace } from '../core/workspace.js';
import { parseEntry } from '../read/project/entry.js';
import { compilePattern } from '../text/redact/user-patterns.js';
import { blaming, explainFault } from './faults.js';
import { parseSettings } from './jsonc.js';
import { expandHome, shippedPath } from './paths.js';

/** Read once: after an upgrade, the file may hold keys that this code does not know. */
let defaults: string | undefined;

/** Loads the config now and at each `reloadConfig`, which throws if a file that was there has vanished. */
export function openConfig(host: Host, paths: Paths, overrides: Json = {}): Pick<Workspace, 'config' | 'reloadConfig'> {
  let wasSeen = false;
  const reloadConfig = (): Config => {
    const config = loadConfig(host, paths, overrides);
    const isThere = existsSync(paths.config);
    if (wasSeen && !isThere) throw vanishedConfig(paths);
    wasSeen = isThere;
    return config;
  };
  return { config: reloadConfig(), reloadConfig };
}

/** Null while it is faulty or gone. */
export function currentConfig(workspace: Workspace): Config | null {
  try {
    return workspace.reloadConfig();
  } catch (error) {
    if (error instanceof UsageError) return null;
    throw error;
  }
}

/** Whatever was planned under a config is void once that has changed in any way. */
export function isConfigCurrent(workspace: Workspace): boolean {
  return JSON.stringify(currentConfig(workspace)) === JSON.stringify(workspace.config);
}

export function vanishedConfig(paths: Paths): UsageError {
  return new UsageError(
    `${paths.config} is gone, and with it any exclusions. Put it back, or for no settings, write {} in it.`,
  );
}

/** A faulty config throws. Falling back to the defaults would drop the user's exclusions. */
export function loadConfig(host: Host, paths: Paths, overrides: Json = {}): Config {
  return blaming(paths.config, () => resolveConfig({ ...readOverrides(paths.config), ...overrides }, host, paths));
}

/** Lays `overrides` over the shipped defaults, checks the result, and makes its paths absolute. */
export function resolveConfig(overrides: Json, host: Host, paths: Paths): Config {
  defaults ??= readFileSync(shippedPath('config.json'), 'utf8');
  const config: unknown = { ...JSON.parse(defaults), ...withoutAlias(overrides) };
  if (!validateConfig(config)) throw new UsageError(explainFault(validateConfig.errors ?? [], config));
  checkSyntax(config, host);

  const inHome = (text: string): string => expandHome(text, host);
  const absolute = (path: string): string => resolve(paths.home, inHome(path));
  const withKeyFile = <T extends { access_token_file?: string } | null>(server: T): T =>
    server?.access_token_file ? { ...server, access_token_file: absolute(server.access_token_file) } : server;
  const { mining_command: command } = config;
  return {
    ...config,
    jsonl_dirs: config.jsonl_dirs.map(absolute),
    claude_dirs: config.claude_dirs.map(absolute),
    codex_dirs: config.codex_dirs.map(absolute),
    codex_sessions_dir: config.codex_sessions_dir && absolute(config.codex_sessions_dir),
    prompt_file: config.prompt_file && absolute(config.prompt_file),
    exclude_projects: config.exclude_projects.map(inHome),
    scope: config.scope === 'all' ? 'all' : ([config.scope].flat().map(inHome) as Config['scope']),
    mining_command: command && [inHome(command[0]), ...command.slice(1)],
    llm: withKeyFile(config.llm),
    embeddings: withKeyFile(config.embeddings),
  };
}

function readOverrides(path: string): Json {
  // lstat, since a link whose target is gone is a lost config and not an absent one.
  return lstatSync(path, { throwIfNoEntry: false }) ? parseSettings(readFileSync(path)) : {};
}

function withoutAlias({ max_segments_per_run: alias, $schema: _, ...rest }: Json): Json {
  if (alias === undefined) return rest;
  if (rest.max_calls_per_run !== undefined && rest.max_calls_per_run !== alias) {
    throw new UsageError(
      '"max_segments_per_run" is another name for "max_calls_per_run", and the two differ. Keep one.',
    );
  }
  if (!Number.isInteger(alias) || Number(alias) < 0)
    throw new UsageError('"max_segments_per_run" must be an integer >= 0.');
  return { ...rest, max_calls_per_run: alias };
}

/** What the schema cannot check. */
function checkSyntax({ redact_patterns, schedule, scope, exclude_projects }: Config, { home }: Host): void {
  for (const pattern of redact_patterns) blaming('"redact_patterns"', () => compilePattern(pattern));
  if (schedule !== null && !isCron(schedule))
    throw new UsageError(`"schedule" must be a cron expression such as "0 */2 * * *", and is "${schedule}".`);
  for (const typed of scope === 'all' ? [] : [scope].flat()) blaming('"scope"', () => parseEntry(typed, home));
  for (const typed of exclude_projects) blaming('"exclude_projects"', () => parseEntry(typed, home));
}
