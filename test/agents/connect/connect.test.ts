import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { agents } from '../../../adapters/index.js';
import { hookCommand } from '../../../src/agents/connect/command.js';
import { connectAgents, disconnectAgents } from '../../../src/agents/connect/connect.js';
import { createHooked } from '../../support/hooks.js';
import { CLI, createMachine } from '../../support/machine.js';
import { scratchDir, writeFile } from '../../support/scratch.js';

const PROGRAM = { node: process.execPath, script: CLI, platform: 'linux' };
const OWN = '{ "hooks": [{ "type": "command", "command": "say done" }] }';
const read = (path) => readFileSync(path, 'utf8');
const settingsIn = (path) => parse(read(path).replace(/^\ufeff/, ''));

function setUp(text) {
  const machine = createMachine();
  const file = join(machine.home, '.claude/settings.json');
  if (text !== undefined) writeFile(file, text, 0o600);
  const setting = { host: machine.host, paths: machine.paths, agents };
  return {
    ...machine,
    file,
    skill: join(machine.home, '.claude/skills/make-skill/SKILL.md'),
    connect: async (program = PROGRAM, name = 'claude') => (await connectAgents(setting, program, [name]))[0],
    disconnect: async (name = 'claude') => (await disconnectAgents(setting, PROGRAM, [name]))[0],
  };
}

