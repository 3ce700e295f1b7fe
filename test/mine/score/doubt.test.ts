import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { startServer } from '../../support/model-server.js';
import { draft } from '../../support/records.js';

async function minedLocally(candidates, said = ['No, use pnpm']) {
  const server = await startServer(() => ({ choices: [{ message: { content: JSON.stringify({ candidates }) } }] }));
  const llm = { provider: 'openai', base_url: server.url, context_tokens: 2048 };
  const machine = createMachine({ mining_backend: 'http', ack_command_backend: true, model_judge: false, llm });
  for (const words of said) machine.correct(words);
  await machine.pass();
  return { machine, server, doubts: machine.candidates().map(({ signals }) => signals.doubt) };
}

test('prompt and reply fit the context, and the reply is bounded and quotes first', async () => {
  const said = Array.from({ length: 20 }, (_, index) => `Correction ${index}: ${'mind the gap '.repeat(30)}`);
  const { server } = await minedLocally([], said);
  expect(server.requests.length).toBeGreaterThan(1);
  for (const { body } of server.requests) {
    expect(body.messages.map(({ content }) => content).join('').length / 3 + body.max_tokens).toBeLessThan(2048);
    const { maxItems, items } = body.response_format.json_schema.schema.properties.candidates;
    expect([maxItems, Object.keys(items.properties)[0]]).toEqual([3, 'evidence']);
  }
});

test.each([
  ['is not about', { title: 'Back up the database', body: 'Dump it each night.' }],
  ['repeats the mining instructions', { title: 'Standing preferences, corrections' }],
  ['says nothing', { body: 'Markdown' }],
])('a local model’s draft stays in scratch when it %s', async (doubt, changes) => {
  const { machine, doubts } = await minedLocally([draft(changes)]);
  expect([doubts, machine.journal('pending')]).toEqual([[expect.stringContaining(doubt)], []]);
});

test('one quote yields one lesson, and one reply three', async () => {
  const tools = ['pnpm', 'ripgrep', 'ripgrep', 'vitest', 'podman'];
  const drafts = tools.map((tool, index) => {
    const title = index === 2 ? 'Add a date library' : `Prefer ${tool}`;
    return draft({
      name: `n${index}`,
      title,
      description: title,
      body: `${title}, as ${tool} is fast.`,
      evidence: [`use ${tool}`],
    });
  });
  const { machine, doubts } = await minedLocally(drafts, ['use pnpm', 'use ripgrep', 'use vitest', 'use podman']);
  expect(doubts.map(Boolean)).toEqual([false, false, true, false, true]);
  expect(machine.journal('pending')).toHaveLength(3);
});
