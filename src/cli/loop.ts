import { messageOf } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { createLog, wasLoggedLast } from '../run/loop/log.js';
import { runLoop } from '../run/loop/loop.js';
import { restartLoop, UPGRADED } from '../run/loop/pass-process.js';
import { notifyOfFault } from '../run/notify.js';
import { askConsent } from './consent.js';
import { isInteractive, warn } from './output.js';
import { abortOnSignals, abortWithLoop } from './signals.js';
import { openWorkspace } from './workspace.js';

export async function loop(seconds: number | undefined): Promise<void> {
  const workspace = openWorkspace();
  if (workspace.host.env.SKILLMINE_CHILD) return;
  await askConsent(workspace);
  const { env } = workspace.host;
  const signal = env.SKILLMINE_RESTARTED ? abortWithLoop() : abortOnSignals();
  // Keep running if the reader of stderr goes away. The loop also logs to a file.
  process.stderr.on('error', () => undefined);
  try {
    const log = createLog(workspace, warn);
    const end = await runLoop({ openWorkspace, seconds, signal, platform: process.platform, log });
    if (end === 'busy') warn('Another loop is already running, so this one did not start.');
    if (env.SKILLMINE_RESTARTED) process.exit(end === 'upgraded' ? UPGRADED : 0);
    if (end === 'upgraded') await restartLoop(env, process.argv.slice(1), signal);
  } catch (error) {
    if (!isInteractive()) await reportFault(workspace, `The loop cannot run. ${messageOf(error)}`);
    // Otherwise the channel to the first loop would keep this one alive.
    process.channel?.unref();
    throw error;
  }
}

/** Logs and notifies, since nobody reads a service's stderr. Only once: a failed service restarts every 30 seconds. */
async function reportFault(workspace: Workspace, message: string): Promise<void> {
  if (wasLoggedLast(workspace.paths, message)) return;
  createLog(workspace, () => undefined)(message);
  if (workspace.config.notify) await notifyOfFault(workspace.host, process.platform);
}
