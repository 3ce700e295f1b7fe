// The one way to start a process. It sees the environment that it is given and no other, and no shell unless asked.

import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { execa, Options } from 'execa';
import which from 'which';
import { codeOf, ifReadable } from '../errors.js';
import type { Env } from '../host.js';
import { MINUTE_MS } from '../time.js';

/** Homebrew and snap delete a version's folder when they upgrade it, unasked, and keep a link to the current one. */
const VERSIONED: [RegExp, string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/^\/snap\/([^/]+)\/\w+\//, '/snap/$1/current/'],
];

export interface ToolResult {
  ok: boolean;
  stdout: string;
  /** What the tool said, or why it did not run. */
  reason: string;
}

interface ToolOptions {
  cwd?: string;
  timeout?: number;
  maxBuffer?: number;
}

/** A failure is in the result, and is never thrown. */
export function startProcess<Given extends Options>(
  env: Env,
  program: string,
  args: string[],
  options: Given,
): ReturnType<typeof execa<Given>> {
  // Loaded here, since it takes longer to load than most commands take to run.
  const library: { execa: typeof execa } = createRequire(import.meta.url)('execa');
  return library.execa(program, args, { env, extendEnv: false, reject: false, ...options } as Given);
}

/** Runs a short-lived tool from the PATH of `env`, and waits for its output. */
export async function runTool(env: Env, name: string, args: string[], options: ToolOptions = {}): Promise<ToolResult> {
  const program = findProgram(env, name);
  if (!program) return { ok: false, stdout: '', reason: `${name} is not on PATH` };
  const running = startProcess(env, program, args, {
    stdin: 'ignore',
    timeout: MINUTE_MS,
    killSignal: 'SIGKILL',
    ...options,
  });
  // A child of its own may keep the pipes open after it is killed.
  running.once('exit', (_, killedBy) => killedBy && [running.stdout, running.stderr].map((pipe) => pipe.destroy()));
  const { failed, stdout = '', stderr = '', shortMessage = '' } = await running;
  return { ok: !failed, stdout, reason: stderr.trim() || stdout.trim() || shortMessage };
}

/** Ends a process that was started `detached`, with all that it has started. */
export function killGroup(pid: number): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch (error) {
    // It has ended already. macOS says EPERM of a group that holds only zombies.
    if (!['ESRCH', 'EPERM'].includes(codeOf(error))) throw error;
  }
}

/** Git hooks set variables that would point git at another repository. */
export function gitEnv(env: Env): Env {
  const points =
    /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !points.test(name)));
}

/** The absolute path of a program on the PATH of `env`, or null. */
export function findProgram(env: Env, name: string): string | null {
  const path = env.PATH ?? env.Path ?? '';
  // Given an empty path, `which` would search that of this process.
  const found = path || /[\\/]/.test(name) ? which.sync(name, { path, nothrow: true }) : null;
  return found && resolve(found);
}

/** A path to the same Node that is still there after an upgrade, for files that outlive this process. */
export function lastingNode(execPath: string): string {
  const real = (path: string): string | undefined => ifReadable(() => realpathSync(path));
  const links = VERSIONED.map(([folder, link]) => execPath.replace(folder, link));
  return links.find((link) => link !== execPath && real(link) && real(link) === real(execPath)) ?? execPath;
}
