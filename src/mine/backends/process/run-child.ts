import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ResultPromise } from 'execa';
import { messageOf, SkillmineError } from '../../../core/errors.js';
import type { Env } from '../../../core/host.js';
import { killGroup, startProcess } from '../../../core/system/run.js';
import { WATCHDOG_SOURCE, type WatchdogReport } from './watchdog.js';

export const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;
const MAX_STDERR_BYTES = 64 * 1024;
/** How long a program may linger after its whole answer. */
const LINGER_MS = 2000;
/** How long to wait for output that is still in the pipes, which an escaped process may hold open for ever. */
const DRAIN_MS = 1000;
const WATCHDOG_PATIENCE_MS = 5000;

type Watchdog = ResultPromise<{ ipc: true; buffer: false }>;

export interface ChildJob {
  /** An absolute path. */
  program: string;
  /** A function is given the folder that holds `files`. */
  args: string[] | ((folder: string) => string[]);
  env: Env;
  input?: string;
  /** If given, the program runs in a new private folder that holds these files and nothing else. */
  files?: Record<string, string>;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Whether the output so far is a whole answer, so that the program need not be waited for. */
  isAnswered?(stdout: string): boolean;
}

export interface ChildResult {
  end: 'exit' | 'answered' | 'timeout' | 'aborted' | 'overflow';
  /** Null unless the program exited by itself. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program under a watchdog. Its process tree is dead when this settles. Rejects if it cannot start. */
export async function runChild(job: ChildJob): Promise<ChildResult> {
  if (job.signal?.aborted) return { end: 'aborted', exitCode: null, stdout: '', stderr: '' };
  let folder: string | undefined;
  try {
    folder = job.files && mkdtempSync(join(tmpdir(), 'skillmine-call-'));
    for (const [name, text] of Object.entries(job.files ?? {})) {
      writeFileSync(join(folder ?? '', name), text, { mode: 0o600 });
    }
    return await supervise(startWatchdog(job, folder), job);
  } catch (error) {
    throw new SkillmineError(
      `Could not start ${job.program}: ${messageOf(error)}. Check that it runs in a terminal, and that ${tmpdir()} is writable.`,
      { cause: error },
    );
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function startWatchdog(job: ChildJob, folder: string | undefined): Watchdog {
  const spawnPath = createRequire(import.meta.url).resolve('cross-spawn');
  const args = Array.isArray(job.args) ? job.args : job.args(folder ?? '');
  const env = folder ? { ...job.env, PWD: folder } : job.env;
  const options = { cwd: folder, ipc: true, buffer: false, detached: true } as const;
  const argv = ['-e', WATCHDOG_SOURCE, '--', spawnPath, folder ?? '', job.program, ...args];
  return startProcess(env, process.execPath, argv, options);
}

async function supervise(watchdog: Watchdog, job: ChildJob): Promise<ChildResult> {
  await new Promise((resolve, reject) => watchdog.once('spawn', resolve).on('error', reject));
  const exited = new Promise((resolve) => watchdog.once('exit', resolve));
  const drained = Promise.all(
    [watchdog.stdout, watchdog.stderr].map((stream) => new Promise((resolve) => stream.once('close', resolve))),
  );
  const output = { stdout: [] as Buffer[], stderr: Buffer.alloc(0) };
  const readStdout = (): string => new TextDecoder().decode(Buffer.concat(output.stdout));
  let report: WatchdogReport | undefined;
  let deadline: NodeJS.Timeout | undefined;
  let linger: NodeJS.Timeout | undefined;
  let abort = (): void => undefined;

  const end = await new Promise<ChildResult['end']>((resolve) => {
    let bytes = 0;
    const isAnswered = (): boolean => job.isAnswered?.(readStdout()) ?? false;
    deadline = setTimeout(() => resolve(isAnswered() ? 'answered' : 'timeout'), job.timeoutMs);
    linger = setInterval(() => isAnswered() && resolve('answered'), LINGER_MS);
    abort = () => resolve(isAnswered() ? 'answered' : 'aborted');
    job.signal?.addEventListener('abort', abort);
    if (job.signal?.aborted) abort();
    watchdog.stdout.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_OUTPUT_BYTES) return resolve('overflow');
      output.stdout.push(chunk);
      linger?.refresh();
    });
    watchdog.stderr.on('data', (chunk: Buffer) => {
      output.stderr = Buffer.concat([output.stderr, chunk]).subarray(-MAX_STDERR_BYTES);
    });
    watchdog.once('message', (message) => {
      report = message as WatchdogReport;
      resolve('exit');
    });
    exited.then(() => resolve('exit'));
    // EPIPE only says that the program did not read its input; its output and status tell the rest.
    watchdog.stdin.on('error', () => watchdog.stdin.destroy()).end(job.input ?? '');
  });

  clearTimeout(deadline);
  clearInterval(linger);
  linger = undefined;
  job.signal?.removeEventListener('abort', abort);
  if (watchdog.connected) watchdog.disconnect();
  await waitAtMost(exited, WATCHDOG_PATIENCE_MS);
  // In case the watchdog itself was killed, or hangs.
  if (watchdog.pid) killGroup(watchdog.pid);
  await waitAtMost(drained, DRAIN_MS);
  for (const stream of [watchdog.stdin, watchdog.stdout, watchdog.stderr]) stream.destroy();
  if (report && 'error' in report) throw new Error(report.error);
  return { end, exitCode: report?.exitCode ?? null, stdout: readStdout(), stderr: readTail(output.stderr) };
}

/** Drops a line that lost its start: half a secret would slip past redaction. */
function readTail(tail: Buffer): string {
  const text = tail.toString();
  return tail.length < MAX_STDERR_BYTES ? text : text.replace(/^.*/, '');
}

function waitAtMost(event: Promise<unknown>, ms: number): Promise<unknown> {
  return Promise.race([event, sleep(ms, undefined, { ref: false })]);
}
