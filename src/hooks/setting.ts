import { loadConfig } from '../config/load.js';
import type { Host } from '../core/host.js';
import { memoize } from '../core/memoize.js';
import type { Paths, Workspace } from '../core/workspace.js';
import { admittedProject } from '../read/project/known.js';
import { chooseSources } from '../read/tail/discover.js';

export interface Setting extends Pick<Workspace, 'host' | 'paths' | 'config' | 'agents'> {
  /** Null if the folder is excluded. */
  projectOf(folder: string): string | null;
}

/** Throws if the config is faulty. */
export function loadSetting(host: Host, paths: Paths, agents: Workspace['agents']): Setting {
  const config = loadConfig(host, paths);
  // Only the agents know which sources exist.
  if (config.sources !== 'auto') chooseSources(agents, host, config);
  const projectOf = memoize((folder: string) => admittedProject({ host, paths, config }, folder));
  return { host, paths, config, agents, projectOf };
}
