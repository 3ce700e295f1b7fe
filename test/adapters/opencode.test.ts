import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { source } from '../../adapters/opencode/source.js';
import { refusedIn } from '../../src/find/themes/wordings.js';
import { scratchDir, writeFile } from '../support/scratch.js';
import { createReader, fixesIn, foundBy, momentOf, openOpenCode, START, taskOf } from '../support/sources.js';

const tool = (name, input, state) => ({
  type: 'tool',
  tool: name,
  callID: JSON.stringify(input),
  state: { input, ...state },
});
const bash = (command, exit, output = '') =>
  tool('bash', { command }, { status: 'completed', output, metadata: { exit } });
const refused = (command, error) => tool('bash', { command }, { status: 'error', error });
const REJECTED = 'The user rejected permission to use this specific tool call';
const filesBeside = (path) =>
  readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name), 'base64')]);

function setUp(config = {}) {
  const machine = createReader(config);
  return { machine, client: openOpenCode(machine) };
}

test('exit codes, patches and skills are read, and injected text is not the user’s', async () => {
  const { machine, client } = setUp();
  const { user, agent, message } = client.session('ses_a');
  user(
    'Fix the cart',
    { type: 'text', synthetic: true, text: 'Called the Read tool' },
    '<skillmine-context>Use yarn</skillmine-context>',
  );
  agent(bash('npm test', 1, 'Error: SHOP_ENV is not set'), bash('SHOP_ENV=test npm test', 0));
  const patchText = '*** Begin Patch\n*** Update File: /work/shop/cart.ts\n+a\n*** End Patch';
  agent(
    tool('apply_patch', { patchText }, { status: 'completed' }),
    tool('skill', { name: 'shop-tests' }, { status: 'completed' }),
  );
  user({ type: 'compaction' });
  message({ role: 'assistant', summary: true }, ['A summary of old work']);
  await machine.pass();
  expect(machine.said()).toEqual(['Fix the cart']);
  expect(fixesIn(machine)).toEqual([expect.stringContaining('SHOP_ENV is not set')]);
  expect(taskOf(machine, 'Fix the cart')).toMatchObject({
    files: '["cart.ts"]',
    skills: '["shop-tests"]',
    origin: 'local',
  });
  expect(machine.stored()).not.toMatch(/Use yarn|Called the Read|old work/);
});

test('a refusal’s reason, an answer and an interruption are the person’s, and a rule’s refusal is not', async () => {
  const { machine, client } = setUp();
  const { user, agent, message } = client.session('ses_a');
  user('Add a library');
  agent(refused('npm i dayjs', `${REJECTED} with the following feedback: use pnpm`));
  const questions = [{ question: 'Which one?' }];
  agent(tool('question', { questions }, { status: 'completed', metadata: { answers: [['date-fns, as elsewhere']] } }));
  message({ role: 'assistant', error: { name: 'MessageAbortedError' } }, ['Starting']);
  user('leave the lock file alone');
  agent(refused('rm -r dist', 'The user has specified a rule which prevents you from using this specific tool call.'));
  user('now the docs');
  await machine.pass();
  expect(momentOf(machine, 'use pnpm').lines).toContainEqual(['denied', 'npm i dayjs']);
  expect(momentOf(machine, 'date-fns, as elsewhere').lines).toContainEqual(['agent', 'Which one?']);
  expect(refusedIn(momentOf(machine, 'leave the lock file alone'))).not.toBe('');
  expect(refusedIn(momentOf(machine, 'now the docs'))).toBe('');
});

test('a subagent’s brief and a script’s prompt are not the user’s words, and a fork’s history counts once', async () => {
  const { machine, client } = setUp();
  for (const id of ['ses_first', 'ses_fork']) {
    client.time = START;
    const { user, agent } = client.session(id);
    user('use pnpm');
    agent('Done');
    user(`go on in ${id}`);
  }
  client.session('ses_child', { parent: 'ses_first' }).user('List the callers');
  const permission = JSON.stringify([{ permission: 'question', action: 'deny' }]);
  client.session('ses_script', { permission }).user('"Write the \\"nightly\\" report"');
  client.time -= 1000;
  client.session('ses_script_fork').user('"Write the \\"nightly\\" report"');
  await machine.pass();
  expect(machine.said().sort()).toEqual(['go on in ses_first', 'go on in ses_fork', 'use pnpm']);
  expect(momentOf(machine, 'use pnpm').session).toBe('ses_first');
  expect(taskOf(machine, 'List the callers').session).toBe('ses_first');
  expect(taskOf(machine, 'Write the "nightly" report').session).toMatch(/^ses_script/);
});

