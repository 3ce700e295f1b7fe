// Runs git on a stranger's repository. Nothing is checked out, so no hook, filter or submodule can come into play.

import { existsSync, readdirSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { SkillmineError } from '../../../core/errors.js';
import type { Host } from '../../../core/host.js';
import { gitEnv, killGroup, startProcess } from '../../../core/system/run.js';
import { MINUTE_MS } from '../../../core/time.js';
import { excerpt } from '../../../text/cut.js';
import type { Address } from './address.js';
import { withoutCredentials } from './address.js';

const TIMEOUT_MS = MINUTE_MS;
const MAX_DOWNLOAD_BYTES = 256 << 20;
const MAX_OUTPUT_BYTES = 48 << 20;
const WATCH_EVERY_MS = 100;
const REASON_CHARS = 300;
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'credential.interactive=false',
  'gc.auto=0',
  'maintenance.auto=false',
  // What arrives stays in one pack, whose size can be watched.
  'fetch.unpackLimit=1',
];
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  // The transports that run no command of the URL's choosing.
  GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
};

export interface Limits {
  timeoutMs?: number | undefined;
  maxDownloadBytes?: number | undefined;
  signal?: AbortSignal | undefined;
}

type Git = (args: string[], input?: string) => Promise<Buffer>;

/** `folder` is the bare repository. The time limit covers all the calls together. */
export function createGit(host: Host, folder: string, { shown }: Address, limits: Limits): Git {
  const { timeoutMs = TIMEOUT_MS, maxDownloadBytes = MAX_DOWNLOAD_BYTES, signal } = limits;
  const deadline = performance.now() + timeoutMs;
  const env = { ...gitEnv(host.env), ...NO_PROMPTS, GIT_DIR: folder };
  const failure = (reason: string): Error => new SkillmineError(`Cannot fetch ${shown}: ${reason}.`);
  const reasonToStop = (): string | null => {
    if (signal?.aborted) return 'it was interrupted';
    if (performance.now() > deadline) return `git took more than ${timeoutMs / 1000} s`;
    return downloaded(folder) > maxDownloadBytes ? `it is over ${maxDownloadBytes >> 20} MiB` : null;
  };

  return async (args, input = '') => {
    const child = startProcess(env, 'git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: folder,

      input,
      encoding: 'buffer',
      stripFinalNewline: false,
      maxBuffer: MAX_OUTPUT_BYTES,

      // In a session of its own, ssh finds no terminal to ask on, and git's helpers can be ended with it.
      detached: process.platform !== 'win32',
    });
    let stopped: string | null = null;
    const watch = setInterval(() => {
      stopped ??= reasonToStop();
      if (stopped && child.pid) killGroup(child.pid);
    }, WATCH_EVERY_MS);
    const result = await child.finally(() => clearInterval(watch));
    stopped ??= reasonToStop();
    if (stopped) throw failure(stopped);
    if (!result.failed) return Buffer.from(result.stdout);
    if (result.code === 'ENOENT') throw failure('git is not installed, or not on the PATH');
    if (result.isMaxBuffer) throw failure('it holds too many files');
    const said = Buffer.from(result.stderr ?? []).toString() || `git failed (${result.code ?? result.exitCode})`;
    throw failure(excerpt(withoutCredentials(said), REASON_CHARS).replace(/\.$/, ''));
  };
}

function downloaded(folder: string): number {
  const packs = join(folder, 'objects', 'pack');
  const names = existsSync(packs) ? readdirSync(packs) : [];
  return names.reduce((sum, name) => sum + (statSync(join(packs, name), { throwIfNoEntry: false })?.size ?? 0), 0);
}
