import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { SkillmineError } from '../../model/errors.js';
import type { Host } from '../../model/host.js';
import { MINUTE_MS } from '../../model/time.js';
import { findRepository } from '../../project/identify.js';

const TIMEOUT_MS = MINUTE_MS;
const STAND_IN = ['-c', 'user.name=skillmine', '-c', 'user.email=skillmine@localhost'];

/** Commits these paths and nothing else that may be staged. Null if they have not changed. */
export async function commitPaths(
  host: Host,
  folder: string,
  paths: string[],
  message: string,
): Promise<string | null> {
  // Set when skillmine runs in a git hook, and they would point at another repository.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...env } = host.env;
  const options = { cwd: folder, env, extendEnv: false, stdin: 'ignore', reject: false, timeout: TIMEOUT_MS } as const;
  const git = async (...args: string[]): Promise<string> => {
    const result = await execa('git', ['--literal-pathspecs', ...args], options);
    if (!result.failed) return result.stdout;
    const reason = result.stderr || result.stdout || result.shortMessage;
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
  const isNamed = !(await execa('git', ['config', 'user.email'], options)).failed;
  await git(...(isNamed ? [] : STAND_IN), 'commit', '--quiet', '--message', message, '--', ...staged);
  return git('rev-parse', 'HEAD');
}
