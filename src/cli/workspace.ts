import { homedir } from 'node:os';
import { agents } from '../../adapters/index.js';
import type { Program } from '../agents/connect/command.js';
import { loadConfig, openConfig, resolveConfig } from '../config/load.js';
import { pathsFor, shippedPath } from '../config/paths.js';
import { checkTargets } from '../config/targets.js';
import { UsageError } from '../core/errors.js';
import { lastingNode } from '../core/system/run.js';
import type { Workspace } from '../core/workspace.js';
import { chooseSources } from '../read/tail/discover.js';
import { readHistory } from '../run/pass/read/history.js';
import type { ReadSummary } from '../run/pass/read/read.js';
import { showProgress, warn } from './output.js';

/** For the commands that must work although the config is faulty. */
export function openWithoutConfig(): Pick<Workspace, 'host' | 'paths' | 'agents'> {
  const host = { home: homedir(), env: process.env, now: Date.now };
  return { host, paths: pathsFor(host), agents };
}

export function openWorkspace(): Workspace {
  const { host, paths } = openWithoutConfig();
  const { config, reloadConfig } = openConfig(host, paths);
  // Only the agents know which sources exist, so this part of the config is checked here.
  chooseSources(agents, host, config);
  checkTargets(agents, config);
  return { host, paths, config, reloadConfig, agents };
}

/** For the commands that report a faulty config and go on. They must neither read transcripts nor mine. */
export function openWorkspaceOrFault(): { workspace: Workspace; fault: string | null } {
  try {
    return { workspace: openWorkspace(), fault: null };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const { host, paths } = openWithoutConfig();
    const config = resolveConfig({}, host, paths);
    const workspace = { host, paths, agents, config, reloadConfig: () => loadConfig(host, paths) };
    return { workspace, fault: error.message };
  }
}

/** For the commands that show counts. It calls no model. Null if a pass is running, and so reading already. */
export async function readWhatIsNew(workspace: Workspace, signal?: AbortSignal): Promise<ReadSummary | null> {
  const read = await readHistory(workspace, { signal, onProgress: showProgress, onNotice: warn });
  showProgress('');
  for (const problem of read?.problems ?? ['A pass is running, so this shows what it has read so far.']) warn(problem);
  return read;
}

export function thisProgram(): Program {
  return { node: lastingNode(process.execPath), script: shippedPath('dist', 'cli.js'), platform: process.platform };
}
