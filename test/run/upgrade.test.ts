import { spawn, spawnSync } from 'node:child_process';
import {
  constants,
  copyFileSync,
  cpSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { systemd } from '../../src/run/service/systemd.js';
import { CLI, createMachine } from '../support/machine.js';
import { scratchDir, writeFile, writeProgram } from '../support/scratch.js';
import { eventually, isAlive } from '../support/wait.js';

test('the service, and a loop that is running, outlive a Homebrew upgrade of Node', async () => {
  const machine = createMachine({ mining_backend: 'rules' });
  const brew = scratchDir();
  const node = join(brew, 'Cellar/node/1.0/bin/node');
  for (const folder of ['Cellar/node/1.0/bin', 'opt']) mkdirSync(join(brew, folder), { recursive: true });
  copyFileSync(process.execPath, node, constants.COPYFILE_FICLONE);
  // Some builds of Node load libraries from beside their own folder.
  symlinkSync(resolve(process.execPath, '../../lib'), resolve(node, '../../lib'));
  symlinkSync('../Cellar/node/1.0', join(brew, 'opt/node'));
  const unit = spawnSync(node, [CLI, 'service', 'print', 'systemd'], { env: machine.env, encoding: 'utf8' }).stdout;
  const [program, ...args] = systemd.parse(unit).argv;
  const loop = spawn(program, [...args, '1'], { env: machine.env, stdio: 'ignore' });
  onTestFinished(() => void loop.kill('SIGKILL'));
  await eventually(async () => (await machine.status()).daemon.last_pass).toBeTruthy();

  renameSync(join(brew, 'Cellar/node/1.0'), join(brew, 'Cellar/node/1.1'));
  copyFileSync(join(brew, 'Cellar/node/1.1/bin/node'), join(brew, 'new'), constants.COPYFILE_FICLONE);
  renameSync(join(brew, 'new'), join(brew, 'Cellar/node/1.1/bin/node'));
  rmSync(join(brew, 'opt/node'));
  symlinkSync('../Cellar/node/1.1', join(brew, 'opt/node'));
  const upgraded = new Date(Date.now() + 500).toISOString();
  await eventually(async () => (await machine.status()).daemon.last_pass > upgraded).toBe(true);
  expect(spawnSync(program, [CLI, '--status'], { env: machine.env }).status).toBe(0);
});

test.each(['SIGTERM', 'SIGKILL'])(
  'a running loop takes up each upgrade of the package, and still ends on %s',
  async (signal) => {
    const machine = createMachine({ mining_backend: 'rules' });
    const root = scratchDir();
    const install = () => {
      for (const name of ['package.json', 'config.json', 'state', 'dist'])
        cpSync(name, join(root, name), { recursive: true });
      symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
    };
    install();
    const loop = spawn(process.execPath, [join(root, 'dist/cli.js'), '--loop', '1'], {
      env: machine.env,
      stdio: 'ignore',
    });
    onTestFinished(() => void loop.kill('SIGKILL'));
    const log = () => readFileSync(join(machine.paths.logs, 'skillmine.log'), 'utf8');
    await eventually(async () => (await machine.status()).daemon.last_pass).toBeTruthy();

    // First the new defaults come, with a key that the running code does not know, and only later the rest.
    writeFileSync(
      join(root, 'config.json'),
      readFileSync('config.json', 'utf8').replace('{', '{ "of_a_later_release": 1,'),
    );
    machine.configure({ max_pending: 5 });
    for (const count of [1, 2]) {
      rmSync(join(root, 'node_modules'));
      if (count === 1) await eventually(log).toContain('was upgraded');
      install();
      await eventually(() => log().split('Started.')).toHaveLength(count + 2);
      await eventually(() => log().split('Started.').at(-1)).toContain('Pass:');
    }
    const { daemon, problems } = await machine.status();
    expect([daemon.running, problems, log().includes('paused')]).toEqual([true, [], false]);
    loop.kill(signal);
    await eventually(() => [isAlive(loop.pid), isAlive(daemon.pid)]).toEqual([false, false]);
  },
);

test('after a change of Node’s major version, a command says how to mend it, and the service leaves word once', () => {
  const machine = createMachine({ notify: true });
  const notices = join(machine.home, 'notices');
  writeProgram(
    join(machine.bin, 'notify-send'),
    `require('fs').appendFileSync(${JSON.stringify(notices)}, process.argv.at(-1))`,
  );
  const preload = writeFile(
    join(machine.home, 'other-abi.cjs'),
    "process.dlopen = () => { throw Object.assign(new Error('NODE_MODULE_VERSION'), { code: 'ERR_DLOPEN_FAILED' }); };",
  );
  const env = { ...machine.env, NODE_OPTIONS: `--require "${preload}"` };
  for (const args of [[], ['--loop'], ['--loop']])
    expect(machine.run(...args, { env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^skillmine: .*npm rebuild better-sqlite3.*\n$/),
    });
  expect(readFileSync(join(machine.paths.logs, 'skillmine.log'), 'utf8')).toMatch(/^.*npm rebuild.*\n$/);
  expect(readFileSync(notices, 'utf8')).toBe('Mining has stopped. Run "skillmine doctor" to see why.');
});
