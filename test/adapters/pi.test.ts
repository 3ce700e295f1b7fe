import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusedIn } from '../../src/find/themes/wordings.js';
import { jsonl } from '../support/records.js';
import { writeFile } from '../support/scratch.js';
import { createReader, momentOf, START, taskOf } from '../support/sources.js';

let time = START;
const header = (id) => ({ type: 'session', version: 3, id, cwd: '/work/shop' });
const entry = (message) => ({ type: 'message', message: { ...message, timestamp: ++time } });
const user = (text) => entry({ role: 'user', content: [{ type: 'text', text }] });
const agent = (text, stopReason = 'stop') =>
  entry({ role: 'assistant', content: [{ type: 'text', text }], stopReason });
const tool = (name, input, content = '', isError = false) => [
  entry({ role: 'assistant', content: [{ type: 'toolCall', id: 'c', name, arguments: input }], stopReason: 'toolUse' }),
  entry({ role: 'toolResult', toolCallId: 'c', content, isError }),
];
const write = (machine, name, records, folder = '.pi/agent/sessions/--work-shop--') =>
  writeFile(join(machine.home, folder, `${name}.jsonl`), jsonl(records.flat()));

test('words, failures, edits, skills, steering and interruptions are read, and injected text is not', async () => {
  const machine = createReader();
  write(machine, 'a', [
    header('a'),
    user('<file name="/a.xml">\n<file name="x">y</file> attached\n</file>\nFix the <file> tag'),
    { type: 'custom_message', content: 'injected by an extension' },
    entry({ role: 'custom', content: 'injected by an extension' }),
    { type: 'compaction', summary: 'injected summary' },
    tool('bash', { command: 'npm test' }, 'Error: no env\n\nCommand exited with code 1', true),
    tool('edit', { path: 'cart.ts', edits: [{ newText: 'b' }] }),
    tool('bash', { command: 'ENV=1 npm test' }),
    user('keep it short'),
    tool('bash', { command: 'npm run build' }, 'Command aborted', true),
    agent('', 'aborted'),
    user('<skill name="shop-tests" location="/s/SKILL.md">\ninjected body\n</skill>\n\ncart only'),
    user('<skillmine-context>injected lesson</skillmine-context>'),
  ]);
  await machine.pass();
  expect(machine.said()).toEqual(['Fix the <file> tag', 'keep it short', 'cart only']);
  expect(machine.query('SELECT count(*) AS n FROM tasks')).toEqual([{ n: 2 }]);
  expect(taskOf(machine, 'Fix the <file> tag')).toMatchObject({
    files: '["cart.ts"]',
    tool_errors: 1,
    origin: 'local',
  });
  expect(taskOf(machine, 'cart only')).toMatchObject({ skills: '["shop-tests"]', project_path: '/work/shop' });
  expect(refusedIn(momentOf(machine, 'cart only'))).not.toBe('');
  expect(JSON.parse(taskOf(machine, 'Fix the <file> tag').failures)).toMatchObject([{ command: 'npm test' }]);
  expect(machine.stored()).not.toMatch(/injected|attached/);
});

test('history counts once after a fork or a migration, and the same words said again count twice', async () => {
  const machine = createReader();
  const history = [user('use pnpm'), agent('Done')];
  write(machine, 'a', [header('a'), history]);
  await machine.pass();
  const migrated = history.map((each, index) => ({ ...each, id: `id${index}` }));
  write(machine, 'a', [header('a'), migrated]);
  write(machine, 'b', [header('b'), migrated, user('use pnpm')]);
  await machine.pass();
  expect(machine.moments().map(({ session }) => session)).toEqual(['a', 'b']);
});

test('a subagent’s run is no person’s', async () => {
  const machine = createReader();
  const parent = '01a2acd2-4685-72e8-b85c-d5fb0694d0b0';
  write(machine, `2026-01-05T10-49-51-495Z_${parent}/run-0/session`, [header('child'), user('List the callers')]);
  await machine.pass();
  expect(machine.said()).toEqual([]);
  expect(taskOf(machine, 'List the callers').session).toBe(parent);
});

test('sessions are found where the variables and the settings put them', async () => {
  const machine = createReader({ sources: ['pi'] });
  machine.env.PI_CODING_AGENT_DIR = '~/own';
  writeFile(join(machine.home, 'own/settings.json'), '{"sessionDir":"~/by settings"}');
  for (const folder of ['own/sessions', 'by settings', 'by variable']) {
    write(machine, 'a', [header(folder), user(`said in ${folder}`)], folder);
  }
  await machine.pass();
  expect(machine.said()).toEqual(['said in by settings', 'said in own/sessions']);
  machine.env.PI_CODING_AGENT_SESSION_DIR = join(machine.home, 'by variable');
  await machine.pass();
  expect(machine.said()).toContain('said in by variable');
});
