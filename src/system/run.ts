import { execa } from 'execa';
import which from 'which';
import type { Env } from '../model/host.js';
import { MINUTE_MS } from '../model/time.js';

const TIMEOUT_MS = MINUTE_MS;

export interface ToolResult {
  ok: boolean;
  stdout: string;
  /** What the tool said, or why it did not run. */
  reason: string;
}

/** Runs one of the system's own tools from the PATH of `env`, without a shell. A failure is a value. */
export async function runTool(env: Env, name: string, args: string[], timeout = TIMEOUT_MS): Promise<ToolResult> {
  const path = env.PATH ?? env.Path;
  // Given no path, `which` would search that of this process.
  const program = path && (await which(name, { path, nothrow: true }));
  if (!program) return { ok: false, stdout: '', reason: `${name} is not on PATH` };
  const result = await execa(program, args, {
    env,
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    timeout,
    killSignal: 'SIGKILL',
  });
  const stdout = result.stdout ?? '';
  return { ok: !result.failed, stdout, reason: result.stderr?.trim() || stdout.trim() || (result.shortMessage ?? '') };
}
