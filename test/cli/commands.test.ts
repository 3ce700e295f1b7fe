import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { draft } from '../support/records.js';
import { writeFile, writeProgram } from '../support/scratch.js';

test('with no transcripts, a pass says where it looked and points to the self-test', () => {
  const machine = createMachine();
  const { status, stdout } = machine.run();
  expect(status).toBe(0);
  for (const part of [join(machine.home, '.claude/projects'), join(machine.home, '.codex/sessions'), '--self-test'])
    expect(stdout).toContain(part);
});

test.each([
  ['--nope'],
  ['revew'],
  ['--loop', '0'],
  ['--status', '--full'],
  ['review', 'show'],
  ['service', 'print', 'cron'],
])('%s %s is wrong usage', (...args) => {
  expect(createMachine().run(...args)).toMatchObject({ status: 2, stdout: '' });
});

test('--dry-run prints what a pass then sends, and changes nothing', () => {
  const machine = createMachine().useModel([]);
  machine.correct('use pnpm');
  const { stdout } = machine.run('--dry-run');
  expect(readdirSync(machine.paths.home)).toEqual(['config.json']);
  machine.run();
  expect(stdout).toContain(machine.prompts()[0]);
  expect(stdout).toContain(`${machine.prompts()[0].length} characters`);

  machine.correct('one more thing');
  const before = machine.stored();
  expect(machine.run('--dry-run').stdout.match(/\] (?:use pnpm|one more thing)/g)).toEqual(['] one more thing']);
  expect([machine.stored() === before, machine.prompts().length, readdirSync(machine.env.TMPDIR)]).toEqual([
    true,
    1,
    [],
  ]);
});

test('--self-test uses the configured backend, and keeps nothing but its spend', () => {
  const machine = createMachine();
  machine.correct('private words');
  expect(machine.run('--self-test')).toMatchObject({ status: 0, stdout: expect.stringContaining('Always use pnpm') });
  expect(machine.useModel([draft()]).run('--self-test').stdout).toContain('Install packages with pnpm');
  expect(machine.prompts().join()).not.toContain('private words');
  expect(machine.useModel(() => process.exit(1)).run('--self-test').status).toBe(1);
  expect([machine.candidates(), machine.moments(), machine.journal('usage')[0].purpose]).toEqual([[], [], 'self-test']);
});

test('what the rules have seen stays available to a model, whose lesson replaces theirs', async () => {
  const machine = createMachine({ mining_backend: 'rules' });
  machine.correct('From now on, use pnpm for installs.');
  expect(machine.run().stdout).toContain('skillmine review');
  expect(await machine.status()).toMatchObject({ pending: 1, backlog: 0, seen_by_rules: 2 });
  expect(await machine.useModel([draft()]).pass()).toMatchObject({ mined: 2, pending: 1 });
  expect(machine.candidates()).toMatchObject([{ title: draft().title }]);
});

test('the review listings have the contract’s shapes, and control characters stay text', () => {
  const title = 'Install with pnpm \u001b[2J\u009b\u202e';
  const machine = createMachine().useModel([draft({ title })]);
  machine.correct('use pnpm');
  machine.run();
  const list = machine.run('review', 'list');
  expect(list.json()).toMatchObject([{ title, risk: expect.any(Array), composite: expect.any(Number) }]);
  expect([...'\u001b\u009b\u202e'].filter((char) => list.stdout.includes(char))).toEqual([]);
  expect(machine.run('review', 'show', list.json()[0].id).json()).toMatchObject({ name: 'use-pnpm-for-installs' });
  expect(machine.run('review', 'export-pending').json()).toEqual(machine.journal('pending'));
  expect(machine.run('review', 'count').json()).toEqual({ scratch: 1, pending: 1, installed: 0, decided: 0 });
  expect(machine.run('review', 'show', 'missing').status).toBe(1);
});

test('the library example runs', () => {
  const output = execFileSync(process.execPath, ['examples/library.mjs'], { encoding: 'utf8' });
  expect(output).toContain('Always use pnpm instead of npm for installs');
});

const faults = (machine, options = {}) =>
  machine
    .run('doctor', '--json', options)
    .json()
    .checks.filter(({ status }) => status === 'fault');

test('the doctor finds nothing wrong with a healthy set-up', () => {
  const machine = createMachine().useModel([]);
  machine.correct('use pnpm');
  machine.run();
  expect(machine.run('doctor')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('source claude_code: 1 transcript'),
  });
  expect(machine.prompts()).toHaveLength(1);
});

test.each([
  ['config', (machine) => writeFile(machine.paths.config, '{"scopes": 1}')],
  ['backend claude_cli', (machine) => machine.configure({ mining_backend: 'claude_cli' })],
  ['file modes', (machine) => chmodSync(join(machine.paths.state, 'index.db'), 0o644)],
  ['database', (machine) => writeFileSync(join(machine.paths.state, 'index.db'), 'junk '.repeat(2000))],
  ['source codex', (machine) => machine.writeCodex('a', [{ kind: 'a-future-format' }])],
])('the doctor names a fault of %s, with a remedy', (name, cause) => {
  const machine = createMachine({ mining_backend: 'rules' });
  machine.run();
  cause(machine);
  expect(faults(machine)).toContainEqual(expect.objectContaining({ name, remedy: expect.stringMatching(/\w/) }));
  expect(machine.run('doctor').status).toBe(1);
});

test('a SQLite module built for another Node is named, with the command that mends it', () => {
  const machine = createMachine();
  const preload = writeFile(
    join(machine.home, 'abi.cjs'),
    "process.dlopen = () => { throw Object.assign(new Error('NODE_MODULE_VERSION'), { code: 'ERR_DLOPEN_FAILED' }); };",
  );
  const env = { ...machine.env, NODE_OPTIONS: `-r "${preload}"` };
  expect(faults(machine, { env })).toMatchObject([
    { name: 'sqlite', detail: expect.stringContaining('npm rebuild better-sqlite3') },
  ]);
  expect(machine.run({ env })).toMatchObject({ status: 1, stderr: expect.stringContaining('npm rebuild') });
});

test.runIf(process.platform === 'linux')('the doctor checks the backend from the service’s PATH', () => {
  const machine = createMachine({ mining_backend: 'claude_cli' });
  writeProgram(join(machine.bin, 'systemctl'), "console.log('active')");
  const [before, after] = ['old', 'new'].map((name) =>
    writeProgram(join(machine.home, name, 'claude'), 'console.log(\'{"loggedIn":true}\')'),
  );
  const withClaude = (program) => ({ env: { ...machine.env, PATH: `${machine.bin}:${join(program, '..')}` } });
  expect(machine.run('service', 'install', withClaude(before)).status).toBe(0);
  expect(faults(machine, withClaude(before))).toEqual([]);
  rmSync(before);
  expect(faults(machine, withClaude(after))).toMatchObject([{ detail: expect.stringContaining("service's PATH") }]);
});
