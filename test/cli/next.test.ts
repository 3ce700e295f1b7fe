import { expect, test } from 'vitest';
import { runOnTerminal, script } from '../support/capture.js';
import { createMachine } from '../support/machine.js';

const nextIn = (text) => /^Next: [^"]*"(skillmine[^"]*)"/.exec(text.trimEnd().split('\n').at(-1))?.[1];

function withCorrection() {
  const machine = createMachine({ mining_backend: 'rules' });
  machine.correct('From now on, use pnpm for installs.');
  return machine;
}

test.skipIf(!script)('each command ends by naming the next, from repeats to the service', async () => {
  const machine = withCorrection();
  const after = async (line) => nextIn((await runOnTerminal(machine, line)).screen);
  expect(await after('repeats')).toBe('skillmine');
  expect(await after('--status')).toBe('skillmine');
  expect(await after('')).toBe('skillmine review');
  expect(await after(`review install ${machine.candidates()[0].id}`)).toBe('skillmine connect');
  expect(await after('connect')).toBe('skillmine service install');
  expect(await after('review')).toBe('skillmine service install');
});

test('JSON comes with no advice', () => {
  const machine = withCorrection();
  for (const line of ['repeats --json', '--json', '--status --json', 'review list', 'connect --json']) {
    const { stderr, json } = machine.run(...line.split(' '));
    expect([stderr, typeof json()]).toEqual(['', 'object']);
  }
});

test('the help groups its commands, the everyday ones first and those for scripts last', () => {
  const { stdout } = createMachine().run('--help');
  expect(stdout).toMatch(/\nEveryday:\n {2}repeats .*\n {2}mistakes .*\n {2}review /);
  expect(stdout.slice(stdout.indexOf('Everyday:'))).toMatch(/\nSet-up:\n[\s\S]*\n {2}hook .*\n$/);
});
