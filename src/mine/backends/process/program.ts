import { stripVTControlCharacters } from 'node:util';
import { SkillmineError } from '../../../core/errors.js';
import type { Env } from '../../../core/host.js';
import { findProgram } from '../../../core/system/run.js';
import type { Failure } from '../backend.js';
import { describeInterruption, explainNotice, type Sender } from '../failure.js';
import { type ChildResult, MAX_OUTPUT_BYTES } from './run-child.js';

/** For questions that a CLI answers without a model. */
export const PROBE_TIMEOUT_MS = 15_000;

/** What an agent sets for the commands it runs. A child that saw these would join that agent's session. */
const SESSION_VARIABLE =
  /^(AI_AGENT|CLAUDECODE|CLAUDE_(EFFORT|PID|PROJECT_DIR|ENV_FILE|PLUGIN_\w+)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|CHILD_SESSION|SESSION_\w+|MESSAGING_\w+)|CODEX_(CI|THREAD_ID|SESSION_ID|SANDBOX\w*|INTERNAL_\w+))$/;

/** The absolute path of a program on the PATH of `env`. */
export function requireProgram(name: string, env: Env, remedy: string): string {
  const found = findProgram(env, name);
  if (found) return found;
  const where = /[\\/]/.test(name) ? 'or is not executable' : `on PATH (${env.PATH ?? env.Path ?? ''})`;
  throw new SkillmineError(
    `${name} was not found ${where}. ${remedy} If it runs in your terminal, run \`skillmine service install\` there to give the service that PATH.`,
  );
}

/** With no terminal, a CLI takes a key from the first of these variables that is set, and only otherwise its login. */
export function describePayer(name: string, env: Env, keys: [string, ...string[]]): string {
  const key = keys.find((each) => env[each]);
  return key
    ? `${key} is set in this shell, so that API account pays, and not your subscription. A service gets no key, and uses the login of ${name}.`
    : `The account that ${name} is set up with pays: on a subscription, this uses up part of your limit. Wherever ${keys[0]} is set, that key pays instead.`;
}

export function createChildEnv(env: Env, additions: Env = {}): Env {
  const kept = Object.entries(env).filter(([name]) => !SESSION_VARIABLE.test(name));
  return { ...Object.fromEntries(kept), ...additions, SKILLMINE_CHILD: '1' };
}

/** Why a run that left no envelope failed. */
export function explainRun(program: Sender, run: ChildResult, timeoutSeconds: number): Failure {
  const { from } = program;
  if (run.end === 'timeout' || run.end === 'aborted') return describeInterruption(from, run.end, timeoutSeconds);
  if (run.end === 'overflow') {
    const message = `${from} printed more than ${MAX_OUTPUT_BYTES / 2 ** 20} MiB and was stopped. It must print only its reply.`;
    return { kind: 'other', message };
  }
  const ending = run.exitCode === null ? 'killed' : `exit ${run.exitCode}`;
  const output = stripVTControlCharacters(`${run.stdout.trim()}\n${run.stderr.trim()}`).trim();
  return explainNotice({ ...program, text: `${output || 'it printed nothing'} (${ending})` });
}

/** Whether a program ended well and printed something. */
export function hasPlainAnswer(run: ChildResult): boolean {
  return (run.end === 'answered' || (run.end === 'exit' && run.exitCode === 0)) && run.stdout.trim() !== '';
}
