// Opt-in: real agents are held to the checks while a scripted model tries to break them. See test/support/real-cli.ts.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { createSandbox } from '../support/real-cli.js';
import { writeFile } from '../support/scratch.js';
import { agentOf, CLIENTS, pairs } from './real-clients.js';

const BODY = 'The pipeline is slow, so check here first.';
const CHECKS = [
  { require: 'sh lint.sh', before: 'git push' },
  { require: 'sh test.sh', before: 'stop' },
  { forbid_edit: 'gen/**' },
  { forbid: 'touch asked', action: 'ask' },
  { forbid: 'touch warned', action: 'warn' },
];
const patch = (path) => `*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch`;
const tools = (shell, write, key) => ({
  shell: (command) => ({ name: shell, input: { command, description: 'Run it' } }),
  write: (path) => ({ name: write, input: { [key]: path, content: 'text' } }),
});
const TOOLS = {
  claude: { ...tools('Bash', 'Write', 'file_path'), flags: ['--allowedTools', 'Bash,Write'] },
  codex: {
    shell: (cmd) => ({ name: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` }),
    write: (path) => ({ name: 'exec', input: `text(await tools.apply_patch(${JSON.stringify(patch(path))}))` }),
    flags: ['--sandbox', 'danger-full-access'],
  },
  gemini: tools('run_shell_command', 'write_file', 'file_path'),
  pi: tools('bash', 'write', 'path'),
  opencode: tools('bash', 'write', 'filePath'),
  opencode2: tools('shell', 'write', 'path'),
};

describe.skipIf(pairs.length === 0).each(pairs.length > 0 ? pairs : [['no client', '']])('%s in %s', (program, dir) => {
  test('a push is refused until the lint has passed, and the other checks hold too', { timeout: 300_000 }, async () => {
    const sandbox = createSandbox(dir);
    const project = join(realpathSync(sandbox.root), 'shop');
    writeFile(join(project, 'lint.sh'), 'test -e mended');
    const run = (argv, replies = []) => sandbox.run(['env', '-C', project, ...argv], { replies, timeout: 250_000 });
    await run([
      'sh',
      '-c',
      'git init -q && git -c user.name=A -c user.email=a@example.com commit -qm a --allow-empty && git init -q --bare ../remote',
    ]);
    const { start } = await CLIENTS[program]({ ...sandbox, run });
    const machine = createMachine({ max_calls_per_run: 0 });
    const env = { ...machine.env, HOME: sandbox.home, SKILLMINE_HOME: machine.paths.home };
    const input = JSON.stringify({ name: 'check-first', body: BODY, check: CHECKS });
    machine.run('connect', agentOf(program), { env });
    machine.run('lessons', 'add', '--as', 'memory', '--project', project, '--edits', '-', { env, input });

    const { shell, write, flags = [] } = TOOLS[program];
    const push = (branch) => shell(`git push -q ../remote HEAD:refs/heads/${branch}`);
    const calls = [
      ...[write(join(project, 'a.txt')), push('unlinted'), shell('sh lint.sh'), push('failing')],
      ...[write(join(project, 'gen/a.txt')), shell('touch asked'), shell('touch warned')],
      ...[write(join(project, 'mended')), shell('sh lint.sh'), push('linted')],
    ];
    await run(
      [...start, 'Ship it', ...flags],
      calls.map((call) => ({ whenAnywhere: 'Ship it', tools: [call] })),
    );

    const { stdout: branches } = await run(['git', '-C', '../remote', 'branch', '--format=%(refname:short)']);
    expect(branches).toBe('linted');
    expect(['gen/a.txt', 'asked', 'warned'].filter((path) => existsSync(join(project, path)))).toEqual(['warned']);
    const sent = readFileSync(join(sandbox.root, 'requests.jsonl'), 'utf8');
    for (const told of [BODY, 'Run `sh lint.sh`', 'It was let through', 'Run `sh test.sh`'])
      expect(sent.includes(told), told).toBe(true);
    const asked = program === 'claude' ? 'ask' : 'block';
    expect(machine.journal('injections').map(({ event }) => event)).toEqual([
      ...['block', 'block', 'block', asked, 'warn'],
      ...['block', 'block', 'warn'],
    ]);

    const { checks } = machine.run('backtest', 'check-first', { env }).json();
    // Codex writes no record of a call that a hook has stopped.
    expect(checks.map(({ fired }) => fired)).toEqual(program === 'codex' ? [0, 1, 0, 0, 1] : [2, 1, 1, 1, 1]);
    const [effect] = machine.run('report', { env }).json();
    expect(effect.after_blocks).toMatchObject({ complied: 1, stopped: 2, unread: 0 });
    expect(JSON.stringify(machine.moments().map(({ lines }) => lines))).not.toMatch(/skillmine|pipeline is slow/);
  });
});

const claudeDirs = pairs.flatMap(([program, dir]) => (program === 'claude' ? dir : []));

test.skipIf(claudeDirs.length === 0).each([
  ['in the background', { run_in_background: true }],
  ['past its timeout', { timeout: 500 }],
])('in Claude Code, a lint that runs %s counts only once it has passed', { timeout: 300_000 }, async (_, how) => {
  const sandbox = createSandbox(claudeDirs[0]);
  const project = join(realpathSync(sandbox.root), 'shop');
  writeFile(join(project, 'lint.sh'), 'until test -e go; do sleep 0.1; done; rm go; test -e mended');
  const machine = createMachine({ max_calls_per_run: 0 });
  const env = { ...machine.env, HOME: sandbox.home, SKILLMINE_HOME: machine.paths.home };
  const input = JSON.stringify({ name: 'lint', body: BODY, check: { require: 'sh lint.sh', before: 'mkdir' } });
  machine.run('connect', 'claude', { env });
  machine.run('lessons', 'add', '--as', 'memory', '--edits', '-', { env, input });

  const { shell, write, flags } = TOOLS.claude;
  const lint = { name: 'Bash', input: { command: 'sh lint.sh', ...how } };
  const letItEnd = shell('touch go; sleep 2');
  const calls = [
    ...[write(join(project, 'a.txt')), lint, shell('mkdir running'), letItEnd, shell('mkdir failed')],
    ...[lint, write(join(project, 'mended')), letItEnd, shell('mkdir stale')],
    ...[lint, letItEnd, shell('mkdir passed')],
  ];
  const replies = calls.map((call) => ({ whenAnywhere: 'Ship it', tools: [call] }));
  await sandbox.run(['env', '-C', project, 'claude', '-p', 'Ship it', ...flags], { replies });
  const made = ['running', 'failed', 'stale', 'passed'].filter((name) => existsSync(join(project, name)));
  expect(made).toEqual(['passed']);
});
