import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { startServer } from '../../support/model-server.js';
import { RULES, work } from '../../support/patterns.js';
import { repeatsOf } from '../../support/themes.js';

const WORDINGS = ['summarise our progress', 'recap where matters stand', '总结目前的进度', 'write a status overview'];

/** The four wordings get one vector, and any other text gets one of its own. */
async function setUp(config = {}) {
  const others = [''];
  const axisOf = (text) => (WORDINGS.includes(text) ? 0 : others.push(text) - 1);
  const server = await startServer(({ input }) => ({
    data: input.map(axisOf).map((axis) => ({ embedding: Array.from({ length: 32 }, (_, at) => Number(at === axis)) })),
  }));
  const embeddings = { base_url: server.url, model: 'small' };
  const machine = createMachine({ ...RULES, ack_command_backend: true, embeddings, ...config });
  for (const [at, request] of WORDINGS.entries()) work(machine, [], { request, cwd: `/work/client${at}` });
  return { machine, sent: () => server.requests.flatMap(({ body }) => body.input) };
}

test('wordings that share no word become one theme, and each turn is sent once', async () => {
  const { machine, sent } = await setUp();
  expect([repeatsOf(machine), sent()]).toEqual([[], []]);
  await machine.pass();
  await machine.pass();
  expect(repeatsOf(machine)).toMatchObject([{ sessions: 4 }]);
  expect(sent().toSorted()).toEqual(WORDINGS.toSorted());
});

test('an excluded project’s turn is not sent', async () => {
  const { machine, sent } = await setUp({ exclude_projects: ['client0'] });
  await machine.pass();
  expect(sent().toSorted()).toEqual(WORDINGS.slice(1).toSorted());
});

test('an earlier "no" to sending turns still holds', async () => {
  const { machine, sent } = await setUp();
  repeatsOf(machine);
  writeFileSync(
    join(machine.paths.state, 'consent.json'),
    JSON.stringify({ v: 1, backends: { embeddings: 'allowed', 'embeddings of turns': 'declined' } }),
  );
  await machine.pass();
  expect(sent()).toEqual([]);
});
