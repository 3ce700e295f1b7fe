import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { claudeSession } from '../../support/records.js';
import { writeFile, writeProgram } from '../../support/scratch.js';

function withBacklog(config, reply = []) {
  const machine = createMachine().useModel(reply, { max_prompt_chars: 4000, ...config });
  const { user, agent } = claudeSession();
  machine.writeClaude(
    'a',
    Array.from({ length: 60 }, (_, n) => [user(`Request ${n}: ${'more words '.repeat(30)}`), agent('Done.')]),
  );
  return machine;
}

test('a pass stops at max_calls_per_run, and no prompt is too long or repeats a moment', async () => {
  const machine = withBacklog({ max_calls_per_run: 3 });
  expect(await machine.pass()).toMatchObject({ calls: 3, limit: 'max_calls_per_run', failed: false });
  await machine.configure({ max_calls_per_run: 40 }).pass();
  expect(Math.max(...machine.prompts().map((prompt) => prompt.length))).toBeLessThanOrEqual(4000);
  const requests = machine
    .prompts()
    .join()
    .match(/Request \d+/g);
  expect([requests.length, new Set(requests).size]).toEqual([60, 60]);
  expect(await machine.pass()).toMatchObject({ calls: 0, backlog: 0, limit: null });
});

test('the day’s cap survives a lost index, and ends at midnight', async () => {
  const machine = withBacklog({ max_calls_per_day: 2 });
  await machine.pass();
  rmSync(join(machine.paths.state, 'index.db'));
  expect(await machine.pass()).toMatchObject({ calls: 0, limit: 'max_calls_per_day' });
  machine.host.now = () => Date.now() + 25 * 3_600_000;
  expect(await machine.pass()).toMatchObject({ calls: 2 });
});

test('retries count as calls', async () => {
  const machine = withBacklog({ max_calls_per_run: 1 }, 'not JSON');
  expect(await machine.pass()).toMatchObject({ calls: 1, failed: true });
  expect(machine.prompts()).toHaveLength(1);
});

test('max_tokens_per_run is never passed', async () => {
  const summary = await withBacklog({ max_tokens_per_run: 6000 }).pass();
  expect(summary).toMatchObject({ limit: 'max_tokens_per_run' });
  expect(summary.calls).toBeGreaterThan(0);
  expect(summary.tokens).toBeLessThanOrEqual(6000);
});

test('max_usd_per_day holds although calls cost far more than was estimated', async () => {
  const machine = withBacklog({ mining_backend: 'claude_cli', max_usd_per_day: 2, concurrency: 4 });
  const result = {
    type: 'result',
    subtype: 'success',
    is_error: false,
    result: '[]',
    total_cost_usd: 0.9,
    usage: { input_tokens: 9, output_tokens: 1 },
  };
  writeProgram(
    join(machine.bin, 'claude'),
    `require('fs').readFileSync(0); console.log(${JSON.stringify(JSON.stringify(result))})`,
  );
  expect(await machine.pass()).toMatchObject({ calls: 2, limit: 'max_usd_per_day' });
  expect((await machine.status()).spend.today).toEqual({ calls: 2, tokens: 20, usd: 1.8 });
});

test('a request is in the ledger before it is sent', async () => {
  const peek = () =>
    require('node:fs').readFileSync(`${process.env.HOME}/.skillmine/state/usage.jsonl`, 'utf8').includes('"sent"')
      ? []
      : 'missing';
  const machine = withBacklog({ max_calls_per_run: 1 }, peek);
  await machine.pass();
  const [sent, done] = machine.journal('usage');
  expect([sent, done]).toMatchObject([{ status: 'sent' }, { status: 'ok', id: sent.id }]);
  expect(sent.tokens).toBeGreaterThan(done.tokens);
});

test('a released call that never ended still counts at its estimate', async () => {
  const machine = createMachine();
  const call = {
    v: 1,
    id: 'a',
    time: new Date().toISOString(),
    purpose: 'mine',
    backend: 'http',
    model: null,
    moments: [],
  };
  const line = { ...call, status: 'sent', estimated: true, tokens: 0, usd: 0, reserved: { tokens: 900, usd: 0.5 } };
  writeFile(join(machine.paths.state, 'usage.jsonl'), `${JSON.stringify(line)}\n`);
  expect((await machine.status()).spend.today).toEqual({ calls: 1, tokens: 900, usd: 0.5 });
});

test('--full pays for nothing again, and --remine does', async () => {
  const machine = createMachine().useModel([]);
  machine.correct('use pnpm');
  const calls = [];
  for (const options of [{}, { full: true }, { remine: true }]) calls.push((await machine.pass(options)).calls);
  expect(calls).toEqual([1, 0, 1]);
});

test('the newest turns go first, and the prompt of a headless run is no turn', async () => {
  const machine = createMachine().useModel([], { max_prompt_chars: 2000, concurrency: 1 });
  const long = (label) => `${label} ${'padding '.repeat(70)}`;
  const { user, agent, deny } = claudeSession();
  machine.writeClaude('a', [
    user(long('OPENER')),
    agent('Done.'),
    user(long('FOLLOWUP')),
    deny('rm a', long('REJECTION')),
  ]);
  machine.writeClaude('b', [claudeSession({ entrypoint: 'sdk-cli' }).user(long('HEADLESS'))]);
  await machine.pass();
  expect(
    machine
      .prompts()
      .join()
      .match(/[A-Z]{6,}(?= padding)/g),
  ).toEqual(['REJECTION', 'FOLLOWUP', 'OPENER']);
});

test('the prompt_file is added, and one that leaves no room is refused', async () => {
  const machine = withBacklog({ max_calls_per_run: 1, prompt_file: 'mine.md' });
  writeFile(join(machine.paths.home, 'mine.md'), '\ufeffWrite in French.\r\n');
  await machine.pass();
  expect(machine.prompts()[0]).toContain('The user adds:\nWrite in French.\n');
  writeFile(join(machine.paths.home, 'mine.md'), 'x'.repeat(5000));
  expect(machine.run()).toMatchObject({ status: 2, stderr: expect.stringContaining('max_prompt_chars') });
});

test('calls that a wrong clock dated in the future count neither against today nor as an outage', async () => {
  const machine = withBacklog({ max_calls_per_day: 4, max_wait_minutes: 0 }, 'not JSON');
  machine.host.now = () => Date.now() + 365 * 86_400_000;
  for (let pass = 0; pass < 2; pass++) await machine.pass();
  expect((await machine.status()).spend.today.calls).toBe(4);
  machine.host.now = Date.now;
  expect(await machine.useModel([]).pass({ unattended: true })).toMatchObject({ calls: 4, limit: 'max_calls_per_day' });
});
