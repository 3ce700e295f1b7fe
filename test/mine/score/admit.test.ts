import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { claudeSession, draft, jsonl } from '../../support/records.js';

async function mined(drafts, config = {}) {
  const machine = createMachine().useModel(drafts, config);
  const file = machine.correct('No, use pnpm');
  await machine.pass();
  return { machine, file };
}

test('a quoted lesson becomes a pending candidate that points at its source', async () => {
  const { machine, file } = await mined([draft()]);
  const [candidate] = machine.journal('pending');
  expect(candidate).toMatchObject({
    v: 1,
    key: 'use-pnpm-for-installs',
    status: 'pending',
    surfaced: true,
    occurrences: 1,
  });
  expect(candidate.evidence).toMatchObject([
    { quote: 'use pnpm', agent: 'claude_code', project: '/work/shop', file, voice: 'user' },
  ]);
  expect(readFileSync(file, 'utf8').slice(candidate.evidence[0].offset).split('\n')[0]).toContain('No, use pnpm');
  expect(candidate.score).toMatchObject({ confidence: 0.82, utility: 0.761, outcome_quality: 0.675, composite: 0.791 });
});

test.each([
  ['an invented quote', { evidence: ['always deploy on Fridays'] }, 'none of its quotes'],
  ['no quote', { evidence: [] }, 'none of its quotes'],
  ['a word that proves nothing', { evidence: ['date'] }, 'none of its quotes'],
  ['a preference that quotes only the agent', { evidence: ['npm install dayjs'] }, "user's own words"],
  ['an automation seen once', { category: 'automation', evidence: ['npm install dayjs'] }, '1 of the 3 sessions'],
  ['low confidence', { llm_confidence: 0.3 }, 'not sure enough'],
  ['low utility', { llm_utility: 0.2 }, 'not look useful enough'],
])('a draft with %s stays in scratch', async (_, changes, reason) => {
  const { machine } = await mined([draft(changes)]);
  expect(machine.journal('pending')).toEqual([]);
  expect(machine.run('review', 'list', '--all').json()[0].held).toContain(reason);
});

test("a headless run's opening prompt is nobody's preference", async () => {
  const machine = createMachine().useModel([draft()]);
  const { user, agent } = claudeSession({ entrypoint: 'sdk-cli' });
  machine.writeClaude('nightly', [user('Update everything, and use pnpm'), agent('Done.')]);
  await machine.pass();
  expect([machine.candidates(), machine.prompts()]).toEqual([[], []]);
});

test('a quote is found whatever its case, label and spacing, and the stored text is the transcript’s', async () => {
  const { machine } = await mined([draft({ evidence: ['USER: no -- USE  pnpm!'] })]);
  expect(machine.candidates()[0].evidence).toMatchObject([{ quote: 'No, use pnpm', voice: 'user' }]);
});

test('commands that nobody ran are listed, and lower the confidence', async () => {
  const { machine } = await mined([
    draft({ body: 'Run `pnpm install <name>`, then:\n```sh\npnpm store prune --force\n```' }),
  ]);
  const [{ signals, score }] = machine.candidates();
  expect(signals.ungrounded_commands).toEqual(['pnpm store prune --force']);
  expect(score.confidence).toBe(0.75);
});

test('a repeat from another session adds evidence and raises the score', async () => {
  const { machine } = await mined([draft()]);
  const [before] = machine.candidates();
  machine.useModel([draft({ name: 'install-with-pnpm' })]).correct('again: use pnpm', { cwd: '/work/blog' });
  await machine.pass();
  expect(machine.journal('pending')).toMatchObject([{ id: before.id, occurrences: 2 }]);
  expect(machine.candidates()[0].score.composite).toBeGreaterThan(before.score.composite);
});

test('a repeat of a rejected candidate stays in scratch', async () => {
  const { machine } = await mined([draft()]);
  appendFileSync(
    join(machine.paths.state, 'candidates.jsonl'),
    jsonl([{ ...machine.candidates()[0], status: 'rejected' }]),
  );
  for (const words of ['I said use pnpm', 'please use pnpm']) {
    machine.correct(words);
    await machine.pass();
  }
  expect(machine.candidates().map(({ status }) => status)).toEqual(['rejected', 'scratch']);
  expect(machine.journal('pending')).toEqual([]);
});

