import { existsSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installService, serviceStatus, uninstallService } from '../../../src/run/service/service.js';
import { createMachine as createHome } from '../../support/machine.js';
import { scratchDir, writeFile, writeProgram } from '../../support/scratch.js';
import { eventually } from '../../support/wait.js';

// Each fake keeps `state.job` (the definition that it has loaded) and `state.running`, and refuses what the real one would.
const FAKES = {
  linux: [
    'systemctl',
    `need(args[0] === '--user');
    if (args.includes('--property=UnitPath')) console.log('UnitPath="' + process.env.UNIT.replace('/skillmine.service', '.control').replaceAll('$', '\\\\$') + '" /etc/systemd/user');
    if (args[1] === 'daemon-reload') state.job = fs.existsSync(process.env.UNIT) && fs.readFileSync(process.env.UNIT, 'utf8');
    if (['enable', 'restart', 'disable'].includes(args[1])) need(state.job);
    if (args[1] === 'restart') state.running = state.job;
    if (args[1] === 'disable' && args.includes('--now')) state.running = false;
    if (args[1] === 'is-active') need(state.running);`,
  ],
  darwin: [
    'launchctl',
    `if (args[0] === 'bootstrap') { need(!state.job); state.running = state.job = fs.readFileSync(args[2], 'utf8'); }
    if (args[0] === 'bootout') state.leaving = 2;
    if (args[0] === 'print' && args[1].includes('skillmine')) {
      if (state.leaving && --state.leaving === 0) state.running = state.job = false;
      need(state.job);
      console.log(state.running ? '\\tstate = running' : '\\tstate = not running');
    }`,
  ],
  win32: [
    'schtasks',
    `if (args[0] === '/Create') { const text = fs.readFileSync(args[4], 'utf16le'); need(text[0] === '\\ufeff'); state.job = text; }
    if (args[1] === '/TN') need(state.job);
    if (args[0] === '/Run') state.running ||= state.job;
    if (args[0] === '/End') state.running = false;
    if (args[0] === '/Delete') state.job = false;
    if (args[0] === '/Query' && args.includes('/XML')) process.stdout.write(state.job.slice(1), 'latin1');
    if (args.includes('CSV')) console.log(state.running ? '"Wird ausgeführt","267009"' : '"Bereit","1"');`,
  ],
};

function createMachine(platform, env = {}) {
  const home = join(scratchDir(), `Zoë O'Hara & 5% $x`);
  const bin = scratchDir();
  const stateFile = writeFile(join(bin, 'state.json'), '{}');
  const [tool, source] = FAKES[platform];
  writeProgram(
    join(bin, tool),
    `const fs = require('fs'), args = process.argv.slice(2), file = ${JSON.stringify(stateFile)};
    const state = JSON.parse(fs.readFileSync(file, 'utf8'));
    process.on('exit', () => fs.writeFileSync(file, JSON.stringify(state)));
    const need = (holds) => { if (!holds) { console.error('Refused'); process.exit(1); } };
    need(!args.includes(state.refuses));
    ${source}`,
  );
  const host = {
    home,
    env: { PATH: bin, UNIT: join(home, '.config/systemd/user/skillmine.service'), ...env },
    now: Date.now,
  };
  const read = () => JSON.parse(readFileSync(stateFile, 'utf8'));
  return {
    spec: { host, platform, stateHome: join(home, 'state'), node: join(home, 'node'), script: join(home, 'cli.js') },
    read,
    set: (changes) => writeFile(stateFile, JSON.stringify({ ...read(), ...changes })),
    removeTool: () => rmSync(join(bin, tool)),
  };
}

