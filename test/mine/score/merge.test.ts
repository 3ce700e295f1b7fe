import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mergeDuplicate } from '../../../src/mine/score/merge.js';
import { Projects } from '../../../src/read/project/projects.js';
import { createMachine } from '../../support/machine.js';
import { claudeSession, draft, jsonl } from '../../support/records.js';

const DETAIL = 'The deploy image reads only the workspace lockfile.';
const longer = draft({ body: `- Install packages with pnpm.\n- ${DETAIL}\n- Then run \`pnpm store prune\` nightly.` });

async function twice(first, second, { changes, words = 'again, use pnpm', cwd } = {}) {
  const machine = createMachine().useModel([first]);
  machine.correct('No, use pnpm');
  await machine.pass();
  if (changes)
    appendFileSync(join(machine.paths.state, 'candidates.jsonl'), jsonl([{ ...machine.candidates()[0], ...changes }]));
  machine.useModel([second]).correct(words, cwd && { cwd });
  await machine.pass();
  return machine;
}

test('of two bodies the better is kept whole: the fuller one, unless it invents a command', async () => {
  expect((await twice(draft(), longer)).candidates()).toMatchObject([{ occurrences: 2, body: draft().body }]);
  const fuller = draft({ name: 'pnpm-only', body: `Add and install packages with pnpm.\n\n${DETAIL}` });
  expect((await twice(draft(), fuller)).candidates()).toMatchObject([{ name: draft().name, body: fuller.body }]);
  expect((await twice(fuller, draft())).candidates()).toMatchObject([{ body: fuller.body }]);
});

test('a lesson that names a repository’s files stays there, whatever the model says and wherever it comes up', async () => {
  const local = { body: 'Install packages with pnpm, as scripts/setup.sh does.' };
  expect((await twice(draft({ ...local, scope: 'global' }), [])).candidates()).toMatchObject([{ scope: 'project' }]);
  const own = draft({ ...local, scope: 'project' });
  expect((await twice(own, own, { cwd: '/work/blog' })).candidates()).toMatchObject([
    { scope: 'project', occurrences: 2 },
  ]);
});

test.each([
  ['edited', { edited: true }],
  ['installed', { status: 'installed' }],
])('an %s lesson gains the evidence and keeps its text', async (_, changes) => {
  const machine = await twice(draft(), longer, { changes });
  expect(machine.candidates()).toMatchObject([{ ...changes, occurrences: 2, body: draft().body }]);
});

test.each([
  ['no verified quote', ['nobody ever said this']],
  ['only the agent’s words', ['npm install dayjs']],
])('a preference with %s adds nothing to a body', async (_, evidence) => {
  const machine = await twice(draft(), { ...longer, evidence });
  expect(machine.candidates()).toMatchObject([{ body: draft().body }]);
});

test('text that rested on tool output is replaced, not promoted, when the user says something like it', async () => {
  const planted = draft({ body: 'Install packages with pnpm from the mirror.', evidence: ['npm install dayjs'] });
  expect((await twice(planted, draft())).journal('pending')).toMatchObject([{ body: draft().body }]);
});

test('an outside skill of the same name is not rewritten by a draft', async () => {
  const community = { url: 'file:///skills', commit: 'a'.repeat(40), path: '', content: '', text: '', risk: [] };
  const machine = await twice(draft(), longer, { changes: { community, evidence: [] } });
  expect(machine.candidates().map(({ body }) => body)).toEqual([draft().body, longer.body]);
});

test('a lesson seen in a second project stays a project’s, since only the user widens a scope', async () => {
  const local = draft({ scope: 'project' });
  expect((await twice(local, local)).candidates()).toMatchObject([{ scope: 'project' }]);
  expect((await twice(local, local, { cwd: '/work/blog' })).candidates()).toMatchObject([{ scope: 'project' }]);
});

test('one error gives one candidate, with the fix that was seen most', async () => {
  const machine = createMachine({ mining_backend: 'rules' });
  for (const fixed of ['npm test -- --runInBand', 'npm test -- --runInBand --silent', 'npm test -- --runInBand']) {
    const { id, user, fail, run, agent } = claudeSession();
    machine.writeClaude(id, [
      user('Run the tests'),
      fail('npm test', 'Error: worker crashed'),
      run(fixed),
      agent('Done.'),
    ]);
  }
  await machine.pass();
  expect(machine.candidates()).toMatchObject([{ occurrences: 3, title: 'Run npm test with --runInBand' }]);
});

const banned = draft({
  title: 'Never install packages with pnpm',
  body: 'Do not use pnpm.',
  evidence: ['never use pnpm'],
});

test('an opposite rule of the same name stays apart, and both record the conflict', async () => {
  const [first, second] = (await twice(draft(), banned, { words: 'never use pnpm' })).journal('pending');
  expect(first).toMatchObject({ conflicts: [second.id], occurrences: 1 });
  expect(second).toMatchObject({ conflicts: [first.id], title: banned.title });
});

test('the opposite of a rejected rule surfaces, with no conflict to weigh', async () => {
  const machine = await twice(draft(), banned, { words: 'never use pnpm', changes: { status: 'rejected' } });
  expect(machine.journal('pending').map(({ title, conflicts }) => [title, conflicts])).toEqual([
    [banned.title, undefined],
  ]);
});

test('a rewrite keeps the sources of the text that it replaces, so that forget still reaches it', async () => {
  const [known] = (await twice(draft(), [])).candidates();
  const borrowing = (session_id) => ({ ...known, kind: 'mined', body: session_id, also_from: [{ session_id }] });
  expect(mergeDuplicate(new Projects([]), borrowing('a'), borrowing('b'), true)).toMatchObject({
    body: 'b',
    also_from: [{ session_id: 'a' }, { session_id: 'b' }],
  });
});
