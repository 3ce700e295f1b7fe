// The processes that the loop starts. Each pass is one, so that its memory goes back to the system when it ends, and a
// crash in it does not end the loop.

import { setTimeout as sleep } from 'node:timers/promises';
import { shippedPath } from '../../config/paths.js';
import type { Env } from '../../core/host.js';
import { stampOfPath } from '../../core/system/files.js';
import { lastingNode, startProcess } from '../../core/system/run.js';
import type { PassSummary } from '../pass/pass.js';

/** How long a child has to end cleanly once it is told to stop. */
const GRACE_MS = 3000;
const STDERR_CHARS = 1000;
/** Found as the loop starts: by the time of a later pass, an upgrade may have deleted this Node. */
const NODE = lastingNode(process.execPath);
/** The status with which a restarted loop asks to be started again. */
export const UPGRADED = 75;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 30_000;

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
function startNode(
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

/** Changes when the package does. The build writes dist/cli.js after the bundles. */
export function stampOfPackage(): string {
  return ['dist/cli.js', 'config.json', 'state/migrations'].map((path) => stampOfPath(shippedPath(path))).join();
}

/**
 * Old code must not run over a package's new defaults and migrations. Node cannot replace a running process, so the
 * new loop is a child of the first. One that fails is tried again, since the upgrade may not be done yet.
 */
export async function restartLoop(env: Env, argv: string[], signal: AbortSignal): Promise<void> {
  for (let wait = FIRST_WAIT_MS; ; wait = Math.min(LONGEST_WAIT_MS, 2 * wait)) {
    await sleep(wait, undefined, { signal }).catch(() => undefined);
    if (signal.aborted) return;
    const status = await startNode({ ...env, SKILLMINE_RESTARTED: '1' }, argv, signal, 'inherit').ended;
    if (status === 0 || signal.aborted) return;
    if (status === UPGRADED) wait = FIRST_WAIT_MS / 2;
  }
}
