import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import which from 'which';
import { startUi } from '../support/browser.js';
import { createReviewer } from '../support/review.js';
import { writeProgram } from '../support/scratch.js';

/** fetch does not let a caller set Host. */
const statusOf = (url, headers) =>
  new Promise((resolve, reject) =>
    request(url, { headers }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(),
  );

test('it prints a loopback link with a new token each time, and exits with 0 on SIGTERM', async () => {
  const machine = createReviewer();
  const [first, second] = [await startUi(machine, ['--no-open']), await startUi(machine, ['--no-open'])];
  expect(first.output).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{48}\n$/);
  expect(second.token).not.toBe(first.token);
  expect((await fetch(first.url)).status).toBe(200);
  first.child.kill('SIGTERM');
  expect(await first.exit).toBe(0);
});

test('a port in use, a wrong port and a faulty config each get a clear message', async () => {
  const machine = createReviewer();
  const { port } = (await startUi(machine)).url;
  const taken = machine.run('ui', '--no-open', '--port', port);
  expect(taken).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(`${port} is already in use`) });
  expect(machine.run('ui', '--port', '70000').status).toBe(2);
  machine.configure({ max_pendin: 3 });
  expect(machine.run('ui', '--no-open')).toMatchObject({ status: 2, stderr: expect.stringContaining('max_pending') });
});

test('nothing is told or done without the token, to another host name, or for another site', async () => {
  const machine = createReviewer();
  const id = await machine.queue();
  const { url, token } = await startUi(machine);
  const reject = (headers) =>
    fetch(`${url.origin}/api/reject`, { method: 'POST', headers, body: JSON.stringify({ id }) });
  const authorization = `Bearer ${token}`;
  expect((await reject({})).status).toBe(401);
  expect((await reject({ authorization: 'Bearer wrong' })).status).toBe(401);
  for (const origin of ['http://evil.example', 'null', 'http://127.0.0.1:1'])
    expect((await reject({ authorization, origin })).status).toBe(403);
  for (const host of ['evil.example', `localhost.evil.example:${url.port}`, `127.0.0.1.evil.example`])
    expect(await statusOf(url, { host })).toBe(403);
  expect(await statusOf(url, { host: `localhost:${url.port}` })).toBe(200);
  const bare = await fetch(`${url.origin}/?token=wrong`);
  expect(bare.status).toBe(401);
  expect(await bare.text()).not.toContain(token);
  expect(machine.journal('decisions')).toEqual([]);
});

test('every answer forbids inline code, outside assets, framing, referrers and caching', async () => {
  const { url } = await startUi(createReviewer());
  for (const path of [url.search, '/page.js', '/nowhere']) {
    const headers = Object.fromEntries((await fetch(new URL(path, url))).headers);
    expect(headers).toMatchObject({ 'referrer-policy': 'no-referrer', 'cache-control': 'no-store' });
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    expect(headers['content-security-policy']).not.toMatch(/unsafe|http|\*/);
    expect(headers).not.toHaveProperty('set-cookie');
  }
});

test('a malformed or oversized call is refused, and the server goes on', async () => {
  const { call } = await startUi(createReviewer());
  expect(await call('constructor')).toMatchObject({ status: 404 });
  for (const body of [null, [], { id: 7 }, { days: 1e9 }, { project: '/etc' }])
    expect(await call('dashboard', body)).toMatchObject({ status: 400, error: 'usage' });
  expect(await call('reject', { comment: 'x'.repeat(1_100_000) })).toMatchObject({ status: 413 });
  await vi.waitFor(async () => expect((await call('overview')).result.pending).toBe(0));
});

test('the browser is started with a link that works once and is not the token', async () => {
  const machine = createReviewer();
  const note = machine.at('opened');
  // On Linux, the opener is a shell script that ends by trying $BROWSER.
  machine.env.BROWSER = writeProgram(
    join(machine.bin, 'open'),
    `require('fs').writeFileSync(${JSON.stringify(note)}, process.argv[2])`,
  );
  for (const name of ['grep', 'egrep', 'sed', 'cut']) symlinkSync(which.sync(name), join(machine.bin, name));
  const { token } = await startUi(machine, ['--port', '0']);
  const link = await vi.waitUntil(() => existsSync(note) && readFileSync(note, 'utf8'), 20_000);
  expect(link).not.toContain(token);
  expect(await (await fetch(link)).text()).toContain(token);
  expect((await fetch(link)).status).toBe(401);
});

test('with no browser to open, it serves', async () => {
  const ui = await startUi(createReviewer(), ['--port', '0']);
  expect((await fetch(ui.url)).status).toBe(200);
});

test('it holds the store only during a call, so a pass runs beside it and shows at once', async () => {
  const machine = createReviewer({ mining_backend: 'rules' });
  const { call } = await startUi(machine);
  const before = (await call('version')).result;
  await call('overview');
  // SQLite removes its log when the last connection closes.
  expect(existsSync(join(machine.paths.state, 'index.db-wal'))).toBe(false);
  machine.correct('From now on always use pnpm instead of npm.');
  expect(machine.run().status).toBe(0);
  expect((await call('version')).result).not.toBe(before);
  expect((await call('overview')).result.scratch).toBe(1);
});
