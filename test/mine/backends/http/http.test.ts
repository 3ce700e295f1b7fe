import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createBackend } from '../../../../src/mine/backends/create.js';
import { findEndpoints } from '../../../../src/mine/backends/http/endpoint.js';
import { createMachine } from '../../../support/machine.js';
import { scratchDir, writeFile } from '../../../support/scratch.js';
import { ANSWER, CONFIG, REQUEST } from '../calls.js';

const chat = (content, finish_reason = 'stop') => ({
  choices: [{ message: { content }, finish_reason }],
  usage: { prompt_tokens: 7, completion_tokens: 2 },
});
const error = (message, code) => ({ error: { message, code } });
const message = (stop_reason = 'end_turn') => ({ content: [{ type: 'text', text: ANSWER }], stop_reason });
const FLAGGED = {
  error: {
    code: 403,
    message: 'm requires moderation on its provider. Your input was flagged for "violence"',
    metadata: { reasons: ['violence'], flagged_input: 'kill the process', provider_name: 'p', model_slug: 'm' },
  },
};
const create = (llm, env = {}, config = {}) =>
  createBackend('http', { config: { ...CONFIG, ...config, llm: { provider: 'openai', ...llm } }, env });

/** `answer` gives `[status, body, headers]`, or nothing to keep the client waiting. */
async function serve(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = { url: request.url, headers: request.headers, body: await json(request) };
    requests.push(seen);
    const [status, body, headers] = answer(seen) ?? [];
    if (status) response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { base_url: `http://127.0.0.1:${server.address().port}`, requests, server };
}

test('one call is one request, with the schema, a token limit and no key that was not named', async () => {
  const { base_url, requests } = await serve(() => [200, chat(ANSWER)]);
  const backend = create({ base_url }, { OPENAI_API_KEY: randomUUID() });
  expect(await backend.check()).toBeNull();
  expect(await backend.complete(REQUEST)).toEqual({ ok: true, text: ANSWER, tokens: { input: 7, output: 2 } });
  const body = { max_tokens: 4000, response_format: { json_schema: { strict: true, schema: REQUEST.schema } } };
  expect(requests).toMatchObject([{ url: '/v1/chat/completions', body }]);
  expect(requests[0].headers.authorization).toBeUndefined();
});

test('Anthropic gets its own headers, and a schema without bounds', async () => {
  const content = [
    { type: 'thinking', thinking: 'Hm.' },
    { type: 'text', text: ANSWER },
  ];
  const { base_url, requests } = await serve(() => [200, { content, stop_reason: 'end_turn' }]);
  const KEY = randomUUID();
  const result = await create({ provider: 'anthropic', base_url, api_key_env: 'KEY' }, { KEY }).complete(REQUEST);
  expect(result).toEqual({ ok: true, text: ANSWER });
  expect(requests).toMatchObject([
    { url: '/v1/messages', headers: { 'x-api-key': KEY }, body: { system: REQUEST.instructions } },
  ]);
  expect(requests[0].body.output_config.format.schema.properties.candidates).toEqual({
    type: 'array',
    items: { type: 'string' },
  });
});

test.each([
  ['openai', 'http://h:1', 'http://h:1/v1/chat/completions'],
  ['openai', 'http://h/v1/', 'http://h/v1/chat/completions'],
  ['openai', 'http://h/api', 'http://h/api/chat/completions or http://h/api/v1/chat/completions'],
  ['openai', 'http://h/v1beta/openai/', 'http://h/v1beta/openai/chat/completions'],
  ['openai', 'http://h/x/chat/completions?version=1', 'http://h/x/chat/completions?version=1'],
  ['anthropic', 'http://h/v1', 'http://h/v1/messages'],
  ['anthropic', 'http://h/v1/team/anthropic/', 'http://h/v1/team/anthropic/v1/messages'],
])('for %s, %s means %s', (provider, base_url, url) => {
  expect(findEndpoints({ provider, base_url }).join(' or ')).toBe(url);
});

test('a token file is read for each call, as editors save it, and never shows in a message', async () => {
  const { base_url, requests } = await serve(({ headers }) => [401, error(`Bad: ${headers.authorization}`)]);
  const HOME = scratchDir();
  const backend = create({ base_url, access_token_file: join(HOME, 'my key') });
  expect(await backend.check()).toContain('llm.access_token_file');
  for (const key of [randomUUID(), randomUUID()]) {
    writeFile(join(HOME, 'my key'), `\ufeff${key}\r\n`);
    expect(JSON.stringify(await backend.complete(REQUEST))).not.toContain(key);
    expect(requests.at(-1).headers.authorization).toBe(`Bearer ${key}`);
  }
});

test('a key pasted in place of a variable name is not repeated', async () => {
  const key = randomUUID();
  const { base_url, requests } = await serve(() => [200, chat(ANSWER)]);
  const { failure } = await create({ base_url, api_key_env: key }).complete(REQUEST);
  expect(failure).toEqual({ kind: 'setup', message: expect.not.stringContaining(key) });
  expect(requests).toEqual([]);
});

