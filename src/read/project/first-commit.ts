import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../core/host.js';
import { gitEnv, runTool } from '../../core/system/run.js';
import { SECOND_MS } from '../../core/time.js';
import type { Repository } from './repository.js';

const TIMEOUT_MS = 10 * SECOND_MS;

/** What a repository keeps through a move and a change of remote. Empty if git cannot tell. */
export async function findFirstCommit(env: Env, { root, gitFolder }: Repository): Promise<string> {
  // A shallow clone's history starts anywhere.
  if (existsSync(join(gitFolder, 'shallow'))) return '';
  // The folder was named by a transcript. With no protocol allowed, its config cannot make git fetch, and so run, anything.
  const safe = { ...gitEnv(env), GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' };
  const args = ['-C', root, 'rev-list', '--first-parent', '--max-parents=0', 'HEAD', '--'];
  const { stdout } = await runTool(safe, 'git', args, { timeout: TIMEOUT_MS });
  return /^[\da-f]{40,64}/.exec(stdout)?.[0] ?? '';
}
