import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/digest.js';
import type { Workspace } from '../core/workspace.js';

/** Changes whenever a journal does. It is asked for every two seconds, so it leaves the database alone. */
export function readVersion({ paths }: Workspace): string {
  const names = statSync(paths.state, { throwIfNoEntry: false }) ? readdirSync(paths.state) : [];
  const stamps = names
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => statSync(join(paths.state, name), { throwIfNoEntry: false }))
    .map((stats) => `${stats?.size} ${stats?.mtimeMs}`);
  return digest(...stamps);
}