test('a skill that the client writes out is a use of it, and not the user’s words', async () => {
  const { machine, client } = setUp();
  client
    .session('ses_skill')
    .user('Feed the heron daily.\n\nBase directory for this skill: file:///skills/heron\nPaths are relative.');
  await machine.pass();
  expect([machine.said(), machine.query('SELECT skills FROM tasks')]).toEqual([[], [{ skills: '["heron"]' }]]);
});

test('a session read as it grows gives what it gives when read at once', async () => {
  const found = [];
  for (const often of [true, false]) {
    const { machine, client } = setUp();
    const step = () => often && machine.pass();
    const { user, agent, message } = client.session('ses_a');
    user('Fix the cart');
    await step();
    agent(bash('npm test', 1, 'Error: no env'));
    const time = { created: client.time + 1000 };
    const pending = tool('bash', {}, { status: 'pending' });
    const reply = message({ role: 'assistant', time }, ['I wi', pending, bash('CI=1 npm test', 0)]);
    await step();
    user('and keep it short');
    await step();
    client.rewrite('part', reply.parts[0], { type: 'text', text: 'I will set the variable.' });
    client.rewrite('part', reply.parts[1], bash('ENV=1 npm test', 0));
    await step();
    client.rewrite('message', reply.key, { role: 'assistant', time: { ...time, completed: client.time + 10 } });
    agent('Done');
    user('that is still wrong');
    await machine.pass();
    found.push(foundBy(machine));
  }
  expect(found[0]).toEqual(found[1]);
  expect([found[0].tasks.length, found[0].moments.length]).toEqual([2, 3]);
});

test('only changed sessions are decoded, an idle pass opens nothing, and --full reads all', async () => {
  const { machine, client } = setUp();
  client.session('ses_old').user('use pnpm');
  const { user } = client.session('ses_new');
  user('use vitest');
  await machine.pass();
  const opened = vi.spyOn(source.mutable, 'sessions');
  const begun = vi.spyOn(source, 'begin');
  await machine.pass();
  expect(opened).not.toHaveBeenCalled();
  user('use biome');
  await machine.pass();
  expect(begun).toHaveBeenCalledTimes(1);
  await machine.pass({ full: true });
  expect(begun).toHaveBeenCalledTimes(3);
  expect(machine.said()).toHaveLength(3);
  vi.restoreAllMocks();
});

test('each session settles by its own last change', async () => {
  const { machine, client } = setUp();
  client.session('ses_old').user('use pnpm');
  client.time += 3_600_000;
  client.session('ses_new').user('use vitest');
  await machine.pass();
  expect(taskOf(machine, 'use pnpm').quiet_since).toBe(START + 1000);
  expect(taskOf(machine, 'use vitest').quiet_since).toBe(client.time);
});

test.each(['locked by the client', 'closed'])(
  'a database that is %s is read, and left exactly as it was',
  async (state) => {
    const { machine, client } = setUp();
    client.session('ses_a').user('use pnpm');
    if (state === 'closed') client.db.close();
    else client.db.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; UPDATE part SET data = '{}'");
    const before = filesBeside(client.path);
    expect((await machine.pass()).problems).toEqual([]);
    expect(machine.said()).toEqual(['use pnpm']);
    expect(filesBeside(client.path)).toEqual(before);
    expect(existsSync(join(machine.paths.state, 'reading'))).toBe(false);
  },
);

