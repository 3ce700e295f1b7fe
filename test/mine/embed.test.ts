import { expect, test } from 'vitest';
import { writeConsent } from '../../src/store/consent.js';
import { createMachine } from '../support/machine.js';
import { startServer } from '../support/model-server.js';
import { draft } from '../support/records.js';

const alike = ({ input }) => ({
  data: input.map((_, index) => ({ index, embedding: [3, 4] })),
  usage: { prompt_tokens: 7 },
});
const chinese = draft({
  name: 'an-zhuang',
  title: '安装依赖的方式',
  description: '添加依赖时。',
  body: '通过 pnpm 添加。',
});

const lessonsSent = ({ requests }) => requests.map(({ body }) => body.input);

async function twoPasses(second, answer = alike, changes = {}) {
  const server = await startServer(answer);
  const embeddings = { base_url: server.url, model: 'small' };
  const machine = createMachine().useModel([draft()], { embeddings });
  machine.correct('No, use pnpm', { cwd: '/work/first' });
  await machine.pass();
  machine.useModel([second], changes).correct('again, use pnpm');
  return { machine, server, summary: await machine.pass() };
}

test('a duplicate in other words merges, at no cost in calls, and an idle pass sends nothing', async () => {
  const { machine, server, summary } = await twoPasses(chinese, alike, { max_calls_per_run: 1 });
  const [kept, folded] = machine.candidates();
  expect(kept).toMatchObject({ status: 'pending', occurrences: 2 });
  expect(folded).toMatchObject({ status: 'scratch', merged_into: kept.id });
  expect(summary).toMatchObject({ calls: 1, created: 0, merged: 1 });
  expect(machine.journal('usage').at(-1)).toMatchObject({ purpose: 'embed', status: 'ok', tokens: 7 });
  const paths = server.requests.map(({ path }) => path);
  await machine.pass();
  expect([new Set(paths), server.requests.length]).toEqual([new Set(['/v1/embeddings']), paths.length]);
});

test('a later duplicate of the merged wording reaches the candidate that was kept', async () => {
  const { machine } = await twoPasses(chinese);
  machine.correct('once more: use pnpm');
  await machine.pass();
  expect(machine.journal('pending')).toMatchObject([{ occurrences: 3 }]);
});

test('opposites stay apart however alike their vectors, and known text is not embedded twice', async () => {
  const { machine, server } = await twoPasses(draft({ name: 'no', title: 'Never use pnpm', body: 'Do not use pnpm.' }));
  expect(machine.journal('pending').map(({ conflicts }) => conflicts.length)).toEqual([1, 1]);
  machine.useModel([chinese]).correct('so, do not use pnpm');
  await machine.pass();
  expect(lessonsSent(server).map(({ length }) => length)).toEqual([2, 1]);
});

test.each([
  ['an error', () => 500],
  ['too few vectors', () => ({ data: [{ embedding: [1] }] })],
  ['vectors of zeros', ({ input }) => ({ data: input.map(() => ({ embedding: [0, 0] })) })],
])('an endpoint that gives %s loses nothing and fails no pass', async (_, answer) => {
  const { machine, summary } = await twoPasses(chinese, answer);
  expect(machine.journal('pending')).toHaveLength(2);
  expect(summary).toMatchObject({ failed: false, problems: [expect.stringContaining('by their words alone')] });
});

test('an excluded project’s lesson is not sent, and a pattern added since is applied', async () => {
  expect(lessonsSent((await twoPasses(chinese, alike, { exclude_projects: ['first'] })).server)).toEqual([]);
  const { server } = await twoPasses(chinese, alike, { redact_patterns: ['whenever'] });
  expect(lessonsSent(server).join()).toMatch(/^(?!.*whenever)Install packages/s);
});

test('the endpoint needs the acknowledgement, and a refusal is kept', async () => {
  const server = await startServer(alike);
  const machine = createMachine({ mining_backend: 'rules', embeddings: { base_url: server.url, model: 'small' } });
  machine.correct('From now on, always use pnpm for installs.');
  machine.correct('From now on, never push to the release branch.');
  await expect(machine.pass()).rejects.toThrow('ack_command_backend');
  writeConsent(machine.paths, { embeddings: 'declined' });
  await machine.configure({ ack_command_backend: true }).pass();
  machine.correct('From now on, always write dates as ISO 8601.');
  await machine.pass();
  expect([machine.journal('pending').length, server.requests]).toEqual([3, []]);
});
