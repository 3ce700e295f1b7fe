import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runOnTerminal, script } from '../support/capture.js';
import { createMachine } from '../support/machine.js';

const LOST = 'has lost the text of 1 session';

async function afterDamage(damage, isTranscriptGone) {
  const machine = createMachine({ max_calls_per_run: 0 });
  const [file] = [machine.correct('use pnpm'), machine.correct('never amend')];
  await machine.pass();
  if (isTranscriptGone) rmSync(file);
  damage(join(machine.paths.state, 'index.db'));
  // Any command may be the one that finds the damage.
  machine.run('review', 'count');
  expect((await machine.status()).problems).toEqual([expect.stringContaining('To read your sessions again')]);
  return machine;
}

test.each([
  ['corrupt', (path) => writeFileSync(path, 'junk '.repeat(2000))],
  ['deleted', (path) => rmSync(path)],
])('what a %s index has lost is told everywhere, and again while nobody looks', async (_, damage) => {
  const machine = await afterDamage(damage, true);
  for (const args of [['repeats'], [], [], ['--status'], ['doctor'], ['review', 'list']]) {
    const { stdout, stderr } = machine.run(...args);
    expect((stdout + stderr).split(LOST)).toHaveLength(2);
  }
  expect((await machine.status()).problems).toEqual([expect.stringContaining(LOST)]);
});

test('a rebuild that loses nothing is no problem', async () => {
  const machine = await afterDamage(rmSync, false);
  expect([(await machine.pass()).problems, (await machine.status()).problems]).toEqual([[], []]);
});

test.skipIf(!script)('the notice ends when a person has seen it, and not an agent', async () => {
  const machine = await afterDamage(rmSync, true);
  for (const env of [{ CLAUDECODE: '1' }, {}])
    expect((await runOnTerminal(machine, '', [], env)).screen).toContain(LOST);
  expect((await machine.status()).problems).toEqual([]);
});
