import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmineError } from '../../../core/errors.js';
import type { Host } from '../../../core/host.js';
import { gitEnv, runTool, type ToolResult } from '../../../core/system/run.js';
import { findRepository } from '../../../read/project/repository.js';

const STAND_IN = ['-c', 'user.name=skillmine', '-c', 'user.email=skillmine@localhost'];

/** Commits these paths and nothing else that may be staged. Null if they have not changed. */
export async function commitPaths(
  host: Host,
  folder: string,
  paths: string[],
  message: string,
): Promise<string | null> {
  const run = (...args: string[]): Promise<ToolResult> =>
    runTool(gitEnv(host.env), 'git', ['--literal-pathspecs', ...args], { cwd: folder });
  const git = async (...args: string[]): Promise<string> => {
    const { ok, stdout, reason } = await run(...args);
    if (ok) return stdout;
    throw new SkillmineError(`The catalog is written, but git could not commit it: ${reason}`);
  };

  const top = findRepository(folder)?.root;
  if (!top || (top === host.home && folder !== top)) await git('init', '--quiet');
  const tracked = (await git('ls-files', '-z', '--', ...paths)).split('\0');
  const known = paths.filter((path) => tracked.includes(path) || existsSync(join(folder, path)));
  await git('add', '--all', '--', ...known);
  const staged = (await git('diff', '--cached', '--name-only', '--no-renames', '--relative', '-z', '--', ...known))
    .split('\0')
    .filter(Boolean);
  if (staged.length === 0) return null;
  // Without an address of the user's choosing, git would make one from this machine's names.
  const isNamed = (await run('config', 'user.email')).ok;
  await git(...(isNamed ? [] : STAND_IN), 'commit', '--quiet', '--message', message, '--', ...staged);
  return git('rev-parse', 'HEAD');
}
