import { SkillmineError } from '../../core/errors.js';
import { parseJson, valueAt } from '../../core/json.js';
import type { BackendOptions, Client, ModelRequest, ModelResult } from './backend.js';
import { readClaudeResult } from './claude-result.js';
import { explainNotice, type Sender } from './failure.js';
import { listAt, textAt } from './json.js';
import { listModels } from './models.js';
import { createChildEnv, explainRun, hasPlainAnswer, requireProgram } from './process/program.js';
import { runChild } from './process/run-child.js';

const COMMAND: Sender = { from: 'mining_command', loginRemedy: 'Check the login or key that the command uses.' };

/** The user's own program: the whole prompt on stdin, the reply on stdout. */
export function createCommandBackend({ config, env }: BackendOptions): Client {
  const [name, ...args] = config.mining_command ?? [];
  const locate = (): string => {
    if (name) return requireProgram(name, env, 'mining_command is a list: the program, then each argument.');
    throw new SkillmineError('The command backend has no command. Set mining_command in config.json.');
  };

  async function complete(request: ModelRequest): Promise<ModelResult> {
    const run = await runChild({
      program: locate(),
      args,
      env: createChildEnv(env, { SKILLMINE_MODEL: request.model ?? undefined }),
      input: `${request.instructions}\n\n${request.input}`,
      timeoutMs: config.mine_timeout_sec * 1000,
      signal: request.signal,
      isAnswered: (stdout) => isWholeReply(stdout, request.schema) || readClaudeResult(stdout, COMMAND) !== undefined,
    });
    const envelope = readClaudeResult(run.stdout, COMMAND) ?? readErrorBody(run.stdout, request.schema);
    if (envelope) return envelope;
    if (hasPlainAnswer(run)) return { ok: true, text: run.stdout };
    return { ok: false, failure: explainRun(COMMAND, run, config.mine_timeout_sec) };
  }

  return {
    name: 'command',
    // Arguments may hold a key.
    destination: `your mining_command (${name ?? 'not set'})`,
    models: listModels(config),
    price: () => 0,
    check: locate,
    complete,
  };
}

/** Whether the output ends in JSON of the shape asked for, as opposed to half of it or a line of progress. */
function isWholeReply(stdout: string, schema: object): boolean {
  const fenced = /```(?:json)?\s([\s\S]*)```\s*$/.exec(stdout.slice(Math.max(0, stdout.indexOf('```'))))?.[1];
  const reply = parseJson(stdout) ?? parseJson(fenced ?? stdout.slice(stdout.indexOf('{')));
  if (typeof reply !== 'object' || reply === null) return false;
  return Array.isArray(reply) || listAt(schema, 'required').every((key) => String(key) in reply);
}

/** A wrapper around curl exits 0 and prints the API's error. */
function readErrorBody(stdout: string, schema: object): ModelResult | undefined {
  const body = parseJson(stdout);
  const isReply = listAt(schema, 'required').some((key) => valueAt(body, String(key)) !== undefined);
  if (isReply || !valueAt(body, 'error')) return undefined;
  const text = textAt(body, 'error.message') ?? textAt(body, 'error') ?? stdout;
  return { ok: false, failure: explainNotice({ ...COMMAND, text, codes: stdout }) };
}
