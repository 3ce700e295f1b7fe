import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { claudeSession, jsonl } from '../support/records.js';
import { fixesIn } from '../support/sources.js';

async function read(build, options = {}) {
  const machine = createMachine({ max_calls_per_run: 0 });
  const session = claudeSession(options);
  machine.writeClaude(session.id, build(session));
  await machine.pass();
  return machine;
}

const queue = (operation, content) => ({ type: 'queue-operation', operation, content });
const queued = (prompt, extra = {}) => ({
  type: 'attachment',
  uuid: randomUUID(),
  attachment: { type: 'queued_command', commandMode: 'prompt', prompt, ...extra },
});

test.each([
  ['<task-notification>The build is done</task-notification>', {}],
  ['<local-command-stdout>Compacted</local-command-stdout>', {}],
  ['<bash-input>ls -la</bash-input>', {}],
  ['<teammate-message teammate_id="a">Ready for review</teammate-message>', {}],
  ['<system-reminder>Mind the budget</system-reminder>', {}],
  ['<skillmine-context>Use pnpm</skillmine-context>', {}],
  ['<command-name>/model</command-name><command-args>opus</command-args>', {}],
  ['Stop hook feedback:\nrun the tests', {}],
  ['Implement the following plan:\n1. Rewrite it', {}],
  ['[Request interrupted by user]', {}],
  ['The body of a command', { isMeta: true }],
  ['A summary of the session', { isCompactSummary: true }],
  ['Wake up and poll', { origin: { kind: 'scheduled-task' } }],
  ['Search the repository for callers', { isSidechain: true }],
])('%j is not taken for a person’s words', async (text, extra) => {
  const machine = await read(({ user, agent }) => [user('Fix the cart'), agent('On it.'), user(text, extra)]);
  expect(machine.said()).toEqual(['Fix the cart']);
});