describe('settings', () => {
  test.each([
    '',
    '{}',
    '{ }\n',
    '{\n}\n',
    '{"model":"opus"}',
    '{\n  "hooks": {}\n}\n',
    '{\n  "hooks": {\n    "AfterAgent": [ ]\n  }\n}\n',
    `\ufeff{\r\n\t// mine\r\n\t"hooks": {\r\n\t\t"AfterAgent": [${OWN}] // loud\r\n\t},\r\n\t"name": "é" /* end */\r\n}\r\n`,
    `{\n    "hooks": {\n        "AfterAgent": [\n            ${OWN} // keep, "this"\n            // and this\n        ]\n    }\n}`,
    '// head\n{\n  // nothing yet\n}\n',
    '{ /* nothing yet */ }',
    '{"hooks":{"AfterAgent":[/* none */]}}',
  ])('%j is connected once, and given back byte for byte', async (text) => {
    // Gemini CLI takes comments.
    const { home, ...machine } = setUp();
    const file = writeFile(join(home, '.gemini/settings.json'), text, 0o600);
    const [connect, disconnect] = [() => machine.connect(PROGRAM, 'gemini'), () => machine.disconnect('gemini')];
    expect((await connect()).problem).toBeNull();
    const { hooks } = settingsIn(file);
    for (const event of ['SessionStart', 'BeforeAgent', 'AfterAgent'])
      expect(hooks[event].at(-1).hooks[0].command).toContain(' hook gemini ');
    if (text.includes('\r\n')) expect(read(file)).not.toMatch(/[^\r]\n/);
    expect((await connect()).changed).toEqual([]);
    await disconnect();
    expect(read(file)).toBe(text);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test.each([
    '{"a":',
    '[]',
    '// only this',
    '{"hooks":[]}',
    '{"hooks":{"Stop":{}}}',
    '{"hooks":{"Stop":[],"Stop":[]}}',
    '\ufffd',
    '{ // mine\n}',
    '{"model":"opus",}',
    '{"disableAllHooks":true}',
  ])('%j is refused, and nothing is written', (text) => {
    const { file, run, skill } = setUp(text);
    expect(run('connect', 'claude_code')).toMatchObject({ status: 1, stderr: expect.stringContaining(file) });
    expect(read(file)).toBe(text);
    expect(existsSync(skill)).toBe(false);
  });

  test('a link stays a link', async () => {
    const { file, home, connect, disconnect } = setUp();
    const target = writeFile(join(scratchDir(), 'dotfiles.json'), '{}\n');
    mkdirSync(join(home, '.claude'));
    symlinkSync(target, file);
    await connect();
    expect(read(target)).toContain('UserPromptSubmit');
    await disconnect();
    expect([lstatSync(file).isSymbolicLink(), read(target)]).toEqual([true, '{}\n']);
  });

  test('what the user adds afterwards stays, even inside skillmine’s group and with the state gone', async () => {
    const { file, paths, skill, connect, disconnect } = setUp();
    await connect();
    const settings = { ...settingsIn(file), model: 'opus' };
    settings.hooks.Stop[0].hooks.push({ command: 'say done' });
    writeFile(file, JSON.stringify(settings));
    rmSync(paths.state, { recursive: true });
    await disconnect();
    expect(JSON.parse(read(file))).toEqual({ hooks: { Stop: [{ hooks: [{ command: 'say done' }] }] }, model: 'opus' });
    expect(existsSync(skill)).toBe(false);
  });

  test('after a move, hooks and skills are brought up to date in place', async () => {
    const { file, skill, connect } = setUp();
    await connect({ ...PROGRAM, node: '/old/node' });
    expect(read(skill)).toContain('PATH=/old:');
    await connect();
    expect(read(file) + read(skill)).not.toContain('PATH=/old:');
    expect(settingsIn(file).hooks.Stop).toHaveLength(1);
  });

  test('Cursor’s file has its version and flat entries', async () => {
    const { home, connect } = setUp();
    await connect(PROGRAM, 'cursor');
    const entries = [{ command: expect.stringContaining(' hook cursor ') }];
    expect(settingsIn(join(home, '.cursor/hooks.json'))).toMatchObject({
      version: 1,
      hooks: { sessionStart: entries, beforeSubmitPrompt: entries, afterAgentResponse: entries, stop: entries },
    });
  });
});

describe('the commands', () => {
  test('connecting and disconnecting every agent leaves the home as it was, even with a faulty config', () => {
    const { home, run, paths } = setUp();
    expect(run('connect')).toMatchObject({ status: 1, stderr: expect.stringContaining('No agent was found') });
    expect(run('connect', 'nobody').status).toBe(2);
    expect(run('connect', 'claude', 'codex', 'cursor', 'pi', 'opencode', 'dsh').stdout).toContain('Hooks need review');
    expect(run('connect', '--json').json()).toMatchObject(Array(5).fill({ changed: [], problem: null }));
    writeFile(paths.config, '{');
    expect(run('disconnect').status).toBe(0);
    expect(readdirSync(home)).toEqual(['.skillmine']);
    expect(run('disconnect')).toMatchObject({ status: 0, stdout: 'No agent was connected.\n' });
  });

  test('a skill that was edited, or is the user’s own, is never touched', async () => {
    const { home, skill, connect, disconnect } = setUp();
    const theirs = writeFile(join(home, '.claude/skills/review-skills/SKILL.md'), 'mine');
    expect((await connect()).kept).toEqual([theirs]);
    appendFileSync(skill, 'my addition');
    await connect();
    expect((await disconnect()).kept).toEqual([skill]);
    expect(read(skill)).toMatch(/my addition$/);
    expect(read(theirs)).toBe('mine');
    expect(readdirSync(join(home, '.claude/skills')).sort()).toEqual(['make-skill', 'review-skills']);
  });

  test('the written command works from a bare shell, whatever is in its paths', async () => {
    const { run, home, env, paths } = await createHooked();
    const odd = join(home, `it's $HOME "é" \`x\``);
    symlinkSync(paths.home, odd);
    run('connect', 'codex', { env: { ...env, SKILLMINE_HOME: odd } });
    const shell = (line, input) =>
      execFileSync('/bin/sh', ['-c', line], { input, env: { HOME: home, PATH: '' }, encoding: 'utf8' });
    const { command } = settingsIn(join(home, '.codex/hooks.json')).hooks.UserPromptSubmit[0].hooks[0];
    expect(shell(command, '{"hook_event_name":"UserPromptSubmit","prompt":"Install a dependency"}')).toContain('pnpm');
    const [, spelled] = /^ {4}(SKILLMINE_HOME=.*)$/m.exec(read(join(home, '.codex/skills/make-skill/SKILL.md')));
    expect(shell(`${spelled} recall Install a dependency`)).toContain('pnpm');
  });

  test('a Windows command starts with no quote, which PowerShell would take for a string', () => {
    const setting = { host: { home: 'C:\\Users\\A B' }, paths: { home: 'C:\\Users\\A B\\.skillmine' } };
    const program = { node: 'C:\\Program Files\\nodejs\\node.exe', script: 'C:\\a b\\cli.js', platform: 'win32' };
    expect(hookCommand(setting, program, 'codex')).toBe(
      'C:/"Program Files"/nodejs/node.exe "C:/a b/cli.js" hook codex --skillmine-home ~/.skillmine',
    );
    expect(() => hookCommand(setting, { ...program, script: 'C:\\%TEMP%' }, 'codex')).toThrow('cannot stand');
  });

  test('the plugin has the package’s version', () => {
    expect(settingsIn('plugin/.claude-plugin/plugin.json').version).toBe(settingsIn('package.json').version);
  });
});
