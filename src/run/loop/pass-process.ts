// Each pass of the loop is a process of its own. Its memory goes back to the system when it ends, a crash in it
// does not end the loop, and after an upgrade it runs the new code whole.

import { shippedPath } from '../../config/package-root.js';
import type { Env } from '../../core/host.js';
import { lastingNode } from '../../core/system/node.js';
import { startProcess } from '../../core/system/run.js';
import type { PassSummary } from '../pass/pass.js';

/** How long a pass has to end cleanly once the loop is told to stop. */
const GRACE_MS = 3000;
const STDERR_CHARS = 1000;
/** Found as the loop starts: by the time of a later pass, an upgrade may have deleted this Node. */
const NODE = lastingNode(process.execPath);

export type PassKind = 'read' | 'mine';

export type PassEnd = { summary: PassSummary | null } | { error: string };

/** From the pass to the loop. */
export type PassMessage = PassEnd | { notice: string };

interface PassProcessOptions {
  env: Env;
  signal: AbortSignal;
  onNotice(notice: string): void;
}

/** Never rejects. */
export function runPassProcess(kind: PassKind, { env, signal, onNotice }: PassProcessOptions): Promise<PassEnd> {
  return new Promise((resolve) => {
    const child = startProcess(env, NODE, [shippedPath('dist', 'loop-pass.js'), kind], {
      stdio: ['ignore', 'ignore', 'pipe'],
      ipc: true,
      buffer: false,
      // The loop tells the pass to stop, and gives it time to.
      cleanup: false,
    });
    let end: PassEnd | undefined;
    let stderr = '';
    // A message and not a signal, which on Windows would be a kill.
    const stop = (): void => {
      if (child.connected) child.send('stop', () => undefined);
      setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
    };
    signal.addEventListener('abort', stop);
    child.stderr?.on('data', (chunk) => {
      stderr = (stderr + chunk).slice(0, STDERR_CHARS);
    });
    child.on('message', (message: PassMessage) => {
      if ('notice' in message) onNotice(message.notice);
      else end = message;
    });
    const finish = (why: string): void => {
      signal.removeEventListener('abort', stop);
      resolve(end ?? { error: `its process ended unexpectedly (${why}). ${stderr}`.trim() });
    };
    child.on('error', (error) => finish(error.message));
    child.on('close', (code, killedBy) => finish(killedBy ?? `status ${code}`));
  });
}
