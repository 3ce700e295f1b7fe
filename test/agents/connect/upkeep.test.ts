// Hooks through changes to the checks and to the machine.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectAgents } from '../../../src/agents/connect/connect.js';
import { lastingNode } from '../../../src/core/system/run.js';
import { checkHooks } from '../../../src/run/doctor/hooks.js';
import { applyAll } from '../../../src/store/changes.js';
import { createHooked } from '../../support/hooks.js';
import { CLI, createMachine } from '../../support/machine.js';
import { scratchDir, writeFile } from '../../support/scratch.js';

const PROGRAM = { node: process.execPath, script: CLI, platform: 'linux' };
const SETTINGS = '.claude/settings.json';
const read = ({ home }, path = SETTINGS) => readFileSync(join(home, path), 'utf8');
const add = ({ run }, name, fields) =>
  run('lessons', 'add', '--as', 'memory', '--edits', '-', {
    input: JSON.stringify({ name, body: 'Do so.', ...fields }),
  });

test('tool hooks are there only while a check needs them', () => {
  const machine = createMachine();
  const files = [
    SETTINGS,
    '.codex/hooks.json',
    '.gemini/settings.json',
    '.cursor/hooks.json',
    '.pi/agent/extensions/skillmine.js',
  ];
  const all = () => files.map((path) => read(machine, path));
  const events = () => Object.keys(JSON.parse(read(machine)).hooks).slice(3);
  expect(add(machine, 'fact').json().notices).toEqual([expect.stringContaining('No agent is connected')]);
  machine.run('connect', 'claude', 'codex', 'gemini', 'cursor', 'pi');
  const plain = all();

  const { notices } = add(machine, 'amend', { check: { forbid: 'git commit --amend' } }).json();
  expect(notices).toEqual([expect.stringContaining('Hooks need review')]);
  expect(events()).toEqual(['PreToolUse']);
  expect(all().filter((text) => plain.includes(text))).toEqual([]);
  add(machine, 'lint', { check: { require: 'make lint', before: 'git push' } });
  expect(events()).toEqual(['PreToolUse', 'PostToolUse', 'PostToolUseFailure']);
  expect(
    machine
      .run('connect', '--json')
      .json()
      .flatMap(({ changed }) => changed),
  ).toEqual([]);

  machine.run('review', 'undo');
  machine.run('lessons', 'archive', 'amend');
  expect(all()).toEqual(plain);
  machine.run('lessons', 'restore', 'amend');
  expect(events()).toEqual(['PreToolUse']);
  machine.run('disconnect');
  expect(readdirSync(machine.home)).toEqual(['.skillmine']);
});

test('a check is installed although an agent’s settings cannot take its hooks, and that is said', async () => {
  const machine = createMachine();
  machine.run('connect', 'claude');
  writeFile(join(machine.home, SETTINGS), `// mine\n${read(machine)}`);
  expect(add(machine, 'amend', { check: { forbid: 'git push' } }).json().notices).toEqual([
    expect.stringContaining('comment'),
  ]);
  expect(await checkHooks(machine.workspace())).toMatchObject([
    { status: 'fault', detail: expect.stringContaining('comment') },
  ]);
});

test('the command works in another home, and where its Node or its script is gone', async () => {
  const [first, second] = [createMachine(), await createHooked()];
  const recalls = (program) => {
    connectAgents(first.workspace(), { ...PROGRAM, ...program }, ['claude']);
    const { command } = JSON.parse(read(first)).hooks.Stop[0].hooks[0];
    const input = '{"hook_event_name":"UserPromptSubmit","prompt":"Install a dependency"}';
    return spawnSync('/bin/sh', ['-c', command], { input, env: second.env, encoding: 'utf8' }).stdout.includes('pnpm');
  };
  expect([recalls({}), recalls({ node: '/gone/node' }), recalls({ script: '/gone/cli.js' })]).toEqual([
    true,
    true,
    false,
  ]);
  symlinkSync(CLI, join(second.bin, 'skillmine'));
  expect(recalls({ script: '/gone/cli.js' })).toBe(true);
});

