import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createReviewer } from '../support/review.js';
import { createReader, fixesIn, foundBy, momentOf, openOpenCode, taskOf } from '../support/sources.js';

const tool = (name, input, state) => ({ type: 'tool', id: JSON.stringify(input), name, state: { input, ...state } });
const shell = (command, metadata, text = '') =>
  tool('shell', { command }, { status: 'completed', content: [{ type: 'text', text }], metadata });
const stopped = (command, type, message) => tool('shell', { command }, { status: 'error', error: { type, message } });

/** Adds version 2's tables. A database that version 2 made has no others. */
function upgrade(client, { fresh = false } = {}) {
  const { db } = client;
  db.exec(`CREATE TABLE session_v2 (id TEXT PRIMARY KEY, parent_id, directory, time_created);
    CREATE TABLE session_message (id TEXT PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);`);
  if (fresh) db.exec('DROP TABLE session; DROP TABLE message; DROP TABLE part');
  let seq = 0;
  return (session, { parent = null, directory = '/work/shop' } = {}) => {
    db.prepare('INSERT INTO session_v2 VALUES (?, ?, ?, ?)').run(session, parent, directory, client.time);
    const add = (type, fields, id = `new_${seq}`) => {
      client.time += 1000;
      const { time } = client;
      const data = JSON.stringify({ time: { created: time, completed: time + 500 }, ...fields });
      db.prepare('INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?, ?)').run(
        id,
        session,
        type,
        seq++,
        time,
        time,
        data,
      );
    };
    return {
      add,
      user: (text, more = {}) => add('user', { text, ...more }),
      agent: (...content) => add('assistant', { content, finish: 'tool-calls' }),
    };
  };
}

function setUp(config = {}) {
  const machine = createReader(config);
  return { machine, session: upgrade(openOpenCode(machine), { fresh: true }) };
}

test('exit codes, edits and skills are read, and neither injected text nor a brief is the user’s', async () => {
  const { machine, session } = setUp();
  const { add, user, agent } = session('ses_a');
  user('Fix the cart', { skills: [{ id: 'named', text: 'Injected skill' }] });
  for (const type of ['synthetic', 'system', 'compaction']) add(type, { text: 'Injected text' });
  agent(shell('npm test', { exit: 1 }, 'Error: SHOP_ENV is not set'));
  agent(shell('CI=1 npm test', { status: 'running' }), shell('SHOP_ENV=test npm test', { exit: 0 }));
  agent(tool('edit', { path: 'cart.ts', newString: 'a' }, { status: 'completed' }));
  agent(tool('skill', { id: 'chosen' }, { status: 'completed' }));
  session('ses_child', { parent: 'ses_a' }).user('List the callers');
  session('ses_script').user('"Write the nightly report"');
  expect((await machine.pass()).problems).toEqual([]);
  expect(machine.said()).toEqual(['Fix the cart']);
  expect(fixesIn(machine)).toEqual([expect.stringContaining('SHOP_ENV=test')]);
  expect(taskOf(machine, 'Fix the cart')).toMatchObject({
    files: '["cart.ts"]',
    skills: '["named","chosen"]',
    tool_errors: 1,
  });
  expect(taskOf(machine, 'List the callers').session).toBe('ses_a');
  expect(machine.stored()).not.toContain('Injected');
});

test('a person’s refusal and steering are theirs, and a rule’s refusal is not', async () => {
  const { machine, session } = setUp();
  const { add, user, agent } = session('ses_a');
  user('Add a library');
  agent(stopped('npm i dayjs', 'permission.rejected', 'use pnpm'));
  agent(stopped('rm a', 'permission.rejected', 'Permission denied: shell'));
  agent(stopped('rm b', 'permission.rejected', "Blocked by your organization's policy"));
  agent(stopped('rm c', 'permission.rejected', 'This non-interactive run cannot ask the user for permission.'));
  user('and pin its version');
  agent(stopped('rm -r dist', 'aborted', 'The user declined this tool call'));
  add('idle', { outcome: 'succeeded' });
  user('keep the build folder');
  await machine.pass();
  expect(machine.said().sort()).toEqual(['Add a library', 'and pin its version', 'keep the build folder', 'use pnpm']);
  expect(momentOf(machine, 'use pnpm').lines).toContainEqual(['denied', 'npm i dayjs']);
  expect(momentOf(machine, 'keep the build folder').lines).toContainEqual(['denied', 'rm -r dist']);
  expect(taskOf(machine, 'and pin its version')).toBeUndefined();
  expect(taskOf(machine, 'keep the build folder')).toBeDefined();
});

test('the upgrade’s copy of a session changes nothing, and what follows it is read', async () => {
  const machine = createReader();
  const client = openOpenCode(machine);
  const { key } = client.session('ses_a').user('use pnpm');
  client.session('ses_left').user('never copied over');
  await machine.pass();
  const before = foundBy(machine);
  const { add, user } = upgrade(client)('ses_a');
  add('user', { text: 'use pnpm' }, key);
  await machine.pass();
  expect(foundBy(machine)).toEqual(before);
  user('now the docs');
  await machine.pass();
  expect(machine.said().sort()).toEqual(['never copied over', 'now the docs', 'use pnpm']);
});

test('a session that was moved out of an excluded project keeps that part out, and a damaged row is counted', async () => {
  const { machine, session } = setUp({ exclude_projects: ['secret'] });
  const { add, user } = session('ses_a');
  user('the merger plan');
  add('location-switched', {
    location: { directory: '/work/shop' },
    previous: { location: { directory: '/work/secret' } },
  });
  add('assistant', { body: 'of an unknown form' });
  user('use pnpm');
  await machine.pass();
  expect(machine.said()).toEqual(['use pnpm']);
  expect(machine.stored()).not.toContain('merger');
  expect((await machine.status()).sources).toContainEqual(
    expect.objectContaining({ name: 'opencode', skipped_lines: 1 }),
  );
});

test('a rule goes to AGENTS.md once version 2 has run, since that reads no CLAUDE.md', () => {
  const m = createReviewer({ install_targets: ['claude_code', 'opencode'] });
  const add = (name) =>
    m.run(
      'lessons',
      'add',
      '--edits',
      m.editsFile({ name, body: `Keep ${name}.` }),
      '--as',
      'rule',
      '--scope',
      'global',
    );
  add('tabs');
  expect(existsSync(m.at('.config/opencode/AGENTS.md'))).toBe(false);
  mkdirSync(m.at('.local/share/opencode/shell'), { recursive: true });
  add('semicolons');
  expect(readFileSync(m.at('.config/opencode/AGENTS.md'), 'utf8')).toContain('Keep semicolons.');
});
