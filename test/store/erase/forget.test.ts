import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds, needleFor } from '../../../src/store/erase/needle.js';
import { createMachine } from '../../support/machine.js';
import { claudeSession, draft, jsonl } from '../../support/records.js';
import { createReviewer } from '../../support/review.js';
import { scratchDir, writeFile } from '../../support/scratch.js';

const WORDS = 'No, deploy through Zanzibar "gateway" only';
const SECRET = draft({
  name: 'deploy-route',
  title: 'Deploy through the gateway',
  description: 'Routing of releases.',
  body: 'Go by zanzibar.',
  evidence: [WORDS],
});

async function withTwoProjects() {
  const machine = createMachine().useModel([draft(), SECRET]);
  machine.correct('No, use pnpm');
  const session = claudeSession({ cwd: '/work/acme', sessionId: 'session-7' });
  const records = [
    session.user('Ship it'),
    session.run('make ship'),
    session.user(WORDS),
    session.agent('Zanzibar it is.'),
  ];
  const file = machine.writeClaude('second', records);
  await machine.pass();
  return { machine, session, records, file };
}

test.each([
  ['--project', 'ACME'],
  ['--session', 'session-7'],
  ['--text', 'zanzibar'],
])('forget %s leaves no trace, and no reread brings it back', async (flag, value) => {
  const { machine, session, records, file } = await withTwoProjects();
  const { path } = machine.run('review', 'install', 'deploy-route', '--comment', 'zanzibar matters').json();
  writeFile(join(machine.paths.state, 'candidates.jsonl.torn'), '{"body":"zanzibar');
  writeFile(join(machine.paths.state, 'index.db.corrupt-1'), 'zanzibar');
  writeFile(join(machine.paths.state, 'sessions', 'a.json'), '{"skills":["zanzibar"]}');
  const log = writeFile(join(machine.paths.logs, 'daemon.log'), 'kept\nzanzibar in /work/acme, session-7\n');
  const spent = (await machine.status()).spend.total;

  expect(machine.run('forget', flag, value).status).toBe(2);
  expect(machine.candidates()).toHaveLength(2);
  expect(machine.run('forget', flag, value, '--yes').json()).toMatchObject({
    candidates: 1,
    lessons: 1,
    installed_files: [path],
  });
  expect(machine.stored().match(new RegExp(`zanzibar|${value}`, 'i'))?.[0]).toBeUndefined();
  expect([existsSync(path), readFileSync(log, 'utf8'), (await machine.status()).spend.total]).toEqual([
    true,
    'kept\n',
    spent,
  ]);
  expect(machine.journal('pending')).toMatchObject([{ name: 'use-pnpm-for-installs' }]);

  machine.useModel([]);
  appendFileSync(file, jsonl([session.agent('Still zanzibar.')]));
  await machine.pass();
  expect(machine.stored().match(/zanzibar/i)?.[0]).toBeUndefined();
  rmSync(join(machine.paths.state, 'index.db'));
  await machine.pass({ remine: true });
  expect(machine.stored().match(/zanzibar/i)?.[0]).toBeUndefined();
  expect(machine.prompts().slice(1).join()).not.toMatch(/zanzibar/i);
  expect(machine.said()).toContain('No, use pnpm');

  machine.writeClaude(
    'fork',
    records.flat().map((record) => ({ ...record, sessionId: 'fork' })),
  );
  await machine.pass();
  expect(machine.said()).not.toContain(WORDS);
});

test("a forgotten project's later sessions are read", async () => {
  const { machine } = await withTwoProjects();
  machine.run('forget', '--project', '/work/acme/', '--yes');
  machine.correct('No, tag it first', { cwd: '/work/acme', timestamp: new Date(Date.now() + 60_000).toISOString() });
  await machine.pass({ full: true });
  expect(machine.said()).toContain('No, tag it first');
  expect(machine.said()).not.toContain(WORDS);
});

test('a candidate that other sessions support loses only the forgotten quotes', async () => {
  const machine = createMachine().useModel([draft()]);
  for (const sessionId of ['first-session', 'other-session']) machine.correct('No, use pnpm', { sessionId });
  await machine.pass();
  const { source } = machine.candidates()[0];
  expect(machine.run('forget', '--session', source.session_id, '--yes').json()).toMatchObject({
    candidates: 0,
    quotes: 1,
  });
  expect(machine.candidates()).toMatchObject([{ occurrences: 1, status: 'pending' }]);
  expect(machine.stored()).not.toContain(source.session_id);
});

