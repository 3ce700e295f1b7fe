import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Paths } from '../core/workspace.js';

export function nudgePath(paths: Paths): string {
  return join(paths.state, 'nudge');
}

/** Asks a running loop to read soon. It reaches the loop where file events do not, and never causes a model call. */
export function nudgeReader(paths: Paths): void {
  if (existsSync(paths.state)) writeFileSync(nudgePath(paths), '\n', { mode: 0o600 });
}
