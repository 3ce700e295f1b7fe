import type { Config } from '../../state/generated/config.js';
import type { Agent } from './agent.js';
import type { Host } from './host.js';

/** Where skillmine keeps its own files. */
export interface Paths {
  home: string;
  config: string;
  state: string;
  logs: string;
}

/** What `cli/` and `index.ts` hand to everything else. */
export interface Workspace {
  host: Host;
  paths: Paths;
  config: Config;
  /** The config as it stands now. Throws if it has become faulty, or if its file has vanished. */
  reloadConfig(): Config;
  agents: readonly Agent[];
}

/** A workspace with no config, so that a faulty one cannot stand in the way of mending it, or of disconnecting. */
export type Setup = Pick<Workspace, 'host' | 'paths' | 'agents'>;
