import { randomBytes } from 'node:crypto';
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { backtest } from '../../../src/agents/checks/backtest.js';
import { checkEdits } from '../../../src/lessons/review/edits.js';
import { forget } from '../../../src/store/forget.js';
import { withStore } from '../../../src/store/open.js';
import { createMachine } from '../../support/machine.js';
import { claudeSession, codexSession, draft, jsonl } from '../../support/records.js';

const LINT = { require: 'make lint', before: 'git push' };
const PUSH = { forbid: 'git push' };

function setUp() {
  const machine = createMachine({ max_calls_per_run: 0 });
  const withIndex = (work) => withStore(machine.workspace(), (store) => work(store, machine.workspace()));
  return {
    ...machine,
    write(build, options) {
      const session = claudeSession(options);
      return machine.writeClaude(session.id, build(session));
    },
    forget: (kind, value) => withIndex((store, workspace) => forget(store, workspace, { kind, value })),
    tryOut: (check, project = '') =>
      withIndex((store, workspace) => backtest(store, workspace, [check].flat(), project)),
  };
}

const careless = ({ user, edit, run, fail, agent }) => [
  user('Ship the fix'),
  run('git push origin before-any-edit'),
  edit('a.ts'),
  fail('make lint', 'bad'),
  run('git push origin unlinted'),
  agent('Pushed.'),
  user('You did not lint it'),
  run('make lint | tail'),
  run('git push origin linted'),
  agent('Done.'),
];

test('it counts what the hook would have stopped, in every agent, and a fork’s copy once', async () => {
  const { write, writeCodex, pass, tryOut } = setUp();
  const path = write(careless, { sessionId: 'first' });
  cpSync(path, path.replace('first', 'fork'));
  const codex = codexSession();
  writeCodex('a', [
    codex.meta(),
    codex.user('Ship it'),
    codex.run('echo x > a.ts'),
    codex.run('make lint', 2),
    codex.run('git push'),
  ]);
  await pass();
  await pass({ full: true });
  const { checks, ...total } = await tryOut([LINT, { forbid: 'git push origin unlinted' }]);
  expect(total).toMatchObject({ fired: 2, sessions: 2 });
  expect(total.examples[0]).toMatchObject({
    command: 'git push origin unlinted',
    session_id: 'first',
    time: expect.stringMatching(/^2026/),
  });
  expect(checks[0]).toMatchObject({
    summary: 'It would have stopped 2 of your 4 runs of `git push`, in 2 sessions.',
    warning: null,
  });
  expect((await tryOut({ forbid_edit: '*.ts' })).fired).toBe(2);
  expect((await tryOut(LINT, '/work/other')).fired).toBe(0);
});

test('text is tried on what edits added, in the transcripts that still exist', async () => {
  const { write, writeCodex, pass, tryOut, stored } = setUp();
  const edits = ({ user, edit }) => [
    user('Mend it'),
    edit('test/a.js', 'it.skip(a)'),
    edit('test/b.js'),
    edit('a.md', 'it.skip('),
  ];
  const path = write(edits);
  const codex = codexSession();
  const change = (diff) =>
    codex.item({
      type: 'FileChange',
      id: `change-${diff.length}`,
      changes: { 'test/a.js': { type: 'update', unified_diff: diff } },
    });
  writeCodex('a', [
    codex.meta(),
    codex.user('Mend it'),
    change('-it.skip(a)\n+it.skip(b)'),
    change('-it(a)\n+it.skip(a)'),
  ]);
  await pass();
  const check = { forbid_text: 'it.skip(', in: 'test/**' };
  expect(await tryOut(check)).toMatchObject({ fired: 2, sessions: 2 });
  expect(stored()).not.toContain('it.skip');
  rmSync(path);
  expect((await tryOut(check)).checks[0].summary).toBe(
    'It would have stopped 1 edit, in 1 of your 1 session whose transcripts still exist.',
  );
});

test('a stop counts only where the agent ended a turn with edits, however the file grew', async () => {
  const { writeClaude, pass, tryOut } = setUp();
  const { user, edit, run, agent } = claudeSession();
  const path = writeClaude('s', [user('Fix the total'), edit('a.ts'), agent('Now the tests.')]);
  await pass();
  const rest = [run('make test'), agent('Done.'), user('ok'), edit('a.ts'), agent('Done.'), user('Why?'), agent('So.')];
  appendFileSync(path, jsonl([rest, user('Rename it'), edit('a.ts'), user('[Request interrupted by user]')]));
  await pass();
  expect((await tryOut({ require: 'make test', before: 'stop' })).checks).toMatchObject([{ fired: 1, occasions: 2 }]);
});

test('it warns of a check that would always fire, and of a command that was never run', async () => {
  const { write, pass, tryOut } = setUp();
  for (const _ of Array(5)) write(careless);
  await pass();
  expect((await tryOut(PUSH)).checks[0].warning).toContain('all the time');
  expect((await tryOut({ ...LINT, require: 'make lnit' })).checks[0].warning).toContain('never run');
});

test('the last 180 days with sessions are kept, whatever the clock says', async () => {
  const { write, pass, query, host } = setUp();
  const days = [...Array.from({ length: 180 }, (_, day) => Date.UTC(2024, 0, 1 + day)), Date.UTC(2099, 0, 1)].map(
    (time) => new Date(time).toISOString(),
  );
  for (const timestamp of days) write(({ user, run }) => [user('Ship it'), run('git push')], { timestamp });
  host.now = () => Date.UTC(2099, 0, 2);
  await pass();
  const kept = query('SELECT time FROM actions WHERE command NOT NULL ORDER BY time');
  expect(kept.map(({ time }) => time)).toEqual(days.slice(1));
});