test.each([
  [
    'beside IDE context',
    ({ user }) =>
      user([
        { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
        { type: 'text', text: 'use pnpm' },
      ]),
    'use pnpm',
  ],
  ['after a reminder', ({ user }) => user('<system-reminder>x</system-reminder>\nuse pnpm'), 'use pnpm'],
  ['that open with markup', ({ user }) => user('<div> needs a class'), '<div> needs a class'],
  ['that mention a hook', ({ user }) => user('Stop hook says nothing, why?'), 'Stop hook says nothing, why?'],
  ['in a denial', ({ deny }) => deny('npm i', 'use pnpm'), 'use pnpm'],
  [
    'in an old denial',
    ({ tool }) =>
      tool(
        'Bash',
        { command: 'npm i' },
        {
          is_error: true,
          content:
            "The user doesn't want to proceed with this tool use. The user provided the following reason for the rejection:  use pnpm",
        },
      ),
    'use pnpm',
  ],
  [
    'in slash arguments',
    ({ user }) =>
      user(
        '<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>use pnpm</command-args>',
      ),
    '/fix use pnpm',
  ],
  [
    'in an answer',
    ({ tool }) =>
      tool(
        'AskUserQuestion',
        {},
        { content: 'answered' },
        { toolUseResult: { answers: { 'Which tool?': 'use pnpm' } } },
      ),
    'use pnpm',
  ],
  ['in an attachment alone', () => queued('use pnpm'), 'use pnpm'],
  [
    'in the queue alone',
    () => [queue('enqueue', '{"task_id":"1"}'), queue('enqueue', 'use pnpm'), queue('remove'), queue('remove')],
    'use pnpm',
  ],
  [
    'in the queue and an attachment',
    () => [queue('enqueue', 'use pnpm'), queue('remove', 'use pnpm'), queued('use pnpm')],
    'use pnpm',
  ],
  [
    'queued and then submitted',
    ({ user }) => [queue('enqueue', 'use pnpm'), queue('dequeue'), user('use pnpm')],
    'use pnpm',
  ],
])('a person’s words %s are found once', async (_, build, words) => {
  const machine = await read((session) => [session.user('Fix the cart'), session.agent('On it.'), build(session)]);
  expect(machine.said()).toEqual(['Fix the cart', words]);
});

test('canned reasons, timed-out answers and withdrawn prompts are nobody’s words', async () => {
  const machine = await read(({ user, deny, tool }) => [
    user('Fix the cart'),
    deny('ask', 'The user wants to clarify these questions.'),
    tool(
      'AskUserQuestion',
      {},
      { content: 'none' },
      { toolUseResult: { answers: { Which: 'the first' }, afkTimeoutMs: 9 } },
    ),
    [queue('enqueue', 'forget it'), queue('popAll'), queued('job done', { commandMode: 'task-notification' })],
  ]);
  expect(machine.said()).toEqual(['Fix the cart']);
});

test('a denial shows the call that was denied and what followed', async () => {
  const machine = await read(({ user, agent, run, deny }) => [
    user('Add dayjs'),
    agent('Installing.'),
    run('node -v'),
    deny('npm i dayjs', 'use pnpm'),
    run('ls'),
    run('pnpm add dayjs'),
  ]);
  const [, denial] = machine.moments().filter(({ kind }) => kind === 'said');
  expect(denial.lines).toEqual([
    ['agent', 'Installing.'],
    ['denied', 'npm i dayjs'],
    ['user', 'use pnpm'],
    ['then', 'ran pnpm add dayjs'],
  ]);
});

test('a fork doubles nothing, not even a mid-turn prompt whose queue records it drops', async () => {
  const machine = createMachine({ max_calls_per_run: 0 });
  const { user, agent, id } = claudeSession();
  const history = [
    user('Fix the cart'),
    agent('On it.'),
    queue('enqueue', 'use pnpm'),
    queue('remove'),
    queued('use pnpm'),
  ];
  const original = machine.writeClaude(id, history);
  await machine.pass();
  const copied = history
    .filter(({ type }) => type !== 'queue-operation')
    .map((record) => ({ ...record, sessionId: 'fork' }));
  machine.writeClaude('fork', [copied, user('Now the docs', { sessionId: 'fork' })]);
  appendFileSync(original, jsonl([user('use pnpm')]));
  await machine.pass();
  expect(machine.said().sort()).toEqual(['Fix the cart', 'Now the docs', 'use pnpm', 'use pnpm']);
  expect(machine.moments().filter(({ session }) => session === 'fork')).toHaveLength(1);
});

test('a subagent’s file gives its recoveries, under the parent’s session', async () => {
  const machine = await read(
    ({ user, fail, run }) => [user('Run the tests'), fail('make test', 'CC is not set'), run('CC=clang make test')],
    { isSidechain: true, sessionId: 'parent' },
  );
  expect(machine.moments()).toEqual([]);
  expect(machine.query('SELECT session FROM tasks')).toEqual([{ session: 'parent' }]);
  expect(fixesIn(machine)).toHaveLength(1);
});

test('skills are seen whoever loads them', async () => {
  const machine = await read(({ user, tool }) => [
    user('Ship it today'),
    tool('Skill', { skill: 'release' }, { content: 'Launching skill' }),
    user('Base directory for this skill: /home/u/.claude/skills/changelog\n\nWrite it.', { isMeta: true }),
  ]);
  expect(machine.query('SELECT skills FROM tasks')).toEqual([{ skills: '["release","changelog"]' }]);
});

test.each([
  ['claude-opus-4-5', 'claude_code'],
  ['qwen3-coder', 'local'],
  ['us.anthropic.claude-sonnet-4-5-v1:0', 'local'],
  ['claude-sonnet-4@20250514', 'local'],
])('a session with the model %s has the origin %s throughout', async (model, origin) => {
  const machine = await read(({ user, agent }) => [user('First question'), user('Second question'), agent('Answer.')], {
    model,
  });
  expect(machine.moments().map((moment) => moment.origin)).toEqual([origin, origin]);
});
