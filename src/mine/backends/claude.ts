import { SkillmineError } from '../../core/errors.js';
import { parseJson, valueAt } from '../../core/json.js';
import type { BackendOptions, Client, ModelRequest, ModelResult } from './backend.js';
import { readClaudeResult } from './claude-result.js';
import type { Sender } from './failure.js';
import { parseRecords, textAt } from './json.js';
import { findClaudeRates, listModels, priceTokens } from './models.js';
import {
  createChildEnv,
  describePayer,
  explainRun,
  hasPlainAnswer,
  PROBE_TIMEOUT_MS,
  requireProgram,
} from './process/program.js';
import { type ChildResult, runChild } from './process/run-child.js';

const CLAUDE: Sender = { from: 'The claude CLI', loginRemedy: 'Run `claude` in a terminal and log in.' };
const UNKNOWN_OPTION = /^error: unknown option '([\w-]+)'/m;

// No --json-schema: it adds a tool, and makes up to five billed requests out of one call.
const ARGS = [
  ...['-p', '--tools', '', '--strict-mcp-config', '--disable-slash-commands', '--no-session-persistence'],
  // --verbose adds the event that says when a usage limit ends.
  ...['--output-format', 'json', '--verbose'],
  ...['--system-prompt-file', 'instructions.txt', '--settings', 'settings.json'],
];

const QUIET_ENV = {
  // Otherwise "@path" in a transcript attaches that file, whatever the flags.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  // The default is ten, over three minutes. One lets an expired login be refreshed.
  CLAUDE_CODE_MAX_RETRIES: '1',
  // No prompt is sent twice, so writing it to the cache would only cost more.
  DISABLE_PROMPT_CACHING: '1',
  // Thinking is paid for, and counts against the reply's limit. Newer models ignore the first, and heed the second.
  MAX_THINKING_TOKENS: '0',
  CLAUDE_CODE_EFFORT_LEVEL: 'low',
};

export function createClaudeBackend({ config, env }: BackendOptions): Client {
  const locate = (): string => requireProgram('claude', env, 'Install Claude Code, or choose another mining_backend.');
  let hasSafeMode = true;

  function start(request: ModelRequest, isSafeMode: boolean): Promise<ChildResult> {
    const variables = { ...QUIET_ENV, CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(request.maxOutputTokens) };
    return runChild({
      program: locate(),
      args: [...ARGS, ...(isSafeMode ? ['--safe-mode'] : []), ...(request.model ? ['--model', request.model] : [])],
      env: createChildEnv(env, variables),
      files: {
        'instructions.txt': request.instructions,
        // The user's settings stay loaded, as they may name a gateway or a key helper. Their `env` would win over ours.
        'settings.json': JSON.stringify({ disableAllHooks: true, env: variables }),
      },
      // Older versions take a leading slash for a command, whatever the flags.
      input: request.input.replace(/^(?=\s*\/)/, '\u2060'),
      timeoutMs: config.mine_timeout_sec * 1000,
      signal: request.signal,
      isAnswered: (stdout) => readClaudeResult(stdout, CLAUDE) !== undefined,
    });
  }

  async function complete(request: ModelRequest): Promise<ModelResult> {
    let run = await start(request, hasSafeMode);
    // An older version refuses the flag before it sends anything, so the first call doubles as the probe.
    if (findRefusedOption(run) === '--safe-mode') {
      hasSafeMode = false;
      run = await start(request, false);
    }
    const refused = findRefusedOption(run);
    if (refused) throw new SkillmineError(`The claude CLI is too old to know ${refused}. Run \`claude update\`.`);
    const result = readClaudeResult(run.stdout, CLAUDE);
    if (result) return result;
    const hasEvents = parseRecords(run.stdout).some((record) => textAt(record, 'session_id'));
    if (hasPlainAnswer(run) && !hasEvents) return { ok: true, text: run.stdout };
    const failure = explainRun(CLAUDE, hasEvents ? { ...run, stdout: '' } : run, config.mine_timeout_sec);
    return { ok: false, failure };
  }

  async function checkLogin(): Promise<void> {
    const probe = { program: locate(), env: createChildEnv(env), files: {}, timeoutMs: PROBE_TIMEOUT_MS };
    // A version without the `auth` command would take its name for a prompt.
    const help = await runChild({ ...probe, args: ['--help'] });
    if (!/^\s+auth\s/m.test(help.stdout)) return;
    const status = await runChild({ ...probe, args: ['auth', 'status'] });
    if (valueAt(parseJson(status.stdout), 'loggedIn') === false) {
      throw new SkillmineError(`The claude CLI is not logged in. ${CLAUDE.loginRemedy}`);
    }
  }

  return {
    name: 'claude_cli',
    destination: 'Anthropic, through the claude CLI',
    payer: describePayer('claude', env, ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN']),
    models: listModels(config, 'sonnet', ['haiku']),
    price: (tokens, model) => priceTokens(tokens, findClaudeRates(model)),
    check: checkLogin,
    complete,
  };
}

function findRefusedOption(run: ChildResult): string | undefined {
  return run.exitCode && !run.stdout.trim() ? UNKNOWN_OPTION.exec(run.stderr)?.[1] : undefined;
}
