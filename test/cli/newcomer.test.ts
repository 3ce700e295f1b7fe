// What a person tries in their first minutes.
import { expect, test } from 'vitest';
import { describeDoubts } from '../../src/cli/candidate-text.js';
import { createMachine } from '../support/machine.js';

const add = (machine, edits, ...flags) =>
  machine.run('lessons', 'add', '--as', 'memory', '--edits', '-', ...flags, { input: JSON.stringify(edits) });

test('a memory with only a name and a body is recalled by what its body says', () => {
  const machine = createMachine();
  add(machine, { name: 'lint-first', body: 'Lint before you push.' });
  const recalled = (prompt) => machine.run('recall', prompt, '--json').json().lessons;
  expect(recalled('lint before push')).toMatchObject([{ name: 'lint-first' }]);
  expect(recalled('add dayjs as a dependency')).toEqual([]);
});

test.each([
  [{ body: '# Deploy\r\n\r\nShip from\r\nmain only.\r\n\r\nThen tag it.' }, 'Ship from main only.'],
  [{ body: '```sh\nmake deploy\n```' }, 'Deploy'],
  [{ body: 'Ship from main.', title: 'How to ship' }, 'How to ship'],
  [{ body: 'Ship from main.', description: 'For releases.' }, 'For releases.'],
])('%j is described as "%s"', (edits, description) => {
  const machine = createMachine();
  add(machine, { name: 'deploy', ...edits });
  expect(machine.journal('lessons')).toMatchObject([{ description }]);
});

test('a filter or a scope that matches nothing is named as the cause', () => {
  const machine = createMachine();
  machine.correct('Never use npm here, use pnpm.');
  expect(machine.run('repeats').stdout).toContain('No repeats yet');
  expect(machine.run('repeats', '--project', 'typo').stdout).toContain('No repeat matches that project');
  add(machine, { name: 'no-npm', body: 'Use pnpm.', check: { forbid: 'npm install' } }, '--project', machine.bin);
  expect(machine.run('backtest', 'no-npm', '--json').json().checks[0].summary).toContain('No session of its project');
});

test('with no model, a candidate says why it was not judged', async () => {
  const machine = createMachine();
  machine.correct('From now on, always use pnpm instead of npm for installs.');
  await machine.pass();
  expect(describeDoubts(machine.journal('pending')[0])).toEqual([expect.stringContaining('No model is in use')]);
});

test.each([[[]], [['review']], [['review', 'install']]])('"help" before %j is --help', (words) => {
  const machine = createMachine();
  expect(machine.run('help', ...words)).toMatchObject({ status: 0, stdout: machine.run(...words, '--help').stdout });
});

test('a flag before the command is wrong usage, and not a silent success', () => {
  const { status, stderr } = createMachine().run('--json', 'repeats');
  expect([status, stderr]).toEqual([2, expect.stringContaining('"repeats" must come before its flags')]);
});
