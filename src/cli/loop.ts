import { messageOf } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { createLog, wasLoggedLast } from '../run/loop/log.js';
import { runLoop } from '../run/loop/loop.js';
import { notifyOfFault } from '../run/notify.js';
import { askConsent } from './consent.js';
import { isInteractive, warn } from './output.js';
import { abortOnSignals } from './signals.js';
import { openWorkspace } from './workspace.js';

export async function loop(seconds: number | undefined): Promise<void> {
  const workspace = openWorkspace();
  if (workspace.host.env.SKILLMINE_CHILD) return;
  await askConsent(workspace);
  const signal = abortOnSignals();
  // Keep running if the reader of stderr goes away. The loop also logs to a file.
  process.stderr.on('error', () => undefined);
  try {
    const ran = await runLoop({
      openWorkspace,
      seconds,
      signal,
      platform: process.platform,
      log: createLog(workspace, warn),
    });
    if (!ran) warn('Another loop is already running, so this one did not start.');
  } catch (error) {
    if (!isInteractive()) await leaveWord(workspace, `The loop cannot run. ${messageOf(error)}`);
    throw error;
  }
}

/** Logs and notifies, since nobody reads a service's stderr. Only once: a failed service restarts every 30 seconds. */
async function leaveWord(workspace: Workspace, message: string): Promise<void> {
  if (wasLoggedLast(workspace.paths, message)) return;
  createLog(workspace, () => undefined)(message);
  if (workspace.config.notify) await notifyOfFault(workspace.host, process.platform);
}
