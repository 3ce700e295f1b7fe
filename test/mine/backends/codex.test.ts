import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir, writeFile } from '../../support/scratch.js';
import { eventually } from '../../support/wait.js';
import { ANSWER, fakeBackend, REQUEST } from './calls.js';

const say = (text) => ({ type: 'item.completed', item: { type: 'agent_message', text } });
const DONE = { type: 'turn.completed', usage: { input_tokens: 9, cached_input_tokens: 4, output_tokens: 3 } };
const printing = (...records) => `print(...${JSON.stringify(records)});`;
const ANSWERING = printing(say('Looking.'), say(ANSWER), DONE);
const ask = (source, config) => fakeBackend('codex_cli', source, { config }).backend.complete(REQUEST);

const version = (flags, call = ANSWERING) => `
  if (args.includes('--help')) console.log('--output-schema ${flags}');
  else if (args[0] === 'features') console.log('shell_tool  stable  true\\nhooks  under development  false');
  else if (args[0] === 'mcp') print([{ name: 'my.files' }]);
  else if (args[0] === 'debug') print({ models: [{ slug: 'm', tool_mode: 'code_mode_only' }] });
  else { ${call} }`;

test('the CLI is probed once, and loses its tools, servers and spare retries', async () => {
  const CODEX_HOME = scratchDir();
  writeFile(join(CODEX_HOME, 'config.toml'), '[model_providers.work]\r\nname = "w"\r\n');
  const { backend, runs } = fakeBackend('codex_cli', version('--ignore-rules'), { env: { CODEX_HOME } });
  const results = await Promise.all([backend.complete(REQUEST), backend.complete(REQUEST)]);

  expect(results).toEqual(Array(2).fill({ ok: true, text: ANSWER, tokens: { input: 9, output: 3 } }));
  expect(runs()).toHaveLength(6);
  const { args, files, env } = runs().at(-1);
  expect(args.filter((arg) => arg.startsWith('features.'))).toEqual([
    'features.shell_tool=false',
    'features.hooks=false',
  ]);
  const wanted = ['--ephemeral', '--ignore-rules', 'notify=[]', 'mcp_servers={"my.files"={enabled=false}}'];
  expect(args).toEqual(expect.arrayContaining([...wanted, 'model_providers.work.request_max_retries=0']));
  expect(JSON.parse(files['models.json']).models).toMatchObject([{ slug: 'm', tool_mode: null }]);
  expect(JSON.parse(files['schema.json'])).toEqual(REQUEST.schema);
  expect(env.SKILLMINE_CHILD).toBe('1');
});

test('an older version gets no newer flag, and does without a catalog that it cannot read', async () => {
  const picky = `if (files['models.json']) { console.error('Error: failed to parse model_catalog_json'); process.exit(1); }`;
  const { backend, runs } = fakeBackend('codex_cli', version('', picky + ANSWERING));
  expect((await backend.complete(REQUEST)).ok).toBe(true);
  expect(runs().at(-1).args.join(' ')).not.toMatch(/--ignore-rules|agents\.enabled/);
});

test('servers that the CLI will not list are read from its config, or else no prompt is sent', async () => {
  const create = (toml) => {
    const CODEX_HOME = scratchDir();
    writeFile(join(CODEX_HOME, 'config.toml'), toml);
    return fakeBackend('codex_cli', `if (args[0] === 'mcp') process.exit(1); ${version('')}`, { env: { CODEX_HOME } });
  };
  const tables = create('[mcp_servers.a]\n[mcp_servers.a.env]\n# [mcp_servers.old]\n[mcp_servers."b c"]');
  expect((await tables.backend.complete(REQUEST)).ok).toBe(true);
  expect(tables.runs().at(-1).args).toContain('mcp_servers={"a"={enabled=false},"b c"={enabled=false}}');

  const inline = create('mcp_servers = { a = { command = "a" } }');
  expect(await inline.backend.complete(REQUEST)).toMatchObject({ failure: { kind: 'setup' }, usd: 0 });
  expect(inline.runs().map((run) => run.input)).not.toContain(REQUEST.input);
});

test('a skill mention is defused on the way in and whole again on the way out', async () => {
  const echo = `print({ type: 'item.completed', item: { type: 'agent_message', text: run.input } })`;
  const { backend, runs } = fakeBackend('codex_cli', echo);
  const input = 'use $deploy and [$x](skill://x) for 5$';
  expect((await backend.complete({ ...REQUEST, input })).text).toBe(input);
  expect(runs().at(-1).input).not.toMatch(/\$\w/);
});

test('a CLI that answers and never exits, even when probed, keeps its answer', async () => {
  expect(await ask(`${ANSWERING} setInterval(() => {}, 1000);`)).toMatchObject({ ok: true, text: ANSWER });
});

test.each([
  ['setup', 'unexpected status 401 Unauthorized'],
  ['setup', 'Quota exceeded. Check your plan and billing details.'],
  ['limit', 'exceeded retry limit, last status: 429 Too Many Requests'],
  ['limit', 'You’ve hit your usage limit. Try again later.'],
  ['model', 'We’re currently experiencing high demand, which may cause temporary errors.'],
  ['model', 'unexpected status 529'],
  ['model', "The 'x' model is not supported when using Codex with a ChatGPT account."],
  ['unreachable', 'Connection failed: error sending request'],
  ['too_long', "Codex ran out of room in the model's context window."],
  ['other', 'Something new'],
])('a %s failure is told from "%s", whatever was said before it', async (kind, message) => {
  const result = await ask(printing(say(ANSWER), { type: 'turn.failed', error: { message } }));
  expect(result.failure).toEqual({ kind, message: expect.stringContaining(message) });
});

test('endless reconnecting is a network fault, not a slow model', async () => {
  const event = { type: 'error', message: 'Reconnecting... 2/5 (stream disconnected before completion)' };
  const source = version('', `${printing(event)} setInterval(() => {}, 1000);`);
  // On a busy machine the time may run out before the program has printed, so each try gets twice as long.
  let seconds = 0.5;
  const kindOfFailure = async () => {
    seconds *= 2;
    return (await ask(source, { mine_timeout_sec: seconds })).failure.kind;
  };
  await eventually(kindOfFailure).toBe('unreachable');
});
