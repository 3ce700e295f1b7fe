import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import which from 'which';
import { renderService } from '../../../src/run/service/service.js';
import { scratchDir, writeFile } from '../../support/scratch.js';

const AWKWARD = 'Zoë & 100%h $HOME <{{marker}}> #1';
const KINDS = ['launchd', 'systemd', 'schtasks'];
const hasPython = (await execa('python3', ['-c', 'import plistlib'], { reject: false })).exitCode === 0;
const hasSystemd = which.sync('systemd-analyze', { nothrow: true }) !== null;

function createSpec(name = AWKWARD, env = {}) {
  const home = join(scratchDir(), name);
  mkdirSync(home);
  symlinkSync(process.execPath, join(home, 'node'));
  const script = writeFile(join(home, 'cli.mjs'), 'console.log(JSON.stringify([process.argv.slice(2), process.env]))');
  const host = { home, env: { PATH: `${home}/bin:.:/usr/bin`, CODEX_HOME: `${home}/codex`, ...env }, now: Date.now };
  return {
    host,
    platform: 'linux',
    stateHome: join(home, 'state'),
    node: join(home, 'node'),
    script,
    intervalSeconds: 600,
  };
}

async function readWithPython(expression, input) {
  const source = `import json, plistlib, sys, xml.etree.ElementTree as xml; data = sys.stdin.buffer.read(); print(json.dumps(${expression}))`;
  return JSON.parse((await execa('python3', ['-c', source], { input })).stdout);
}

test.skipIf(!hasPython)('a property list parser reads the launchd job back exactly', async () => {
  const spec = createSpec();
  const { home } = spec.host;
  const job = await readWithPython('plistlib.loads(data)', renderService('launchd', spec));
  expect(job).toMatchObject({
    ProgramArguments: [spec.node, spec.script, '--loop', '600'],
    KeepAlive: { SuccessfulExit: false },
    ProcessType: 'Background',
    Umask: 0o077,
    WorkingDirectory: home,
  });
  expect(job.EnvironmentVariables).toEqual({
    PATH: `${home}/bin:/usr/bin:${home}:/usr/local/bin:/bin`,
    SKILLMINE_HOME: spec.stateHome,
    CODEX_HOME: `${home}/codex`,
  });
  expect(Object.keys(job).filter((key) => key.startsWith('Standard'))).toEqual([]);
});

test.skipIf(!hasPython)('an XML parser reads the task, and its command line gives node the environment', async () => {
  const CLAUDE_CONFIG_DIR = `/a\\b'c"d?e%PATH%\\`;
  const spec = createSpec(AWKWARD, { USERDOMAIN: 'R&D', USERNAME: 'zoë', CLAUDE_CONFIG_DIR });
  const file = Buffer.from(`\ufeff${renderService('schtasks', spec)}`, 'utf16le');
  const task = await readWithPython(`{e.tag.split('}')[1]: e.text for e in xml.fromstring(data).iter()}`, file);
  expect(task).toMatchObject({ UserId: 'R&D\\zoë', ExecutionTimeLimit: 'PT0S', MultipleInstancesPolicy: 'IgnoreNew' });
  expect(task.Arguments).not.toContain('%PATH%');

  const [, node, ...args] = task.Arguments.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  const { stdout } = await execa(node, args, { env: {}, extendEnv: false });
  expect(JSON.parse(stdout)).toMatchObject([['--loop', '600'], { SKILLMINE_HOME: spec.stateHome, CLAUDE_CONFIG_DIR }]);
});

test.skipIf(!hasSystemd).each([AWKWARD, `O'Brien "x" \\ \${y}`])(
  'systemd accepts the unit for a folder named %j',
  async (name) => {
    const spec = createSpec(name);
    const unit = writeFile(join(scratchDir(), 'skillmine.service'), renderService('systemd', spec));
    const verify = (env) =>
      execa('systemd-analyze', ['--user', '--man=no', 'verify', unit], {
        env: { XDG_RUNTIME_DIR: scratchDir(), ...env },
        all: true,
      });
    expect((await verify({})).all).not.toContain('skillmine.service');
    // At this level it prints the unit as it understood it.
    expect((await verify({ SYSTEMD_LOG_LEVEL: 'debug' })).all).toContain(
      `Environment: SKILLMINE_HOME=${spec.stateHome}\n`,
    );
  },
);

test('the service gets every variable by which an adapter finds its agent', () => {
  const files = readdirSync('adapters', { recursive: true }).filter(
    (name) => name.endsWith('.ts') && !name.includes('hook'),
  );
  const names = files.flatMap(
    (name) => readFileSync(join('adapters', name), 'utf8').match(/(?<=env\.)[A-Z_]+\b/g) ?? [],
  );
  expect(names).toContain('COPILOT_HOME');
  const unit = renderService('systemd', createSpec('plain', Object.fromEntries(names.map((name) => [name, '/moved']))));
  for (const name of names) expect(unit).toContain(`Environment=${name}=/moved`);
});

test('systemd gets % doubled everywhere, and $ doubled in arguments alone', () => {
  const spec = { ...createSpec(), node: '/a $b%/node', script: '/a $b%/cli.js', stateHome: '/a $b%' };
  const lines = renderService('systemd', { ...spec, intervalSeconds: undefined }).split('\n');
  expect(lines).toContain('ExecStart="/a $b%%/node" "/a $$b%%/cli.js" --loop');
  expect(lines).toContain('Environment="SKILLMINE_HOME=/a $b%%"');
});

test.each(KINDS)('%s carries routes but no secret', (kind) => {
  const secret = randomUUID();
  const env = { ANTHROPIC_API_KEY: secret, SKILLMINE_KEY: secret, HTTPS_PROXY: `http://me:${secret}@proxy.invalid` };
  const text = renderService(kind, createSpec('a', { ...env, ANTHROPIC_BASE_URL: 'https://gateway.invalid' }));
  expect(text).not.toContain(secret);
  expect(text).toContain('https://gateway.invalid');
});

test.each(KINDS)('%s refuses a line break in a path', (kind) => {
  expect(() => renderService(kind, createSpec('a\nb'))).toThrow('control character');
});

test('a path that Task Scheduler would expand is refused', () => {
  expect(() => renderService('schtasks', createSpec('%path%'))).toThrow('would expand %PATH%');
});
