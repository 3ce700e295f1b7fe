import { resolve } from 'node:path';
import which from 'which';
import type { Env } from '../host.js';

/** The absolute path of a program on the PATH of `env`, or null. */
export function findProgram(env: Env, name: string): string | null {
  const path = env.PATH ?? env.Path ?? '';
  // Given an empty path, `which` would search that of this process.
  const found = path || /[\\/]/.test(name) ? which.sync(name, { path, nothrow: true }) : null;
  return found && resolve(found);
}
