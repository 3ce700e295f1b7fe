// How to start each real agent against the scripted model.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { realCliDirs } from '../support/real-cli.js';
import { writeFile } from '../support/scratch.js';

const ORIGIN = 'http://127.0.0.1:8787';
const MODEL_URL = `${ORIGIN}/v1`;

/** Each gives the command line for a new session, and for going on with the last one. */
export const CLIENTS = {
  claude: () => ({ start: ['claude', '-p'], resume: ['claude', '-c', '-p'] }),
  async codex({ run }) {
    // Trust is given only in the terminal UI. Versions from before it have hooks behind a feature instead.
    const trust = '--dangerously-bypass-hook-trust';
    const flags = (await run(['codex', 'exec', '--help'])).stdout.includes(trust)
      ? [trust]
      : ['--enable', 'codex_hooks'];
    const start = ['codex', 'exec', '--skip-git-repo-check', ...flags];
    return { start, resume: [...start, 'resume', '--last'] };
  },
  pi({ home }) {
    const mock = { baseUrl: MODEL_URL, api: 'openai-completions', apiKey: 'made-up', models: [{ id: 'm' }] };
    writeFile(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { mock } }));
    const start = ['pi', '--offline', '--model', 'mock/m'];
    return { start: [...start, '-p'], resume: [...start, '-c', '-p'] };
  },
  gemini({ home }) {
    writeFile(join(home, '.gemini/settings.json'), '{"security": {"auth": {"selectedType": "gemini-api-key"}}}');
    const env = [
      'env',
      'GEMINI_API_KEY=made-up',
      `GOOGLE_GEMINI_BASE_URL=${ORIGIN}`,
      'GEMINI_CLI_TRUST_WORKSPACE=true',
    ];
    const start = [...env, 'gemini', '--model', 'gemini-2.5-pro', '--yolo'];
    return { start: [...start, '-p'], resume: [...start, '--resume', 'latest', '-p'] };
  },
  opencode({ home, root }) {
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: MODEL_URL, apiKey: 'made-up' },
      models: { m: {} },
    };
    const folder = join(home, '.config/opencode');
    writeFile(join(folder, 'opencode.json'), JSON.stringify({ provider: { mock }, model: 'mock/m' }));
    // OpenCode installs its plugin package before it loads any plugin. With no network, that must fail at once.
    const env = ['env', 'OPENCODE_DISABLE_MODELS_FETCH=1', 'npm_config_offline=true', 'npm_config_fetch_retries=0'];
    // `opencode run` exits as soon as the session is idle, so the guard needs a server that stays.
    const served = writeFile(
      join(root, 'served.sh'),
      `opencode serve --port 4096 >serve.log 2>&1 &
       until grep -qs listening serve.log; do sleep 0.2; done
       opencode run --attach http://127.0.0.1:4096 --title Shop "$@"; sleep 5; rm serve.log`,
    );
    return { start: [...env, 'sh', served], resume: [...env, 'opencode', 'run', '-c'] };
  },
  opencode2(sandbox) {
    CLIENTS.opencode(sandbox);
    const run = ['env', 'OPENCODE_DISABLE_MODELS_FETCH=1', 'opencode2', 'run', '--standalone'];
    return { start: [...run, '--title', 'Shop'], resume: [...run, '-c'] };
  },
};

export const agentOf = (program) => ({ claude: 'claude_code', opencode2: 'opencode' })[program] ?? program;

/** Each program that is installed, with its folder. */
export const pairs = realCliDirs.flatMap((dir) =>
  Object.keys(CLIENTS).flatMap((program) => (existsSync(join(dir, program)) ? [[program, dir]] : [])),
);
