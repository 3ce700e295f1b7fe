// Ending a loop from outside, where no signal can reach it.

import { rmSync, unwatchFile, watchFile, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Paths } from '../core/workspace.js';
import { isLocked, type LockName } from '../store/lock.js';

const POLL_MS = 200;
/** Longer than a pass is given to end cleanly. */
const PATIENCE_MS = 5000;
const LISTEN_MS = 500;

/** Calls `stop` when `stopLoop` asks for it. Returns the function that ends the listening. */
export function listenForStop(paths: Paths, stop: () => void): () => void {
  const path = requestPath(paths);
  watchFile(path, { interval: LISTEN_MS }, ({ size }) => size > 0 && stop());
  return () => unwatchFile(path);
}

/** False if a loop is still running afterwards. */
export async function stopLoop(paths: Paths): Promise<boolean> {
  if (!isLocked(paths, 'daemon')) return true;
  writeFileSync(requestPath(paths), '\n', { mode: 0o600 });
  try {
    return await becomesFree(paths, ['daemon']);
  } finally {
    rmSync(requestPath(paths), { force: true });
  }
}

/** Waits a few seconds for these locks to be given up. */
export async function becomesFree(paths: Paths, locks: LockName[]): Promise<boolean> {
  for (let waited = 0; locks.some((name) => isLocked(paths, name)); waited += POLL_MS) {
    if (waited >= PATIENCE_MS) return false;
    await sleep(POLL_MS);
  }
  return true;
}

function requestPath(paths: Paths): string {
  return join(paths.state, 'stop');
}