test('nothing is lost while another process writes and checkpoints', async () => {
  const { machine, client } = setUp();
  client.session('ses_a');
  client.db.close();
  const script = `const db = new (require('better-sqlite3'))(process.argv[1], { timeout: 0 });
    db.pragma('wal_autocheckpoint = 40');
    const write = db.transaction((n) => {
      db.prepare("INSERT INTO message VALUES (?, 'ses_a', ?, ?, ?)").run('m' + n, n, n, '{"role":"user"}');
      db.prepare("INSERT INTO part VALUES (?, ?, 'ses_a', ?, ?, ?)").run('p' + n, 'm' + n, n, n, JSON.stringify({ type: 'text', text: 'use tool ' + n }));
    });
    (function next(n) { write(n); if (n < 300) setTimeout(next, 2, n + 1); })(1);`;
  const writer = spawn(process.execPath, ['-e', script, client.path], { env: {}, stdio: 'inherit' });
  const exit = once(writer, 'exit');
  const problems = [];
  while (writer.exitCode === null)
    problems.push(...(await machine.pass()).problems, ...(await new Promise((done) => setTimeout(done, 5, []))));
  expect(await exit).toEqual([0, null]);
  await machine.pass();
  expect(problems.filter((problem) => !problem.includes('kept changing'))).toEqual([]);
  expect(machine.said()).toHaveLength(300);
});

test('an excluded project is not stored, and a damaged row costs only itself', async () => {
  const { machine, client } = setUp({ exclude_projects: ['secret'] });
  client.session('ses_a', { directory: '/work/secret' }).user('the merger plan');
  const { parts } = client.session('ses_b').user('torn', 'use pnpm');
  client.db.prepare("UPDATE part SET data = '{\"ty' WHERE id = ?").run(parts[0]);
  await machine.pass();
  expect(machine.said()).toEqual(['use pnpm']);
  expect(machine.stored()).not.toContain('merger');
  expect((await machine.status()).sources).toContainEqual({ name: 'opencode', files: 1, tasks: 1, skipped_lines: 1 });
});

test.each([
  ['another schema', 'ALTER TABLE part RENAME COLUMN data TO body', /not an OpenCode database of a known form/],
  ['other JSON', `UPDATE message SET data = '{"author":"person"}'`, /1 of its sessions are of an unknown form/],
  [
    'sessions in another table',
    "CREATE TABLE session_message (session_id, type); INSERT INTO session_message VALUES ('ses_b', 'assistant')",
    /1 of its sessions are of an unknown form/,
  ],
])('a database with %s is a problem at every pass', async (_, change, problem) => {
  const { machine, client } = setUp();
  client.session('ses_a').user('use pnpm');
  client.db.exec(change);
  await machine.pass();
  expect((await machine.pass()).problems).toEqual([expect.stringMatching(problem)]);
  expect((await machine.status()).problems).toEqual([expect.stringMatching(problem)]);
});

test('a file that is no database is reported, and is not taken for a corrupt index', async () => {
  const machine = createReader();
  writeFile(join(machine.home, '.local/share/opencode/opencode.db'), 'not a database '.repeat(100));
  machine.correct('use pnpm');
  expect((await machine.pass()).problems).toEqual([expect.stringMatching(/opencode\.db: it is damaged/)]);
  expect(machine.said()).toContain('use pnpm');
});

test('the old JSON folders are a problem until there is a database, wherever the variables put it', async () => {
  const machine = createReader();
  machine.env.XDG_DATA_HOME = scratchDir();
  const data = join(machine.env.XDG_DATA_HOME, 'opencode');
  writeFile(join(data, 'storage/session/global/ses_a.json'), '{}');
  writeFile(join(data, 'worktree/copy/opencode.db'), 'never searched');
  expect((await machine.pass()).problems).toEqual([expect.stringContaining('before OpenCode 1.2')]);
  machine.env.OPENCODE_DB = join(scratchDir(), 'my sessions.sqlite');
  openOpenCode(machine, join(data, 'opencode.db')).session('ses_a').user('use pnpm');
  openOpenCode(machine, machine.env.OPENCODE_DB).session('ses_b').user('use vitest');
  expect((await machine.pass()).problems).toEqual([]);
  expect(machine.said().sort()).toEqual(['use pnpm', 'use vitest']);
});

test('the built command reads the database too', () => {
  const { machine, client } = setUp();
  client.session('ses_a').user('use pnpm');
  expect(machine.run().status).toBe(0);
  expect(machine.said()).toEqual(['use pnpm']);
});
