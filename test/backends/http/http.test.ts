import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createBackend } from '../../../src/backends/create.js';
import { findEndpoint } from '../../../src/backends/http/endpoint.js';
import { scratchDir, writeFile } from '../../support/scratch.js';
import { ANSWER, CONFIG, REQUEST } from '../calls.js';

const chat = (content, finish_reason = 'stop') => ({
  choices: [{ message: { content }, finish_reason }],
  usage: { prompt_tokens: 7, completion_tokens: 2 },
});
const error = (message, code) => ({ error: { message, code } });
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
  ['openai', 'http://h/api', 'http://h/api/v1/chat/completions'],
  ['openai', 'http://h/v1beta/openai/', 'http://h/v1beta/openai/chat/completions'],
  ['openai', 'http://h/x/chat/completions?version=1', 'http://h/x/chat/completions?version=1'],
  ['anthropic', 'http://h/v1', 'http://h/v1/messages'],
  ['anthropic', 'http://h/v1/team/anthropic/', 'http://h/v1/team/anthropic/v1/messages'],
])('for %s, %s means %s', (provider, base_url, url) => {
  expect(findEndpoint({ provider, base_url }).href).toBe(url);
});

test('a token file is read for each call, as editors save it, and never shows in a message', async () => {
  const { base_url, requests } = await serve(({ headers }) => [401, error(`Bad: ${headers.authorization}`)]);
  const HOME = scratchDir();
  const backend = create({ base_url, access_token_file: '~/my key' }, { HOME });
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
