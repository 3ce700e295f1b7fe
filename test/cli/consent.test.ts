import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createSkillmine } from '../../src/index.js';
import { readConsent } from '../../src/store/consent.js';
import { withBothClis } from '../support/agent-clis.js';
import { runOnTerminal, script } from '../support/capture.js';
import { codexSession } from '../support/records.js';
import { writeFile } from '../support/scratch.js';

const HOW_TO_AGREE = /A model would.*--allow-model/;
const store = (machine, consent) => writeFile(join(machine.paths.state, 'consent.json'), JSON.stringify(consent));

test('with no terminal nothing is sent, and the summary and the status say how to agree', async () => {
  const { machine, sent } = withBothClis();
  expect(machine.run('--dry-run').stdout).toContain('use pnpm');
  for (const args of [[], ['--allow-model'], ['--self-test']])
    expect(machine.run(...args, { input: 'y\n' })).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(HOW_TO_AGREE),
    });
  expect(await createSkillmine({ env: machine.env }).runPass()).toMatchObject({ calls: 0 });
  expect(await machine.status()).toMatchObject({
    routes: [],
    seen_by_rules: 2,
    problems: [expect.stringMatching(HOW_TO_AGREE)],
  });
  expect(machine.run('doctor').status).toBe(0);
  expect(sent('claude') + sent('codex')).toBe('');
});

test('to name a backend is a yes, and its first call is announced once', async () => {
  const { machine, sent } = withBothClis();
  const skillmine = createSkillmine({ env: machine.env, config: { mining_backend: 'claude_cli' } });
  const notices = [];
  await skillmine.runPass({ onNotice: (notice) => notices.push(notice) });
  machine.correct('one more thing');
  await skillmine.runPass({ onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual([expect.stringContaining('will be sent to Anthropic')]);
  expect(sent('claude')).toContain('one more thing');
  expect(readConsent(machine.paths)).toEqual({});
});

test.each([
  [{ claude_cli: 'announced' }, { claude_cli: 'announced' }, {}],
  [{ claude_cli: 'allowed' }, { claude_cli: 'allowed' }, { claude_cli: 'allowed' }],
  [{ claude_cli: 'allowed', http: 'allowed' }, undefined, { claude_cli: 'limited', http: 'allowed' }],
  [{ http: 'declined' }, { http: 'announced' }, { http: 'declined' }],
])('the released answers %j and %j become %j', (backends, instructions, answers) => {
  const { machine } = withBothClis();
  store(machine, { v: 1, backends, instructions });
  expect(readConsent(machine.paths)).toEqual(answers);
});

test.each([
  ['as the CLI says', Math.floor(Date.now() / 1000) + 7200, 3],
  ['for five hours, if it does not say', undefined, 6],
])('on paid credits the reply is kept, and mining pauses %s', async (_, resetsAt, hours) => {
  const info = { status: 'rejected', isUsingOverage: true, resetsAt };
  const { machine } = withBothClis([{ type: 'rate_limit_event', rate_limit_info: info }]);
  machine.configure({ mining_backend: 'claude_cli', max_prompt_chars: 5000, concurrency: 3 });
  for (let n = 0; n < 20; n += 1) machine.correct(`use pnpm, ${n} ${'and more words '.repeat(20)}`);
  const paused = {
    failed: false,
    limit: 'subscription',
    problems: [expect.stringMatching(/paid credits.*paused until/)],
  };
  expect(await machine.pass()).toMatchObject({ ...paused, calls: 1, created: 1 });
  expect(await machine.pass()).toMatchObject({ ...paused, calls: 0 });
  expect((await machine.status()).problems).toEqual(paused.problems);
  machine.host.now = () => Date.now() + hours * 3_600_000;
  expect(await machine.pass()).toMatchObject({ calls: 1 });
});

describe.skipIf(!script)('on a terminal', () => {
  test('the question is put once and names who pays, and a "no" holds until a person takes it back', async () => {
    const { machine, sent } = withBothClis();
    const { screen } = await runOnTerminal(machine, '', ['n']);
    expect(screen).toMatch(/Claude Code sessions will be sent to Anthropic.*on a subscription.*8 calls.*\$2/s);
    expect((await runOnTerminal(machine, '')).screen).toMatch(/you declined.*--allow-model/);
    expect(machine.run('--status').stdout).toMatch(HOW_TO_AGREE);
    machine.run('--allow-model');
    for (const name of ['CLAUDECODE', 'CODEX_THREAD_ID', 'GEMINI_CLI'])
      expect((await runOnTerminal(machine, '--allow-model', ['y'], { [name]: '1' })).screen).toContain('Only a person');
    expect(sent('claude')).toBe('');
    const again = await runOnTerminal(machine, '--allow-model', ['y'], { ANTHROPIC_API_KEY: 'made-up' });
    expect(again.screen).toContain('ANTHROPIC_API_KEY is set in this shell');
    expect(sent('claude')).toContain('use pnpm');
  });

  test.each([
    ['Ctrl-C', '', '\u0003'],
    ['Ctrl-D', '', '\u0004'],
    ['a question that went to a file', '2>log', 'y'],
  ])('%s is no answer', async (_, line, key) => {
    const { machine, sent } = withBothClis();
    await runOnTerminal(machine, line, [key]);
    expect([readConsent(machine.paths), sent('claude')]).toEqual([{}, '']);
  });

  test.each([
    ['n', false],
    ['y', true],
  ])('after "%s", an agent that is installed later gets nothing', async (answer, isAsked) => {
    const { machine, sent } = withBothClis();
    renameSync(join(machine.bin, 'codex'), join(machine.home, 'codex'));
    await runOnTerminal(machine, 'consent', [answer]);
    renameSync(join(machine.home, 'codex'), join(machine.bin, 'codex'));
    const codex = codexSession();
    machine.writeCodex('b', [codex.meta(), codex.user('install packages with pnpm')]);
    await machine.pass();
    expect(sent('codex')).toBe('');
    expect((await runOnTerminal(machine, 'consent', ['n'])).screen.includes('OpenAI')).toBe(isAsked);
  });

  test('whoever had only a notice is asked, by "service install" too', async () => {
    const { machine, sent } = withBothClis();
    store(machine, { v: 1, backends: { claude_cli: 'announced' } });
    await machine.pass();
    expect(sent('claude')).toBe('');
    await runOnTerminal(machine, 'service install', ['y']);
    await machine.pass();
    expect(sent('claude')).toContain('use pnpm');
  });
});