test('late feedback changes the score and buys no call', async () => {
  const machine = createMachine().useModel([draft()]);
  const { user, agent } = claudeSession();
  const file = machine.writeClaude('a', [user('use pnpm'), agent('Done.')]);
  await machine.pass();
  appendFileSync(file, jsonl([user('thanks')]));
  await machine.pass();
  expect(machine.candidates()[0].signals.measured_outcome).toBe(0.74);
  expect(machine.prompts()).toHaveLength(1);
});

test('the queue holds the best up to max_pending, and new ones are appended to its file', async () => {
  const other = {
    name: 'date-library',
    title: 'Prefer dayjs',
    description: 'For calendars.',
    body: 'Choose dayjs.',
    llm_utility: 0.6,
  };
  const { machine } = await mined([draft(other), draft()], { max_pending: 1 });
  const inode = () => statSync(join(machine.paths.state, 'pending.jsonl')).ino;
  const before = inode();
  expect(machine.journal('pending').map(({ name }) => name)).toEqual(['use-pnpm-for-installs']);
  await machine.configure({ max_pending: 5 }).pass();
  expect(machine.journal('pending').map(({ name }) => name)).toEqual(['use-pnpm-for-installs', 'date-library']);
  expect(inode()).toBe(before);
});

test.each([
  ['../../etc/Cron Job', /^etc-cron-job$/],
  ['Café déjà vu', /^cafe-deja-vu$/],
  ['用 pnpm 安装', /^yong-pnpm-an-zhuang$/],
  ['x'.repeat(100), /^x{64}$/],
])('the name %s becomes a safe folder name', async (name, expected) => {
  const { machine } = await mined([draft({ name })]);
  expect(machine.candidates()[0].name).toMatch(expected);
});

test('a command inside a long paste is not the user’s wish', async () => {
  const machine = createMachine().useModel([draft({ evidence: ['npm install dayjs'] })]);
  machine.correct(`Here is the log: npm install dayjs ${'and many more lines of output '.repeat(10)}`);
  await machine.pass();
  expect(machine.candidates()).toMatchObject([
    { status: 'scratch', evidence: [{ voice: 'agent' }, { voice: 'agent' }] },
  ]);
});

test('a request quoted from its task’s digest is the user’s words, and counts once', async () => {
  const machine = createMachine().useModel([draft()]);
  const { user, run, edit } = claudeSession();
  machine.writeClaude('a', [user('Add dayjs, and use pnpm'), edit('a.js', 'x'.repeat(800)), run('pnpm add dayjs')]);
  await machine.pass();
  expect(machine.prompts()[1]).toContain('ASKED: Add dayjs');
  expect(machine.candidates()).toMatchObject([{ status: 'pending', occurrences: 1 }]);
});

test.each(['/clones/shop', '/work/blog'])(
  'a lesson of /work/shop that is seen in %s too is not widened',
  async (cwd) => {
    const machine = createMachine().useModel([draft({ scope: 'project' })]);
    machine.correct('No, use pnpm');
    machine.correct('Please use pnpm', { cwd });
    await machine.pass();
    expect(machine.candidates()).toMatchObject([{ scope: 'project', occurrences: 2 }]);
  },
);

test('two projects’ own rules on one subject stay apart, and a shared one gains none of the other’s details', async () => {
  const own = (name, title, body) => draft({ name, title, description: title, body, scope: 'project' });
  const machine = createMachine().useModel([
    own('push-review-fixes', 'After fixing review findings, commit and push the fixes', 'Push them.'),
  ]);
  machine.correct('use pnpm');
  await machine.pass();
  machine.useModel([
    own('split-review-fixes', 'Address review findings in small separate commits', 'Commit the fix, then its test.'),
    own(
      'push-review-fixes',
      'After fixing review findings, commit and push the fixes',
      'Push them.\n\nThen update the blog editor’s weekly calendar.',
    ),
  ]);
  machine.correct('use pnpm', { cwd: '/work/blog' });
  await machine.pass();
  expect(machine.candidates()).toMatchObject([
    { name: 'push-review-fixes', scope: 'project', body: 'Push them.' },
    { name: 'split-review-fixes', scope: 'project' },
  ]);
});

test('a lesson that only retells the agent’s routine in one session is worth less', async () => {
  const { machine } = await mined([draft({ category: 'workflow', evidence: ['npm install dayjs'] })]);
  expect(machine.candidates()[0].score.parts['utility.own_routine']).toBe(-0.15);
});
