// A loop must not go on with old code over a package's new defaults and migrations. Node cannot replace a running
// process, so the first loop starts the new one as its child, and starts it again after each later upgrade.

import { setTimeout as sleep } from 'node:timers/promises';
import { shippedPath } from '../../config/package-root.js';
import type { Env } from '../../core/host.js';
import { stampOfPath } from '../../core/system/stamp.js';
import { startNode } from './pass-process.js';

/** The status with which a restarted loop asks to be started again. */
export const UPGRADED = 75;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 30_000;

/** Changes when the package does. The build writes dist/cli.js after the bundles. */
export function stampOfPackage(): string {
  return ['dist/cli.js', 'config.json', 'state/migrations'].map((path) => stampOfPath(shippedPath(path))).join();
}

/** Returns when the new loop has ended well. One that fails is tried again, since the upgrade may not be done yet. */
export async function restartLoop(env: Env, argv: string[], signal: AbortSignal): Promise<void> {
  for (let wait = FIRST_WAIT_MS; ; wait = Math.min(LONGEST_WAIT_MS, 2 * wait)) {
    await sleep(wait, undefined, { signal }).catch(() => undefined);
    if (signal.aborted) return;
    const status = await startNode({ ...env, SKILLMINE_RESTARTED: '1' }, argv, signal, 'inherit').ended;
    if (status === 0 || signal.aborted) return;
    if (status === UPGRADED) wait = FIRST_WAIT_MS / 2;
  }
}
