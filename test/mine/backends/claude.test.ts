import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createBackend } from '../../../src/mine/backends/create.js';
import { scratchBin } from '../../support/scratch.js';
import { ANSWER, CONFIG, fakeBackend, REQUEST } from './calls.js';

const usage = { input_tokens: 10, cache_read_input_tokens: 5, output_tokens: 2 };
const SUCCESS = { type: 'result', subtype: 'success', is_error: false, result: ANSWER, usage, total_cost_usd: 0.01 };
const printing = (...records) => `print(...${JSON.stringify(records)});`;
const ask = (source) => fakeBackend('claude_cli', source).backend.complete(REQUEST);

test('a call runs once, in a private folder that is then removed, outside the parent session', async () => {
  const env = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 's', CODEX_THREAD_ID: 't', CLAUDE_CONFIG_DIR: '/config' };
  const { backend, runs } = fakeBackend('claude_cli', printing(SUCCESS), { env });
  const result = await backend.complete({ ...REQUEST, model: 'haiku' });

  expect(result).toEqual({ ok: true, text: ANSWER, tokens: { input: 15, output: 2 }, usd: 0.01 });
  const [run, ...others] = runs();
  expect(others).toEqual([]);
  expect(run).toMatchObject({ input: REQUEST.input, mode: 0o700, files: { 'instructions.txt': REQUEST.instructions } });
  expect(run.args.join('|')).toMatch(
    /--tools\|\|--strict-mcp-config.*--no-session-persistence.*--safe-mode\|--model\|haiku/,
  );
  expect(run.env).toMatchObject({
    SKILLMINE_CHILD: '1',
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CONFIG_DIR: '/config',
  });
  expect(Object.keys(run.env).filter((name) => name in env)).toEqual(['CLAUDE_CONFIG_DIR']);
  expect(existsSync(run.cwd)).toBe(false);
});

test('a version without --safe-mode is found out once, and still has its hooks off', async () => {
  const refusal = `if (args.includes('--safe-mode')) { console.error("error: unknown option '--safe-mode'"); process.exit(1); }`;
  const { backend, runs } = fakeBackend('claude_cli', refusal + printing(SUCCESS));
  expect((await backend.complete(REQUEST)).ok).toBe(true);
  expect((await backend.complete(REQUEST)).ok).toBe(true);
  expect(runs().map((run) => run.args.includes('--safe-mode'))).toEqual([true, false, false]);
  expect(JSON.parse(runs()[2].files['settings.json']).disableAllHooks).toBe(true);
});

test('a version that lacks a safeguard is refused', async () => {
  const result = await ask(`console.error("error: unknown option '--tools'"); process.exit(1);`);
  expect(result.failure).toEqual({ kind: 'setup', message: expect.stringContaining('claude update') });
});

const part = (text) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] } });

test.each([
  ['an array of events', printing([{ type: 'system' }, SUCCESS])],
  ['an envelope after a warning', `console.log('Update available'); ${printing(SUCCESS)}`],
  ['an indented envelope', `console.log(JSON.stringify(${JSON.stringify(SUCCESS)}, null, 2))`],
  ['structured output', printing({ ...SUCCESS, result: '', structured_output: { candidates: [] } })],
  [
    'a reply continued after the output limit',
    printing([part('{"candid'), part('ates":[]}'), { ...SUCCESS, result: 'ates":[]}' }]),
  ],
  ['plain text', `process.stdout.write('${ANSWER}')`],
  ['a CLI that never exits', `${printing(SUCCESS)} setInterval(() => {}, 1000);`],
])('the answer is read from %s', async (_, source) => {
  expect(await ask(source)).toMatchObject({ ok: true, text: ANSWER });
});

test.each([
  ['setup', { api_error: 'no_credential' }],
  ['setup', { result: 'Not logged in · Please run /login' }],
  ['setup', { api_error_status: 401, api_error_type: 'authentication_error' }],
  ['setup', { api_error_status: 400, result: 'Credit balance is too low' }],
  ['limit', { api_error_status: 429, api_error_type: 'rate_limit_error' }],
  ['limit', { api_error_status: 429, api_error: 'usage_limit_reached' }],
  ['model', { api_error_status: 529, api_error_type: 'overloaded_error' }],
  ['model', { api_error_status: 500 }],
  ['model', { api_error_status: 404, api_error_type: 'not_found_error' }],
  ['unreachable', { api_error: 'connection_failed' }],
  ['too_long', { terminal_reason: 'prompt_too_long' }],
  ['other', { api_error_status: 400 }],
  ['other', { is_error: false, subtype: 'error_max_budget_usd', result: undefined }],
  ['other', { is_error: false, result: ' ' }],
  ['other', { is_error: false, stop_reason: 'max_tokens' }],
])('a %s failure is told from %j, even with exit status 0', async (kind, fields) => {
  const result = await ask(printing({ ...SUCCESS, is_error: true, result: 'API Error', ...fields }));
  expect(result).toMatchObject({ ok: false, failure: { kind }, usd: 0.01 });
});

test('a usage limit ends when its event says', async () => {
  const event = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1_900_000_000 } };
  const result = await ask(printing([event, { ...SUCCESS, is_error: true, api_error_status: 429 }]));
  expect(result.failure).toMatchObject({ kind: 'limit', resetsAt: 1_900_000_000_000 });
});

test('events with no result are no answer', async () => {
  expect((await ask(printing({ type: 'system', session_id: 's' }))).ok).toBe(false);
});

test('check reports a missing login, and passes a CLI that answers it with nonsense', async () => {
  const source = `args[0] === '--help' ? console.log('Commands:\\n  auth  Log in') : print({ loggedIn: false });`;
  expect(await fakeBackend('claude_cli', source).backend.check()).toContain('not logged in');
  expect(await fakeBackend('claude_cli', 'console.log(42)').backend.check()).toBeNull();
});

test('a CLI that is not on PATH is named with that PATH, and costs nothing', async () => {
  const PATH = scratchBin();
  const backend = createBackend('claude_cli', { config: CONFIG, env: { PATH } });
  expect(await backend.check()).toContain(`claude was not found on PATH (${PATH})`);
  expect(await backend.complete(REQUEST)).toMatchObject({ failure: { kind: 'setup' }, usd: 0 });
});

test('the models are sonnet then haiku unless set, and an unknown one is priced highest', () => {
  const create = (config) => createBackend('claude_cli', { config: { ...CONFIG, ...config }, env: {} });
  expect(create({}).models).toEqual(['sonnet', 'haiku']);
  expect(create({ model: 'haiku' }).models).toEqual(['haiku']);
  expect(create({ model: 'opus', model_fallbacks: [] }).models).toEqual(['opus']);
  const prices = ['haiku', 'claude-sonnet-5', 'new'].map((model) =>
    create({}).price({ input: 1e6, output: 1e6 }, model),
  );
  expect(prices).toEqual([6, 12, 90]);
});
