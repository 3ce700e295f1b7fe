import type { Injection } from '../../state/generated/injection.js';
import { loadConfig } from '../config/load.js';
import type { HookDialect, HookEvent } from '../core/hook.js';
import type { Host } from '../core/host.js';
import { memoize } from '../core/memoize.js';
import type { Paths, Workspace } from '../core/workspace.js';
import { admittedProject } from '../read/project/known.js';
import { chooseSources } from '../read/tail/discover.js';
import { logInjection } from '../store/hook-state.js';
import { type LessonsInForce, withLessonsInForce } from '../store/in-force.js';

export interface Setting extends Pick<Workspace, 'host' | 'paths' | 'config' | 'agents'> {
  /** Null if the folder is excluded. */
  projectOf(folder: string): string | null;
}

/** One event from one agent. */
export interface HookCall extends Setting {
  agent: string;
  dialect: HookDialect;
  event: HookEvent;
}

/** Throws if the config is faulty. */
export function loadSetting(host: Host, paths: Paths, agents: Workspace['agents']): Setting {
  const config = loadConfig(host, paths);
  // Only the agents know which sources exist.
  if (config.sources !== 'auto') chooseSources(agents, host, config);
  const projectOf = memoize((folder: string) => admittedProject({ host, paths, config }, folder));
  return { host, paths, config, agents, projectOf };
}

/** Records what was done with these lessons, for the report. */
export function logUse({ paths, host, agent, event }: HookCall, use: Injection['event'], lessons: string[] = []): void {
  const time = new Date(host.now()).toISOString();
  if (lessons.length > 0) logInjection(paths, { v: 1, time, agent, session: event.session, event: use, lessons });
}

export function readInForce<T>(call: HookCall, work: (inForce: LessonsInForce) => T): T | undefined {
  return withLessonsInForce(call.paths, call.projectOf(call.event.cwd) ?? '', work);
}
