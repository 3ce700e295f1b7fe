import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusedIn } from '../../src/find/themes/wordings.js';
import { jsonl } from '../support/records.js';
import { scratchDir, writeFile } from '../support/scratch.js';
import { createReader, momentOf, taskOf } from '../support/sources.js';

const STAMP = '<timestamp>Monday, Jan 5, 2026, 3:04 PM (UTC+5:30)</timestamp>\n';
const record = (role, ...content) => ({ role, message: { content } });
const user = (text, before = '') =>
  record('user', { type: 'text', text: `${before}<user_query>\n${text}\n</user_query>` });
const agent = (text) => record('assistant', { type: 'text', text });
const tool = (name, input) => record('assistant', { type: 'tool_use', name, input });
const projectOf = (machine, folder) =>
  join(machine.home, '.cursor/projects', folder.replace(/[^a-zA-Z0-9]+/g, '-').replace(/^-|-$/g, ''));
const write = (machine, name, records, folder = '/gone/shop') =>
  writeFile(join(projectOf(machine, folder), 'agent-transcripts', `${name}.jsonl`), jsonl(records));

test('the query is the person’s, and what surrounds it, a hook’s follow-up and a subagent’s brief are not', async () => {
  const machine = createReader();
  const skill =
    '<manually_attached_skills>\nSkill Name: shop-tests\n<user_query>injected</user_query>\n</manually_attached_skills>';
  write(machine, 'a/a', [
    user('Fix the cart', STAMP + skill),
    tool('StrReplace', { path: 'cart.ts', new_string: 'b' }),
    tool('ApplyPatch', '*** Begin Patch\n*** Add File: tax.ts\n+a\n*** End Patch'),
    tool('Read', { path: '/skills/tax-rules/SKILL.md' }),
    tool('Shell', { command: 'npm test' }),
    agent('Testing.\n\n[REDACTED]'),
    { type: 'turn_ended', status: 'aborted' },
    user('use pnpm'),
    user('<skillmine-context>\ninjected lesson\n</skillmine-context>'),
    user('<skillmine-context>\ninjected and cut sh'),
    user('what is <skillmine-context> for?'),
  ]);
  write(machine, 'a/subagents/b', [user('List the callers')]);
  writeFile(join(projectOf(machine, '/gone/shop'), 'agent-tools/out.jsonl'), jsonl([user('injected output')]));
  await machine.pass();
  expect(machine.said()).toEqual(['Fix the cart', 'use pnpm', 'what is <skillmine-context> for?']);
  expect(taskOf(machine, 'Fix the cart')).toMatchObject({
    files: '["cart.ts","tax.ts"]',
    skills: '["shop-tests","tax-rules"]',
    time: '2026-01-05T09:34:00.000Z',
    origin: 'local',
  });
  expect(momentOf(machine, 'use pnpm').lines).toContainEqual(['agent', 'Testing.']);
  expect(refusedIn(momentOf(machine, 'use pnpm'))).not.toBe('');
  expect(taskOf(machine, 'List the callers').session).toBe('a');
  expect(machine.stored()).not.toContain('injected');
});

test('a duplicated chat counts once, and two chats that open alike count twice', async () => {
  const machine = createReader();
  for (const id of ['a', 'b']) write(machine, `${id}/${id}`, [user('use pnpm', STAMP), agent(id)]);
  for (const id of ['c', 'd']) write(machine, id, [user('use vitest'), agent('Done')]);
  await machine.pass();
  expect(machine.said()).toEqual(['use pnpm', 'use vitest', 'use vitest']);
});

test('the working folder is found on disk, and exclusions go by its real name', async () => {
  const machine = createReader({ exclude_projects: ['client_x/app'] });
  const root = scratchDir();
  for (const name of ['my shop.v2', 'client_x/app']) {
    mkdirSync(join(root, name), { recursive: true });
    write(machine, 'a/a', [user(`work on ${name}`)], join(root, name));
  }
  await machine.pass();
  expect(machine.moments().map((moment) => moment.project_path)).toEqual([join(root, 'my shop.v2')]);
});

test.each([
  ['is gone', []],
  ['has a namesake', ['a-b', 'a/b']],
  ['may lie under a name in another script', ['a-b', '客户/a-b']],
])('a folder that %s is read only while nothing is excluded', async (_, folders) => {
  const machine = createReader();
  const root = scratchDir();
  for (const name of folders) mkdirSync(join(root, name), { recursive: true });
  write(machine, 'a/a', [user('use pnpm')], join(root, 'a-b'));
  await machine.pass();
  expect(machine.said()).toEqual(['use pnpm']);
  await machine.useModel([], { exclude_projects: ['anything'], max_calls_per_run: 2 }).pass();
  expect([machine.said(), machine.prompts()]).toEqual([['use pnpm'], []]);
  rmSync(machine.paths.state, { recursive: true });
  await machine.pass();
  expect(machine.stored()).not.toContain('use pnpm');
});

test('a folder that is gone is still known if the CLI noted it', async () => {
  const machine = createReader({ scope: '/gone/shop' });
  write(machine, 'a/a', [user('use pnpm')]);
  writeFile(join(projectOf(machine, '/gone/shop'), '.workspace-trusted'), '{"workspacePath":"/gone/shop"}');
  await machine.pass();
  expect(momentOf(machine, 'use pnpm').project_path).toBe('/gone/shop');
});