test('Homebrew’s Node is named by its lasting link, unless that leads to another version', () => {
  const brew = scratchDir();
  const [old, current] = ['1.0', '1.1'].map((version) =>
    writeFile(join(brew, `Cellar/node@22/${version}/bin/node`), ''),
  );
  mkdirSync(join(brew, 'opt'));
  symlinkSync('../Cellar/node@22/1.1', join(brew, 'opt/node@22'));
  expect([old, current].map(lastingNode)).toEqual([old, join(brew, 'opt/node@22/bin/node')]);
});

test('doctor runs each hook, and names what is wrong with it', async () => {
  const machine = createMachine();
  const diagnose = async (program, names, workspace = machine.workspace()) => {
    connectAgents(workspace, { ...PROGRAM, ...program }, names);
    return (await checkHooks(machine.workspace())).map(({ status, detail }) => `${status} ${detail}`);
  };
  expect(await diagnose({}, ['claude', 'codex', 'pi'])).toEqual(
    [/^ok/, /^warning.*trusted/, /^ok/].map((text) => expect.stringMatching(text)),
  );
  const [claude, , pi] = await diagnose({ script: '/gone/cli.js' }, ['claude', 'pi']);
  for (const line of [claude, pi]) expect(line).toMatch(/^fault.*does not run.*\/gone\/cli\.js/);
  const other = { ...machine.workspace(), paths: createMachine().paths };
  expect((await diagnose({}, ['claude'], other))[0]).toMatch(/^fault.*reads the lessons in/);
  rmSync(join(machine.home, SETTINGS));
  expect((await diagnose({}, ['pi']))[0]).toMatch(/^warning.*gone/);
});

test('a change that fails takes back those before it', () => {
  const root = scratchDir();
  writeFile(join(root, 'theirs'), 'theirs');
  const changes = ['a/ours', 'theirs'].map((name) => ({
    root,
    path: join(root, name),
    expected: null,
    content: 'new',
  }));
  expect(() => applyAll(changes)).toThrow('already exists');
  expect(readdirSync(root)).toEqual(['theirs']);
});

test.skipIf(process.getuid() === 0)('read-only settings leave the agent as it was', () => {
  const machine = createMachine();
  chmodSync(writeFile(join(machine.home, SETTINGS), '{}'), 0o400);
  expect(machine.run('connect', 'claude')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cannot be written'),
  });
  expect(readdirSync(join(machine.home, '.claude'))).toEqual(['settings.json']);
});

test('several connects at once do the work of one', async () => {
  const machine = createMachine();
  expect(await Promise.all([1, 2, 3].map(() => machine.start('connect', 'claude').exit))).toEqual([0, 0, 0]);
  expect(JSON.parse(read(machine)).hooks.Stop).toHaveLength(1);
  machine.run('disconnect');
  expect(existsSync(join(machine.home, '.claude'))).toBe(false);
});

test.each(['make-skill', 'settings.json'])(
  'a connect killed at %s has wired nothing, and leaves nothing behind',
  async (name) => {
    const machine = createMachine();
    const killer = writeFile(
      join(scratchDir(), 'kill.cjs'),
      `const fs = require('node:fs'), write = fs.writeFileSync;
     fs.writeFileSync = (...args) => { write(...args); if (String(args[0]).includes('${name}')) process.kill(process.pid, 'SIGKILL'); };`,
    );
    expect(
      machine.run('connect', 'claude', { env: { ...machine.env, NODE_OPTIONS: `--require ${killer}` } }).status,
    ).toBeNull();
    expect(existsSync(join(machine.home, SETTINGS))).toBe(false);
    expect(await checkHooks(machine.workspace())).toMatchObject([{ status: 'fault' }]);
    machine.run('disconnect');
    expect(readdirSync(machine.home)).toEqual(['.skillmine']);
  },
);
