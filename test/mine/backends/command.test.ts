import { expect, test } from 'vitest';
import { createBackend } from '../../../src/mine/backends/create.js';
import { scratchBin } from '../../support/scratch.js';
import { ANSWER, CONFIG, fakeBackend, REQUEST } from './calls.js';

const HANG = 'setInterval(() => {}, 1000);';
const ask = (source, config) => fakeBackend('command', source, { config }).backend.complete(REQUEST);
const create = (mining_command) =>
  createBackend('command', { config: { ...CONFIG, mining_command }, env: { PATH: scratchBin() } });

test('the command gets the whole prompt, its arguments as they are, and the model', async () => {
  const args = ['-e', '$HOME & "x"', ''];
  const config = { mining_command: ['model', ...args] };
  const { backend, runs } = fakeBackend('command', `process.stdout.write('\\ufeff${ANSWER}')`, { config });
  expect(await backend.complete({ ...REQUEST, model: 'small' })).toEqual({ ok: true, text: ANSWER });
  const input = `${REQUEST.instructions}\n\n${REQUEST.input}`;
  expect(runs()).toMatchObject([
    { args, input, cwd: process.cwd(), env: { SKILLMINE_CHILD: '1', SKILLMINE_MODEL: 'small' } },
  ]);
});

test('a command need not read its input', async () => {
  const result = await create(['sh', '-c', 'echo []']).complete({ ...REQUEST, input: 'x'.repeat(4_000_000) });
  expect(result).toEqual({ ok: true, text: '[]\n' });
});

test.each([ANSWER, '[]', `Here:\n\`\`\`json\n${ANSWER}\n\`\`\``])(
  'the answer %j is kept if the command never exits',
  async (text) => {
    expect(await ask(`process.stdout.write(${JSON.stringify(text)}); ${HANG}`)).toEqual({ ok: true, text });
  },
);

test('a line of progress is not taken for the answer', async () => {
  const result = await ask(`print({ loading: true }); setTimeout(() => console.log('${ANSWER}'), 2500);`);
  expect(result.text).toContain(ANSWER);
});

test.each([
  ['timeout', `process.stdout.write('{"candidates":['); ${HANG}`],
  ['other', ''],
  ['other', `console.log('${ANSWER}'); process.exit(3)`],
  ['other', `for (;;) try { fs.writeSync(1, 'x'.repeat(65536)); } catch {}`],
  ['limit', `console.error('Rate limit reached'); process.exit(1)`],
  ['limit', `print({ type: 'result', is_error: true, result: 'Usage limit reached' })`],
  ['setup', `print({ error: { message: 'No', type: 'authentication_error' } })`],
])('a %s failure comes of `%s`', async (kind, source) => {
  expect((await ask(source, { mine_timeout_sec: kind === 'timeout' ? 1 : 60 })).failure.kind).toBe(kind);
});

test.each([[null], [['missing']], [['sh -c x']], [['./missing']]])('%j is a fault of the set-up', async (command) => {
  expect(await create(command).check()).toContain('mining_command');
  expect((await create(command).complete(REQUEST)).failure.kind).toBe('setup');
});
