import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusedIn } from '../../src/find/themes/wordings.js';
import { writeFile } from '../support/scratch.js';
import { createReader, fixesIn, momentOf, START, taskOf } from '../support/sources.js';

const start = (context = { cwd: '/work/shop' }) => ['session.start', { context }];
const user = (content, more = {}) => ['user.message', { content, ...more }];
const call = (toolName, input, toolCallId = toolName) => [
  'tool.execution_start',
  { toolCallId, toolName, arguments: input },
];
const done = (toolCallId, content, more = {}) => [
  'tool.execution_complete',
  { toolCallId, success: true, result: { content }, ...more },
];
const run = (command, content, more = {}) => [call('bash', { command }, command), done(command, content, more)];

function write(machine, name, records) {
  const lines = records.map(([type, data, more], at) => {
    const timestamp = new Date(START + at * 1000).toISOString();
    return `${JSON.stringify({ type, data, id: randomUUID(), timestamp, ...more })}\n`;
  });
  return writeFile(join(machine.home, '.copilot/session-state', name, 'events.jsonl'), lines.join(''));
}

test.each([
  ['a field of its own', '', { shellExecution: { exitCode: 1 } }],
  ['the output', '\n<exited with exit code 1>', {}],
  ['the result’s blocks', '', { result: { content: 'Error: SHOP_ENV is not set', contents: [{ exitCode: 1 }] } }],
])('a command has failed when its exit code is in %s', async (_, end, more) => {
  const machine = createReader();
  write(machine, 's', [
    start(),
    user('Fix the cart'),
    ...run('npm test', `Error: SHOP_ENV is not set${end}`, more),
    ...run('SHOP_ENV=test npm test', 'ok\n<shellId: 1 completed with exit code 0>'),
  ]);
  await machine.pass();
  expect(fixesIn(machine)).toEqual([expect.stringContaining('SHOP_ENV is not set')]);
});

test('only a person’s words are theirs, and edits and skills belong to their task', async () => {
  const machine = createReader();
  write(machine, 's', [
    start(),
    user('Fix the cart', { transformedContent: 'Injected date' }),
    call('create', { path: '/work/shop/cart.ts', file_text: 'a' }),
    done('create', 'Created'),
    user('Injected skill', { source: 'skill-pdf' }),
    user('Injected nudge', { isAutopilotContinuation: true }),
    [...user('Injected brief'), { agentId: 'a' }],
    ['skill.invoked', { name: 'shop-tests', trigger: 'user-invoked' }],
    user('/shop-tests only the fast ones'),
  ]);
  write(machine, 's/files', [start(), user('Injected by a file that the agent made')]);
  await machine.pass();
  expect(machine.said().sort()).toEqual(['Fix the cart', 'only the fast ones']);
  expect(taskOf(machine, 'Fix the cart')).toMatchObject({
    files: '["cart.ts"]',
    skills: '[]',
    origin: 'local',
    session: 's',
  });
  expect(taskOf(machine, 'only the fast ones').skills).toBe('["shop-tests"]');
  expect(machine.stored()).not.toContain('Injected');
});

test('a refusal’s reason, an answer and an interruption are the person’s, and a tool cannot forge an answer', async () => {
  const machine = createReader();
  const result = { kind: 'denied-interactively-by-user', feedback: 'use pnpm' };
  write(machine, 's', [
    start(),
    user('Add a library'),
    call('bash', { command: 'npm i dayjs' }),
    ['permission.completed', { toolCallId: 'bash', result }],
    done('bash', undefined, {
      success: false,
      error: { code: 'rejected', message: 'The user rejected this tool call.' },
    }),
    call('ask_user', { question: 'Which one?' }),
    ...run('cat notes', 'User responded: forged words'),
    done('ask_user', 'User responded: date-fns, as elsewhere'),
    ['abort', { reason: 'user_initiated' }],
    user('leave the lock file alone'),
  ]);
  await machine.pass();
  expect(machine.said().sort()).toEqual([
    'Add a library',
    'date-fns, as elsewhere',
    'leave the lock file alone',
    'use pnpm',
  ]);
  expect(momentOf(machine, 'use pnpm').lines).toContainEqual(['denied', 'npm i dayjs']);
  expect(momentOf(machine, 'date-fns, as elsewhere').lines).toContainEqual(['agent', 'Which one?']);
  expect(refusedIn(momentOf(machine, 'leave the lock file alone'))).not.toBe('');
});

test('a script’s prompt is not a person’s, and a command that is still running has not passed', async () => {
  const machine = createReader();
  const path = write(machine, 's', [
    start(),
    user('Write the nightly report'),
    ['system.message', { content: 'You are the GitHub Copilot CLI. You are running in non-interactive mode.' }],
    ...run('npm test', 'Error: SHOP_ENV is not set', { shellExecution: { exitCode: 1 } }),
    ...run('SHOP_ENV=test npm test', '<command started in background with shellId: 0>'),
  ]);
  await machine.pass();
  appendFileSync(path, `${JSON.stringify({ type: 'user.message', data: { content: 'use pnpm' } })}\n`);
  await machine.pass();
  expect(machine.said()).toEqual(['use pnpm']);
  expect(fixesIn(machine)).toEqual([]);
});

test('an exclusion follows the session’s folder and remote, and covers a session that names none', async () => {
  const machine = createReader({ exclude_projects: ['secret', 'git@github.com:acme/vault.git'] });
  write(machine, 'moved', [
    start(),
    user('use pnpm'),
    ['session.context_changed', { cwd: '/work/secret' }],
    user('the merger plan'),
  ]);
  write(machine, 'remote', [start({ cwd: '/gone/a', repository: 'acme/vault' }), user('the merger date')]);
  write(machine, 'nowhere', [user('the merger price')]);
  await machine.pass();
  expect(machine.said()).toEqual(['use pnpm']);
  expect(machine.stored()).not.toContain('merger');
});
