// A journal as raw lines, so that a conversion keeps those that it cannot read.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceDurably } from '../files.js';
import type { Store } from '../store.js';

export function readLines({ paths }: Store, name: string): string[] {
  const path = join(paths.state, name);
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
}

/** Replaces the file in one step, and only if a line differs. */
export function rewriteLines(store: Store, name: string, change: (lines: string[]) => string[]): void {
  const before = readLines(store, name);
  const after = change(before).join('\n');
  if (after !== before.join('\n')) replaceDurably(join(store.paths.state, name), `${after}\n`);
}
