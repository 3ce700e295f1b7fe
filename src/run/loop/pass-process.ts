// Each pass of the loop is a process of its own. Its memory goes back to the system when it ends, and a crash in it
// does not end the loop.

import { shippedPath } from '../../config/package-root.js';
import type { Env } from '../../core/host.js';
import { lastingNode } from '../../core/system/node.js';
import { startProcess } from '../../core/system/run.js';
import type { PassSummary } from '../pass/pass.js';

/** How long a child has to end cleanly once it is told to stop. */
const GRACE_MS = 3000;
const STDERR_CHARS = 1000;
/** Found as the loop starts: by the time of a later pass, an upgrade may have deleted this Node. */
const NODE = lastingNode(process.execPath);

export type PassKind = 'read' | 'mine';

type PassEnd = { summary: PassSummary | null } | { error: string };

/** From the pass to the loop. */
export type PassMessage = PassEnd | { notice: string };

interface PassProcessOptions {
  env: Env;
  signal: AbortSignal;
  onNotice(notice: string): void;
}

/** Never rejects. */
export async function runPassProcess(kind: PassKind, { env, signal, onNotice }: PassProcessOptions): Promise<PassEnd> {
  const { child, ended } = startNode(env, [shippedPath('dist', 'loop-pass.js'), kind], signal, 'pipe');
  let end: PassEnd | undefined;
  let stderr = '';
  child.stderr?.on('data', (chunk) => {
    stderr = (stderr + chunk).slice(0, STDERR_CHARS);
  });
  child.on('message', (message: PassMessage) => {
    if ('notice' in message) onNotice(message.notice);
    else end = message;
  });
  const status = await ended;
  const why = typeof status === 'number' ? `status ${status}` : status;
  return end ?? { error: `its process ended unexpectedly (${why}). ${stderr}`.trim() };
}

/** `ended` gives the exit status, or else the signal or the error. */
export function startNode(
  env: Env,
  args: string[],
  signal: AbortSignal,
  stderr: 'pipe' | 'inherit',
): { child: NodeJS.EventEmitter & { stderr: NodeJS.ReadableStream | null }; ended: Promise<number | string> } {
  const child = startProcess(env, NODE, args, {
    stdio: ['ignore', 'ignore', stderr],
    ipc: true,
    buffer: false,
    cleanup: false,
  });
  // A message and not a signal, which on Windows would be a kill.
  const stop = (): void => {
    if (child.connected) child.send('stop', () => undefined);
    setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
  };
  signal.addEventListener('abort', stop);
  const ended = new Promise<number | string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code, killedBy) => resolve(code ?? String(killedBy)));
  });
  return { child, ended: ended.finally(() => signal.removeEventListener('abort', stop)) };
}
