import { join } from 'node:path';
import { SkillmineError } from '../../core/errors.js';
import type { BackendOptions, Client, ModelRequest, ModelResult } from './backend.js';
import { type CodexFlags, hasTurnEnded, probeCodex } from './codex-flags.js';
import { describeInterruption, explainNotice, NOTHING_SPENT, type Sender } from './failure.js';
import { parseRecords, readTokens, textAt } from './json.js';
import { listModels, priceTokens, UNKNOWN_RATES } from './models.js';
import {
  createChildEnv,
  describePayer,
  explainRun,
  hasPlainAnswer,
  PROBE_TIMEOUT_MS,
  requireProgram,
} from './process/program.js';
import { type ChildResult, runChild } from './process/run-child.js';

const CODEX: Sender = { from: 'The codex CLI', loginRemedy: 'Run `codex login` in a terminal.' };
const ARGS = ['exec', '--json', '--ephemeral', '--skip-git-repo-check', '-s', 'read-only'];
const REFUSED_SETUP = /^error:? (unexpected argument|loading config|unknown (feature|config))|^in `[\w.]+`$/im;

export function createCodexBackend({ config, env }: BackendOptions): Client {
  const childEnv = createChildEnv(env);
  const locate = (): string => requireProgram('codex', env, 'Install Codex, or choose another mining_backend.');
  let probe: Promise<CodexFlags> | undefined;

  /** A probe that failed or was cut short is not kept. */
  async function findFlags(signal?: AbortSignal): Promise<CodexFlags | undefined> {
    const timeoutMs = Math.min(PROBE_TIMEOUT_MS, config.mine_timeout_sec * 1000);
    probe ??= probeCodex({ program: locate(), env: childEnv, timeoutMs, signal }).then((flags) => {
      signal?.throwIfAborted();
      return flags;
    });
    try {
      return await probe;
    } catch (error) {
      probe = undefined;
      if (signal?.aborted) return undefined;
      throw error;
    }
  }

  function start(request: ModelRequest, flags: CodexFlags): Promise<ChildResult> {
    return runChild({
      program: locate(),
      args: (folder) => listArgs(flags, request.model, folder),
      env: childEnv,
      files: {
        ...(flags.catalog && { 'models.json': flags.catalog }),
        'instructions.txt': request.instructions,
        'schema.json': JSON.stringify(request.schema),
      },
      input: defuseMentions(request.input),
      timeoutMs: config.mine_timeout_sec * 1000,
      signal: request.signal,
      isAnswered: hasTurnEnded,
    });
  }

  async function complete(request: ModelRequest): Promise<ModelResult> {
    const flags = await findFlags(request.signal);
    if (!flags) return { ok: false, failure: describeInterruption(CODEX.from, 'aborted', 0), ...NOTHING_SPENT };
    let run = await start(request, flags);
    // The catalog's format is not stable. A version that cannot read it stops before it sends anything.
    if (flags.catalog && run.exitCode && !run.stdout.trim() && run.stderr.includes('model_catalog_json')) {
      run = await start(request, { args: flags.args });
    }
    return readRun(run, config.mine_timeout_sec);
  }

  return {
    name: 'codex_cli',
    destination: 'OpenAI, through the codex CLI',
    payer: describePayer('codex', env, ['CODEX_API_KEY']),
    models: listModels(config),
    price: (tokens) => priceTokens(tokens, UNKNOWN_RATES),
    // `codex login status` is no test: it says "Not logged in" of a provider with a key of its own.
    check: findFlags,
    complete,
  };
}

function listArgs(flags: CodexFlags, model: string | null, folder: string): string[] {
  // Codex refuses a relative path in a setting. A JSON string is a TOML string too.
  const setFile = (key: string, name: string): string[] => ['-c', `${key}=${JSON.stringify(join(folder, name))}`];
  return [
    ...ARGS,
    ...flags.args,
    ...setFile('model_instructions_file', 'instructions.txt'),
    ...(flags.catalog ? setFile('model_catalog_json', 'models.json') : []),
    ...(model ? ['-m', model] : []),
    ...['--output-schema', join(folder, 'schema.json'), '-'],
  ];
}

/** `$name` makes Codex add that skill's file to the prompt. An invisible word joiner after the sign stops it. */
function defuseMentions(text: string): string {
  return text.replace(/\$(?=[\w:-])/g, '$\u2060');
}

function readRun(run: ChildResult, timeoutSeconds: number): ModelResult {
  const events = parseRecords(run.stdout).filter((record) => textAt(record, 'type'));
  const findLast = (type: string): unknown => events.findLast((event) => textAt(event, 'type') === type);
  const tokens = readTokens(findLast('turn.completed'));
  const usage = tokens && { tokens };
  const answer = events.findLast((event) => textAt(event, 'item.type') === 'agent_message');
  const text = textAt(answer, 'item.text')?.replaceAll('\u2060', '');
  const failed = findLast('turn.failed');
  const isDone = findLast('turn.completed') !== undefined || run.exitCode === 0;
  if (!failed && isDone && text?.trim()) return { ok: true, text, ...usage };
  if (events.length === 0 && hasPlainAnswer(run)) return { ok: true, text: run.stdout };
  if (events.length === 0 && REFUSED_SETUP.test(run.stderr)) {
    throw new SkillmineError(`The codex CLI refused its settings. Update it, and check its config.toml. ${run.stderr}`);
  }

  // "Reconnecting..." events are all that a version with endless retries says of a dead network.
  const error =
    textAt(failed, 'error.message') ?? (run.end === 'aborted' ? undefined : textAt(findLast('error'), 'message'));
  const failure = explainNotice({ ...CODEX, text: error ?? 'the reply was empty' });
  const isExplained = failed || isDone || (error && (run.end === 'exit' || failure.kind !== 'other'));
  const rest = events.length > 0 ? { ...run, stdout: '' } : run;
  return { ok: false, failure: isExplained ? failure : explainRun(CODEX, rest, timeoutSeconds), ...usage };
}