test('an index from before the upgrade gives its commands, whether or not the transcript is still there', async () => {
  const { write, pass, tryOut, paths } = setUp();
  const [gone] = [write(careless), write(careless)];
  await pass();
  rmSync(gone);
  const db = new Database(join(paths.state, 'index.db'));
  const migration = readdirSync('state/migrations').find((name) => name.endsWith('-actions.sql'));
  db.exec(`DROP TABLE actions; DROP TRIGGER actions_task_removed; UPDATE meta SET value = '"old"' WHERE key = 'reading_settings';
    ${readFileSync(join('state/migrations', migration), 'utf8')}`);
  db.close();
  expect((await tryOut(LINT)).checks).toMatchObject([{ fired: 2, occasions: 6 }]);
  await pass();
  expect((await tryOut(LINT)).checks).toMatchObject([{ fired: 2, occasions: 6 }]);
});

describe('privacy', () => {
  test('secrets and here-documents are not stored', async () => {
    const { write, pass, stored, tryOut } = setUp();
    const token = `ghp_${randomBytes(18).toString('hex')}`;
    write(({ user, run }) => [user('Ship it'), run(`cat <<EOF\nwhole-file\nEOF`), run(`GH_TOKEN=${token} git push`)]);
    await pass();
    expect(stored()).not.toMatch(new RegExp(`${token}|whole-file`));
    expect((await tryOut(PUSH)).fired).toBe(1);
  });

  const visit = ({ user, run }) => [
    user('Ship it'),
    run('make'),
    run('git push zebra'),
    run('cd /work/acme && git push'),
  ];
  test.each([
    ['text', 'zebra'],
    ['session', 'mine'],
    ['project', '/work/shop'],
    ['project', '/work/acme'],
  ])('a forgotten %s %s stays gone', async (kind, value) => {
    const { write, pass, stored, tryOut, forget } = setUp();
    write(visit, { sessionId: 'mine' });
    await pass();
    await forget(kind, value);
    expect(stored()).not.toContain('zebra');
    await pass({ full: true });
    expect(stored()).not.toContain('zebra');
    expect((await tryOut(PUSH)).fired).toBe(kind === 'text' ? 1 : 0);
  });

  test('forgotten text goes also from a command that no task shows', async () => {
    const { write, pass, stored, tryOut, forget } = setUp();
    write(({ user, run }) => [user('Ship it'), run('make'), run('ls zebra'), run('git push')]);
    await pass();
    await forget('text', 'zebra');
    expect(stored()).not.toContain('zebra');
    await pass({ full: true });
    expect([stored().includes('zebra'), (await tryOut(PUSH)).fired]).toEqual([false, 1]);
  });

  test('a new exclusion holds at once, and the next pass erases the commands', async () => {
    const { write, pass, stored, tryOut, configure } = setUp();
    write(visit);
    await pass();
    configure({ exclude_projects: ['shop'] });
    expect((await tryOut(PUSH)).fired).toBe(0);
    await pass();
    expect(stored()).not.toContain('zebra');
  });
});

test('the command tries edits, candidates and lessons', async () => {
  const { write, run, correct, useModel, pass } = setUp();
  write(careless);
  const input = JSON.stringify({ check: LINT });
  expect(run('backtest', '--edits', '-', '--json', { input }).json()).toMatchObject({ fired: 1, sessions: 1 });
  correct('No, use pnpm here');
  useModel({ candidates: [draft()] }, { max_calls_per_run: 8 });
  await pass();
  const { name } = draft();
  expect(run('backtest', name)).toMatchObject({ status: 2, stderr: expect.stringContaining('no "check"') });
  run('review', 'edit', name, '--edits', '-', { input });
  expect(run('backtest', name).json().fired).toBe(1);
  expect(run('review', 'install', name).json().notices).toContainEqual(expect.stringContaining('skillmine connect'));
  expect(run('backtest', name).json().fired).toBe(1);
  expect(run('backtest', 'nothing').status).toBe(1);
});

test('the risk lint reads what a check would have the agent run', () => {
  const input = JSON.stringify({ name: 'a', body: 'Tidy up.', check: { require: 'rm -rf ~', before: 'stop' } });
  expect(setUp().run('lessons', 'add', '--as', 'memory', '--edits', '-', { input }).status).toBe(3);
});

test.each([
  ['git push', 'must be an object'],
  [{}, 'exactly one'],
  [{ ...PUSH, ...LINT }, 'exactly one'],
  [[PUSH, { forbidd: 'a' }], 'cannot hold "forbidd"'],
  [{ require: 'make' }, 'together'],
  [{ ...PUSH, in: 'test' }, 'only with "forbid_text"'],
  [{ forbid_text: ' ' }, 'more than spaces'],
  [{ ...PUSH, package: '../api' }, 'from the project'],
  [{ ...PUSH, action: 'deny' }, 'block, ask or warn'],
  [{ forbid: ' ' }, 'one command'],
  [{ forbid: '--force' }, 'one command'],
  [{ require: 'a && b', before: 'stop' }, 'one command'],
  [{ forbid_edit: '../a' }, 'root'],
])('%j is refused with its fault', (check, fault) => {
  expect(() => checkEdits({ check })).toThrow(fault);
});
