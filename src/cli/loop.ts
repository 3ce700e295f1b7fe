import { createLog, wasLoggedLast } from '../daemon/loop/log.js';
import { runLoop } from '../daemon/loop/loop.js';
import { notifyOfFault } from '../daemon/notify.js';
import { messageOf } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { consentPrompt } from './consent.js';
import { isInteractive, warn } from './output.js';
import { abortOnSignals } from './signals.js';
import { openWorkspace } from './workspace.js';

export async function loop(seconds: number | undefined): Promise<void> {
  const signal = abortOnSignals();
  const workspace = openWorkspace();
  if (workspace.host.env.SKILLMINE_CHILD) return;
  // Whatever collected the log may go away, and the loop has a file of its own.
  process.stderr.on('error', () => undefined);
  try {
    const ran = await runLoop({
      openWorkspace,
      seconds,
      signal,
      platform: process.platform,
      log: createLog(workspace, warn),
      confirm: consentPrompt(),
    });
    if (!ran) warn('Another loop is already running, so this one did not start.');
  } catch (error) {
    if (!isInteractive()) await leaveWord(workspace, `The loop cannot run. ${messageOf(error)}`);
    throw error;
  }
}

/** Nobody reads a service's stderr. It is restarted every half minute, so each fault is told once. */
async function leaveWord(workspace: Workspace, message: string): Promise<void> {
  if (wasLoggedLast(workspace.paths, message)) return;
  createLog(workspace, () => undefined)(message);
  if (workspace.config.notify) await notifyOfFault(workspace.host, process.platform);
}
