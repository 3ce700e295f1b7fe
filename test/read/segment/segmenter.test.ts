import { appendFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readFeedback } from '../../../src/read/segment/feedback.js';
import { isCourtesy } from '../../../src/text/terms.js';
import { createMachine } from '../../support/machine.js';
import { claudeSession, jsonl } from '../../support/records.js';

test.each([
  ['No problem, carry on', null],
  ['No worries, there is nothing wrong with it', null],
  ['now add a test for the failing case', null],
  ['no-cache should be the default', null],
  ["thanks, but it's still broken", 'complaint'],
  ['That doesn’t work', 'complaint'],
  ["You didn't push why?", 'complaint'],
  ['no, the other file', 'complaint'],
  ['不对，用 pnpm', 'complaint'],
  ['всё ещё не работает', 'complaint'],
  ['没问题，谢谢', 'praise'],
  ['Perfect, no errors now', 'praise'],
  ['it works', 'praise'],
])('%j reads as %s', (words, feedback) => expect(readFeedback(words)).toBe(feedback));

test('only bare acknowledgements are kept from the model', () => {
  expect(
    ['Yes.', 'ok, go ahead!', '2', '好的', '👍', 'Vielen Dank!', 'ありがとうございます'].filter(isCourtesy),
  ).toHaveLength(7);
  expect(['no', 'use pnpm', 'yes, but squash', 'tabs', '用 pnpm'].filter(isCourtesy)).toEqual([]);
});

test.each([
  ['nothing', ({ agent }) => [agent('Done.')], 'meh', 0.5],
  ['thanks', ({ agent, user }) => [agent('Done.'), user('thanks!')], 'success', 0.74],
  [
    'tests turning green',
    ({ fail, edit, run }) => [fail('npm test', '1 failed'), edit('a.js'), run('npm test')],
    'success',
    0.74,
  ],
  ['tests left red behind a pipe', ({ run }) => [run('npm test | tail', 'Tests: 2 failed')], 'failure', 0],
  [
    'a complaint after green tests',
    ({ run, user }) => [run('npm test'), user("thanks, but it's still broken")],
    'failure',
    0.26,
  ],
  ['an interruption', ({ agent, user }) => [agent('First'), user('[Request interrupted by user]')], 'failure', 0.32],
  [
    'a denial',
    ({ deny, user }) => [deny('rm -r a'), user('[Request interrupted by user for tool use]')],
    'failure',
    0.32,
  ],
])('a task with %s has its outcome', async (_, build, outcome, measured) => {
  const machine = createMachine({ max_calls_per_run: 0 });
  const session = claudeSession();
  machine.writeClaude('a', [session.user('Fix the cart'), ...build(session)]);
  await machine.pass();
  expect(machine.query("SELECT outcome, measured FROM tasks WHERE request = 'Fix the cart'")).toEqual([
    { outcome, measured },
  ]);
});

test('a long paste keeps its head and its tail', async () => {
  const machine = createMachine({ max_calls_per_run: 0 });
  machine.correct(`Look at this:\n${'log line\n'.repeat(5000)}so never log tokens`);
  await machine.pass();
  expect(machine.said()[1]).toMatch(/^Look at this: ⏎ log line.{500,570}so never log tokens$/);
});

test('a session’s last task waits until it is quiet, and earlier ones do not', async () => {
  const machine = createMachine({ settle_minutes: 10 }).useModel([]);
  const { user, agent } = claudeSession();
  const file = machine.writeClaude('a', [user('The first request'), agent('Done.')]);
  expect(await machine.pass()).toMatchObject({ calls: 0, backlog: 1 });
  appendFileSync(file, jsonl([user('The second request')]));
  expect(await machine.pass()).toMatchObject({ mined: 1, backlog: 1 });
  const earlier = new Date(Date.now() - 11 * 60_000);
  utimesSync(file, earlier, earlier);
  expect(await machine.pass()).toMatchObject({ mined: 1, backlog: 0 });
});

test('a procedure needs min_tool_calls and min_segment_chars', async () => {
  const machine = createMachine({ max_calls_per_run: 0, min_tool_calls: 3 });
  const { user, run, edit, agent } = claudeSession();
  machine.writeClaude('a', [
    user('Release it now'),
    run('ls'),
    edit('CHANGELOG.md', 'x'.repeat(700)),
    run('cd /work/shop && npm publish'),
    agent('Released.'),
  ]);
  await machine.pass();
  expect(machine.moments().find(({ kind }) => kind === 'procedure').lines).toEqual([
    ['asked', 'Release it now'],
    ['edited', 'CHANGELOG.md'],
    ['ran', 'npm publish'],
    ['agent', 'Released.'],
  ]);
  for (const config of [{ min_tool_calls: 4 }, { min_segment_chars: 5000 }]) {
    const other = createMachine({
      max_calls_per_run: 0,
      sources: ['jsonl_dir'],
      jsonl_dirs: [machine.home],
      ...config,
    });
    await other.pass();
    expect(other.moments().map(({ kind }) => kind)).toEqual(['said']);
  }
});

test('a long run of courtesies that can be split in many ways is read at once', () => {
  expect(['好的'.repeat(24), `${'好的'.repeat(23)}删掉`].map(isCourtesy)).toEqual([true, false]);
});
