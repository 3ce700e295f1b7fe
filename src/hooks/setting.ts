// What a hook needs of the config and the known projects. Checking the one and reading the other can take longer than
// all else that a hook does, so the results are kept until either changes.
import { join } from 'node:path';
import type { Host } from '../core/host.js';
import { memoize } from '../core/memoize.js';
import { stampOfPath } from '../core/system/stamp.js';
import { HOUR_MS } from '../core/time.js';
import type { Paths, Workspace } from '../core/workspace.js';
import { admittedProject, PROJECTS_FILE } from '../read/project/known.js';
import { resolveLinks } from '../read/project/paths.js';
import { findCheckout } from '../read/project/repository.js';
import { type Copies, readCopy, writeCopy } from '../store/hook-copies.js';
import { quickHash } from '../text/hash.js';

export interface Setting {
  host: Host;
  paths: Paths;
  config: Copies['setting']['config'];
  /** Null if the folder is excluded. */
  projectOf(folder: string): string | null;
  loadAgents(): Promise<Workspace['agents']>;
}

/** Throws if the config is faulty. */
export async function loadSetting(host: Host, paths: Paths, loadAgents: Setting['loadAgents']): Promise<Setting> {
  // The copy lapses each hour too, for what no stamp shows: an upgrade's new defaults, or a link that leads elsewhere.
  const hour = Math.floor(host.now() / HOUR_MS);
  const stamp = [stampOfPath(paths.config), stampOfPath(join(paths.state, PROJECTS_FILE)), host.home, hour].join();
  const { config, projects } = readCopy(paths, 'setting', stamp) ?? {
    config: await readConfig(host, paths, loadAgents),
    projects: {} as Copies['setting']['projects'],
  };
  const projectOf = memoize((folder: string): string | null => {
    const key = keyOf(folder);
    if (projects[key] === undefined) {
      projects[key] = admittedProject({ host, paths, config }, folder);
      writeCopy(paths, 'setting', stamp, { config, projects });
    }
    return projects[key];
  });
  return { host, paths, config, projectOf, loadAgents };
}

/** Changes when the folder leads elsewhere, becomes part of a repository, or gets another remote. */
function keyOf(folder: string): string {
  const checkout = findCheckout(folder);
  const git = checkout ? [checkout.root, stampOfPath(join(checkout.gitFolder, 'config'))] : [];
  return quickHash([folder, resolveLinks(folder), ...git].join('\0'));
}

async function readConfig(host: Host, paths: Paths, loadAgents: Setting['loadAgents']): Promise<Setting['config']> {
  const config = (await import('../config/load.js')).loadConfig(host, paths);
  // Only the agents know which sources exist.
  if (config.sources !== 'auto')
    (await import('../read/tail/discover.js')).chooseSources(await loadAgents(), host, config);
  const { scope, exclude_projects, recall_tokens, response_guard } = config;
  return { scope, exclude_projects, recall_tokens, response_guard };
}
