import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createLog } from '../../src/run/loop/log.js';
import { runLoop } from '../../src/run/loop/loop.js';
import { CLI, createMachine } from '../support/machine.js';
import { claudeSession, draft, jsonl } from '../support/records.js';
import { writeFile, writeProgram } from '../support/scratch.js';
import { eventually, isAlive } from '../support/wait.js';

async function startLoop(machine, ...args) {
  const loop = machine.start('--loop', ...args);
  onTestFinished(() => void loop.child.kill('SIGKILL'));
  await eventually(() => loop.output + machine.prompts().join()).toMatch(/Pass:|excerpts/);
  return loop;
}

const hang = () => {
  require('node:fs').writeFileSync(`${process.env.HOME}/model.pid`, String(process.pid));
  return new Promise(() => setInterval(() => 0, 1000));
};

async function modelPid(machine) {
  const file = join(machine.home, 'model.pid');
  await eventually(() => existsSync(file) && readFileSync(file, 'utf8')).toBeTruthy();
  return Number(readFileSync(file, 'utf8'));
}

test('the loop mines at once, shows in --status, gives a notice, and is the only one', async () => {
  const machine = createMachine({ max_wait_minutes: 0, notify: true }).useModel([draft()]);
  writeProgram(
    join(machine.bin, 'notify-send'),
    "require('fs').writeFileSync(process.env.HOME + '/notice', process.argv.at(-1))",
  );
  machine.correct('use pnpm');
  const loop = await startLoop(machine);
  await eventually(() => machine.status()).toMatchObject({
    pending: 1,
    daemon: { running: true, pid: loop.child.pid, last_pass: expect.any(String), next_pass: expect.any(String) },
  });
  expect(readFileSync(join(machine.home, 'notice'), 'utf8')).toContain('1 new lesson');
  expect(machine.run('--loop')).toMatchObject({ status: 0, stderr: expect.stringContaining('already running') });
  loop.child.kill('SIGINT');
  expect(await loop.exit).toBe(0);
  expect((await machine.status()).daemon).toMatchObject({ running: false, next_pass: null });
  expect(readFileSync(join(machine.paths.logs, 'skillmine.log'), 'utf8')).toBe(loop.output);
});

test('a folder that appears later, and a file kept open, wake the reader but never the model', async () => {
  const machine = createMachine({ max_wait_minutes: 0 }).useModel([]);
  await startLoop(machine, '3600');
  const { user } = claudeSession();
  const file = openSync(machine.writeClaude('a', [user('the first request')]), 'a');
  await eventually(() => machine.said()).toHaveLength(1);
  writeSync(file, jsonl([user('the second request')]));
  await eventually(() => machine.said()).toHaveLength(2);
  closeSync(file);
  expect(machine.prompts()).toEqual([]);
});

test('a faulty config pauses the loop, and a mended one with a schedule is picked up', async () => {
  const machine = createMachine({ max_wait_minutes: 0 }).useModel([]);
  await startLoop(machine);
  writeFile(machine.paths.config, '{"exclude_project": []}');
  await eventually(() => machine.run('--status', '--json').json().problems.join()).toContain('paused');
  machine.correct('use pnpm');
  machine.configure({ schedule: '* * * * * *' });
  await eventually(() => machine.prompts()).toHaveLength(1);
  expect((await machine.status()).problems).toEqual([]);
});

test('after a sleep, the pass that is overdue runs', async () => {
  const machine = createMachine();
  let slept = 0;
  machine.host.now = () => Date.now() + slept;
  const stop = new AbortController();
  const lines = [];
  const loop = runLoop({
    openWorkspace: machine.workspace,
    platform: 'linux',
    signal: stop.signal,
    log: (line) => lines.push(line),
  });
  await eventually(async () => (await machine.status()).daemon.next_pass).toBeTruthy();
  slept = 8 * 3_600_000;
  await eventually(() => lines.filter((line) => line.startsWith('Pass:'))).toHaveLength(2);
  stop.abort();
  expect(await loop).toBe('stopped');
});

test.each([
  ['there are few descriptors', 'ulimit -n 256; exec node "$0" --loop 1'],
  ['no watch can be had', 'exec node -r "$HOME/no-watches.cjs" "$0" --loop 1'],
])('the loop goes on reading when %s', async (_, script) => {
  const machine = createMachine({ max_calls_per_run: 0 });
  for (let n = 0; n < 600; n += 1) mkdirSync(join(machine.home, '.claude/projects', `p${n}`), { recursive: true });
  writeFile(
    join(machine.home, 'no-watches.cjs'),
    "require('fs').watch = () => { throw Object.assign(new Error('limit reached'), { code: 'ENOSPC' }); };",
  );
  const child = spawn('sh', ['-c', script, CLI], { env: machine.env, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  await eventually(async () => (await machine.status()).daemon.last_pass).toBeTruthy();
  machine.correct('use pnpm');
  await eventually(() => machine.status()).toMatchObject({ backlog: 2, daemon: { running: true } });
});

test.each([
  ['SIGTERM', 0],
  ['SIGKILL', null],
])('after %s in mid-call, no model process is left, and the next pass takes over', async (signal, status) => {
  const machine = createMachine({ max_wait_minutes: 0 }).useModel(hang);
  machine.correct('use pnpm');
  const loop = await startLoop(machine);
  const pid = await modelPid(machine);
  expect(machine.run()).toMatchObject({ status: 0, stdout: expect.stringContaining('already running') });
  expect(machine.run('review', 'count').json()).toMatchObject({ pending: 0 });
  loop.child.kill(signal);
  expect(await loop.exit).toBe(status);
  await eventually(() => isAlive(pid)).toBe(false);
  expect(await machine.useModel([]).pass()).toMatchObject({ mined: 2 });
});

test('the log stays bounded, and holds no control characters', () => {
  const machine = createMachine();
  const log = createLog(machine, () => undefined);
  for (let n = 0; n < 3000; n += 1) log(`\u001b[2J\n${'x'.repeat(1900)}`);
  const files = readdirSync(machine.paths.logs).map((name) => join(machine.paths.logs, name));
  expect(files.reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(2.01 * 2 ** 20);
  expect(readFileSync(files[0], 'utf8')).not.toContain('\u001b');
});