test('fields that a server refuses are given up once and for all, and each call is served once', async () => {
  const statuses = [];
  const { base_url, requests } = await serve(({ body }) => {
    const field = ['max_tokens', 'response_format'].find((name) => name in body);
    statuses.push(field ? 400 : 200);
    return field ? [400, error(`Unsupported parameter: ${field}`)] : [200, chat(ANSWER)];
  });
  const backend = create({ base_url });
  const results = await Promise.all([backend.complete(REQUEST), backend.complete(REQUEST)]);
  expect(results.map((result) => result.ok)).toEqual([true, true]);
  expect(statuses.splice(0).filter((status) => status === 200)).toHaveLength(2);
  await backend.complete(REQUEST);
  expect(statuses).toEqual([200]);
  expect(requests.at(-1).body.max_completion_tokens).toBe(4000);
});

test('a server that refuses every form is not asked for ever, nor without a token limit', async () => {
  const { base_url, requests } = await serve(() => [400, error('Unsupported: response_format, max_tokens')]);
  expect((await create({ base_url }).complete(REQUEST)).ok).toBe(false);
  expect(requests.map(({ body }) => body.max_tokens ?? body.max_completion_tokens)).toEqual(Array(4).fill(4000));
});

test.each([
  ['setup', 307, '', { location: '/elsewhere' }],
  ['setup', 404, '404 page not found'],
  ['setup', 200, '<html>Sign in</html>'],
  ['setup', 429, error('You exceeded your current quota', 'insufficient_quota')],
  ['model', 404, error('model "x" not found, try pulling it first')],
  ['model', 503, error('Loading model')],
  ['limit', 200, error('Busy', 429)],
  ['too_long', 400, error('the request exceeds the available context size')],
  ['too_long', 400, error('Too many', 'context_length_exceeded')],
  ['too_long', 413, ''],
  ['other', 400, { error: { message: 'json_schema was not met', failed_generation: '{' } }],
  ['other', 200, chat('{"candid', 'length')],
  ['other', 200, chat(null)],
  ['other', 403, FLAGGED],
  ['other', 403, { error: { code: 403, message: 'Forbidden', metadata: FLAGGED.error.metadata } }],
  ['other', 403, error('Request blocked: prompt injection patterns detected', 403)],
  ['other', 400, error('The prompt triggered the content management policy', 'content_filter')],
  ['setup', 403, { error: { type: 'permission_error', message: 'Your API key does not have permission' } }],
])('a %s failure comes of status %i with %j, in one request', async (kind, ...reply) => {
  const { base_url, requests } = await serve(() => reply);
  expect((await create({ base_url }).complete(REQUEST)).failure.kind).toBe(kind);
  expect(requests).toHaveLength(1);
});

test('Retry-After is read as seconds and as a date', async () => {
  const values = ['120', 'Tue, 01 Jan 2030 00:00:00 GMT'];
  const { base_url } = await serve(() => [429, error('Wait'), { 'retry-after': values.shift() }]);
  const before = Date.now();
  const { failure } = await create({ base_url }).complete(REQUEST);
  expect(failure.resetsAt).toBeGreaterThanOrEqual(before + 120_000);
  expect(failure.resetsAt).toBeLessThanOrEqual(Date.now() + 120_000);
  expect((await create({ base_url }).complete(REQUEST)).failure.resetsAt).toBe(Date.UTC(2030, 0));
});

test('a silent server times out, an abort is told apart, and a stopped server costs nothing', async () => {
  const { base_url, server } = await serve(() => undefined);
  expect((await create({ base_url }, {}, { mine_timeout_sec: 0.2 }).complete(REQUEST)).failure.kind).toBe('timeout');
  const backend = create({ base_url });
  expect((await backend.complete({ ...REQUEST, signal: AbortSignal.timeout(100) })).failure.kind).toBe('aborted');
  server.close().closeAllConnections();
  expect(await backend.complete(REQUEST)).toMatchObject({ failure: { kind: 'unreachable' }, usd: 0 });
  expect(await backend.check()).toContain(base_url);
});

test('an address without a scheme is a fault of the set-up', async () => {
  expect(await create({ base_url: 'h:11434' }).check()).toContain('must start with http');
});

test('loopback is free, other hosts are not, and set prices win', () => {
  const price = (llm) => create(llm).price({ input: 1e6, output: 1e6 }, 'm');
  expect(price({ base_url: 'http://[::1]:1' })).toBe(0);
  expect(price({ base_url: 'http://localhost.invalid' })).toBe(35);
  expect(
    price({ base_url: 'http://localhost', usd_per_million_input_tokens: 1, usd_per_million_output_tokens: 2 }),
  ).toBe(3);
});

test.each([
  ['claude-haiku-5-5', 0.6],
  ['claude-haiku-4-5-20251001', 6],
  ['anthropic/claude-sonnet-5.5', 12],
  ['claude-sonnet-4-6', 18],
  ['claude-opus-5-5', 24],
  ['us.anthropic.claude-opus-4-6-v1', 30],
  ['claude-fable-5-1', 60],
  ['claude-opus-4-20250514', 90],
  ['claude-of-next-year', 90],
])('a million tokens each way on %s cost $%d', (model, usd) => {
  expect(create({ provider: 'anthropic' }).price({ input: 1e6, output: 1e6 }, model)).toBeCloseTo(usd);
});