test('blank text is refused, and a word in common is not enough to be forgotten', async () => {
  const m = createReviewer();
  await m.queue();
  expect([m.run('forget', '--text', ' ', '--yes').status, m.run('forget', '--yes').status]).toEqual([2, 2]);
  expect(m.run('forget', '--project', 'pnpm', '--yes').json().candidates).toBe(0);
  expect(m.run('forget', '--text', 'pending', '--yes').json().candidates).toBe(0);
});

test('a forget that is killed holds at once, and the next command finishes it', async () => {
  const { machine } = await withTwoProjects();
  const kill = `const fs = require('fs'), sync = fs.fsyncSync;
    fs.fsyncSync = (file) => { sync(file); if (fs.existsSync(${JSON.stringify(join(machine.paths.state, 'forgotten.jsonl'))})) process.kill(process.pid, 'SIGKILL'); };`;
  const env = { ...machine.env, NODE_OPTIONS: `-r ${writeFile(join(scratchDir(), 'kill.cjs'), kill)}` };
  expect(machine.run('forget', '--text', 'zanzibar', '--yes', { env }).status).toBeNull();
  expect(machine.stored()).toMatch(/zanzibar/i);
  expect(machine.run('review', 'count').json()).toMatchObject({ scratch: 1 });
  expect(machine.stored()).not.toMatch(/zanzibar/i);
});

test('a merged lesson goes with the project that its text is from, and the rest is mined again', async () => {
  const machine = createMachine().useModel([draft({ body: 'Install with pnpm; the Walrus merger needs it.' })]);
  machine.correct('No, use pnpm, the Walrus merger needs it', { cwd: '/work/acme' });
  await machine.pass();
  machine.useModel([draft()]).correct('No, use pnpm');
  await machine.pass();
  expect(machine.run('forget', '--project', '/work/acme', '--yes').json()).toMatchObject({ candidates: 1 });
  await machine.pass();
  expect(machine.stored()).not.toMatch(/walrus/i);
  expect(machine.candidates()).toMatchObject([{ occurrences: 1, body: draft().body }]);
});

test.each([
  ['an error that quotes a reply', () => 'The user says never to touch the Walrus table.'],
  ['a draft with no quote', [draft({ body: 'Leave the Walrus table alone.', evidence: ['made up entirely'] })]],
  ['a draft that quotes another project', [draft({ body: 'Use pnpm, and leave the Walrus table alone.' })]],
])('forget clears %s', async (_, reply) => {
  const machine = createMachine().useModel(reply);
  machine.correct('No, never touch the Walrus table', { cwd: '/work/acme' });
  machine.correct('No, use pnpm');
  await machine.pass();
  machine.run('forget', '--project', '/work/acme', '--yes');
  expect(machine.stored()).not.toMatch(/walrus/i);
});

test('a needle is found exactly where a plain search finds its text', () => {
  const text = (minLength) =>
    fc.string({ unit: fc.constantFrom('a', 'B', 'é', '語'), minLength, maxLength: minLength * 4 });
  fc.assert(
    fc.property(text(1), text(8), (needle, hay) => holds(hay, needleFor(needle)) === hay.includes(needle)),
    { seed: 1, numRuns: 500 },
  );
});

test('forgotten text leaves the recurring sequences that were drawn from it', async () => {
  const machine = createMachine().useModel([]);
  for (let count = 0; count < 3; count += 1) {
    const { id, user, run, agent } = claudeSession();
    const steps = ['terraform plan -out plan.bin', 'zanzibar-cli verify plan.bin', 'terraform apply plan.bin'];
    machine.writeClaude(id, [user('Roll it out'), ...steps.map((command) => run(command)), agent('Done.')]);
  }
  await machine.pass();
  expect(machine.query("SELECT * FROM moments WHERE kind = 'sequence'")).toHaveLength(1);
  expect(machine.run('forget', '--text', 'zanzibar', '--yes').status).toBe(0);
  expect(machine.stored().match(/zanzibar/i)?.[0]).toBeUndefined();
  await machine.pass({ full: true });
  expect(machine.stored().match(/zanzibar/i)?.[0]).toBeUndefined();
});