describe.each(Object.keys(FAKES))('on %s', (platform) => {
  test('install and uninstall are safe to repeat, and status tells what is really installed', async () => {
    const { spec, read, set } = createMachine(platform);
    expect(await serviceStatus(spec)).toMatchObject({ installed: false, running: false, launch: null });
    await installService(spec);
    const { definition } = await installService({ ...spec, intervalSeconds: 777 });
    expect(read().running).toContain('777');
    expect(statSync(definition).mode & 0o777).toBe(0o600);

    const env = { PATH: expect.stringContaining(spec.host.env.PATH), SKILLMINE_HOME: spec.stateHome };
    const launch = { node: spec.node, script: spec.script, intervalSeconds: 777, env };
    const moved = { ...spec, node: '/new/node', script: '/new/cli.js' };
    expect(await serviceStatus(moved)).toMatchObject({ installed: true, running: true, definition, launch });
    set({ running: false });
    expect(await serviceStatus(spec)).toMatchObject({ installed: true, running: false });

    set({ running: true });
    expect((await uninstallService(spec)).changed).toBe(true);
    expect(read()).toMatchObject({ job: false, running: false });
    expect(existsSync(definition)).toBe(false);
    expect((await uninstallService(spec)).changed).toBe(false);
  });

  test('a definition that skillmine did not write is left alone', async () => {
    const { spec, read, set } = createMachine(platform);
    const { definition } = await serviceStatus(spec);
    set({ job: 'mine', running: 'mine' });
    if (platform !== 'win32') writeFile(definition, 'mine');
    await expect(installService(spec)).rejects.toThrow('not written by skillmine');
    expect(await uninstallService(spec)).toMatchObject({
      changed: false,
      notes: [expect.stringContaining('left as it is')],
    });
    expect(await serviceStatus(spec)).toMatchObject({ installed: false, foreign: true });
    expect(read()).toEqual({ job: 'mine', running: 'mine' });
    if (platform !== 'win32') expect(readFileSync(definition, 'utf8')).toBe('mine');
  });

  test('with no service manager, install names the alternative and writes nothing', async () => {
    const { spec, removeTool } = createMachine(platform);
    removeTool();
    await expect(installService(spec)).rejects.toThrow('skillmine --loop');
    expect(existsSync(spec.host.home)).toBe(false);
    expect((await uninstallService(spec)).changed).toBe(false);
  });
});

test('the unit goes where systemd looks, whatever XDG_CONFIG_HOME the shell has', async () => {
  const { spec, read } = createMachine('linux', { XDG_CONFIG_HOME: scratchDir() });
  expect((await installService(spec)).definition).toBe(spec.host.env.UNIT);
  expect(read().running).toContain('Restart=always');
});

test('a masked unit stays masked', async () => {
  const { spec } = createMachine('linux');
  const unit = writeFile(spec.host.env.UNIT, '');
  rmSync(unit);
  symlinkSync('/dev/null', unit);
  await expect(installService(spec)).rejects.toThrow('not written by skillmine');
  expect(readlinkSync(unit)).toBe('/dev/null');
});

test('a service that will not stop keeps its definition, unless its manager is gone', async () => {
  const { spec, set, removeTool } = createMachine('linux');
  const { definition } = await installService(spec);
  set({ refuses: 'disable' });
  await expect(uninstallService(spec)).rejects.toThrow('failed: Refused');
  expect(existsSync(definition)).toBe(true);
  removeTool();
  expect((await uninstallService(spec)).notes).toEqual([expect.stringContaining('could not be reached')]);
  expect(existsSync(definition)).toBe(false);
});

test('install names a login variable that the service will miss', async () => {
  const { notes } = await installService(createMachine('linux', { ANTHROPIC_API_KEY: 'made-up' }).spec);
  expect(notes.join()).toContain('does not get ANTHROPIC_API_KEY');
});

test('on Windows, a loop that outlives its task is stopped by uninstall', async () => {
  const home = createHome({ mining_backend: 'rules' });
  const spec = { ...createMachine('win32').spec, stateHome: home.paths.home };
  await installService(spec);
  const loop = home.start('--loop');
  onTestFinished(() => void loop.child.kill('SIGKILL'));
  await eventually(() => loop.output).toContain('Pass:');
  await uninstallService(spec);
  expect((await home.status()).daemon.running).toBe(false);
  expect(await loop.exit).toBe(0);
});