test('Claude is asked for low effort, and a model that refuses that keeps its schema and spoils it for no other', async () => {
  const { base_url, requests } = await serve(({ body }) =>
    body.model === 'old' && body.output_config.effort
      ? [400, error('output_config.effort: This model does not support the effort parameter.')]
      : [200, message()],
  );
  const backend = create({ provider: 'anthropic', base_url });
  for (const model of ['old', 'old', 'new']) expect((await backend.complete({ ...REQUEST, model })).ok).toBe(true);
  expect(requests.map(({ body }) => Object.keys(body.output_config).join())).toEqual([
    'effort,format',
    'format',
    'format',
    'effort,format',
  ]);
  expect(requests[0].body.output_config.effort).toBe('low');
});

test('a gateway that knows no output_config is asked without it', async () => {
  const { base_url } = await serve(({ body }) =>
    'output_config' in body ? [400, error('output_config: Extra inputs are not permitted')] : [200, message()],
  );
  expect((await create({ provider: 'anthropic', base_url }).complete(REQUEST)).ok).toBe(true);
});

test('in Chat Completions, only models that think unasked are told to think little', async () => {
  const { base_url, requests } = await serve(() => [200, chat(ANSWER)]);
  for (const model of ['gpt-5.5', 'anthropic/claude-sonnet-5', 'gpt-4o', 'claude-sonnet-4-6', 'qwen3:14b'])
    await create({ base_url }).complete({ ...REQUEST, model });
  expect(requests.map(({ body }) => body.reasoning_effort)).toEqual(['low', 'low', undefined, undefined, undefined]);
});

test('a temperature that is refused is left out', async () => {
  const { base_url, requests } = await serve(({ body }) =>
    'temperature' in body ? [400, error('`temperature` is deprecated for this model.')] : [200, message()],
  );
  expect((await create({ provider: 'anthropic', base_url, context_tokens: 8192 }).complete(REQUEST)).ok).toBe(true);
  expect(requests.map(({ body }) => body.temperature)).toEqual([0.2, undefined]);
});

test('a reply whose schema could not be enforced is discarded, and paid for', async () => {
  const usage = { input_tokens: 5, output_tokens: 3 };
  const { base_url } = await serve(() => [200, { ...message('schema_enforcement_failed'), usage }]);
  const result = await create({ provider: 'anthropic', base_url }).complete(REQUEST);
  expect(result).toMatchObject({ ok: false, failure: { kind: 'other' }, tokens: { input: 5, output: 3 } });
});

test.each([
  ['/inference', '/inference/chat/completions', [404, 'Not found'], 2],
  ['/api', '/api/v1/chat/completions', [404, 'Not found'], 3],
  ['/models', '/models/v1/chat/completions', [404, 'Cannot POST /models/chat/completions'], 3],
  ['/api', '/api/v1/chat/completions', [200, '<html>Models</html>', { 'content-type': 'text/html' }], 3],
])('the base %s finds an API at %s, and remembers it', async (base, path, otherwise, count) => {
  const { base_url, requests } = await serve(({ url }) => (url === path ? [200, chat(ANSWER)] : otherwise));
  const backend = create({ base_url: base_url + base });
  expect([(await backend.complete(REQUEST)).ok, (await backend.complete(REQUEST)).ok]).toEqual([true, true]);
  expect(requests).toHaveLength(count);
});

function mineWith(base_url) {
  const llm = { provider: 'openai', base_url };
  const config = { mining_backend: 'http', ack_command_backend: true, model_judge: false, max_wait_minutes: 0 };
  return createMachine({ ...config, llm, max_calls_per_run: 30 });
}

test('the loop waits as long as an overloaded server asks', async () => {
  const headers = { 'retry-after-ms': '600000', 'retry-after': '1' };
  const { base_url } = await serve(() => [529, error('Overloaded'), headers]);
  const machine = mineWith(base_url);
  machine.correct('use pnpm');
  const calls = [];
  for (const minutes of [0, 9, 11]) {
    machine.host.now = () => Date.now() + minutes * 60_000;
    calls.push((await machine.pass({ unattended: true })).calls);
  }
  expect(calls).toEqual([1, 0, 1]);
});

test('a moment that a moderator flags is set aside, and the rest is mined', async () => {
  const { base_url } = await serve(({ body }) =>
    JSON.stringify(body).includes('kill the process') ? [403, FLAGGED] : [200, chat(ANSWER)],
  );
  const machine = mineWith(base_url);
  for (const words of ['use pnpm', 'kill the process', 'never amend']) machine.correct(words);
  for (let pass = 0; pass < 4; pass++) await machine.pass({ unattended: true });
  const { backlog, problems } = await machine.status();
  expect([backlog, problems]).toEqual([0, [expect.stringContaining('Set aside: 1 moment')]]);
});
