import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { RULES } from '../support/patterns.js';
import { pending, repeatsOf, workOn } from '../support/themes.js';

test('two lessons that share turns keep their own counts, however often the list is made', () => {
  const both = Array(4).fill('create a PR and run a review');
  const machine = workOn(createMachine(RULES), [...both, 'create a PR', 'create the PR', 'run a review on the parser']);
  for (const title of ['Create a PR', 'Run a review'])
    machine.run('lessons', 'add', '--edits', '-', '--as', 'rule', '--scope', 'global', {
      input: JSON.stringify({ name: title.toLowerCase().replaceAll(' ', '-'), title, body: `${title}.` }),
    });
  for (const round of [1, 2]) {
    workOn(machine, [`tidy page ${round}`]).run('repeats');
    const report = machine.run('report', '--json').json();
    expect(Object.fromEntries(report.map(({ name, said }) => [name, said.length]))).toEqual({
      'create-a-pr': 6,
      'run-a-review': 5,
    });
  }
});

test('a rule that the user wrote is counted in its own words, and is not offered again', async () => {
  const machine = createMachine(RULES);
  const input = JSON.stringify({ name: 'use-yarn', body: 'Use yarn for installs, not npm.' });
  machine.run('lessons', 'add', '--edits', '-', '--as', 'rule', '--scope', 'global', { input });
  workOn(machine, [...Array(2).fill('Use yarn for installs, not npm'), 'I told you, use yarn, not npm', 'use yarn']);
  await machine.pass();
  expect(machine.run('report', '--json').json()[0].said).toHaveLength(4);
  expect(pending(machine)).toEqual([]);
});

test('a lesson from a small group of words does not take over the wide theme that its turns are sorted into', async () => {
  const others = ['parser', 'mail', 'cart', 'login', 'search', 'footer', 'invoice', 'cache'];
  const machine = workOn(createMachine(RULES), [
    ...Array(3).fill('commit to master directly'),
    ...others.map((part) => `save the ${part} upstream`),
  ]);
  const { id } = repeatsOf(machine).find(({ label }) => label.includes('master'));
  machine.run('repeats', 'keep', id);
  machine.run('review', 'install', pending(machine)[0].id, '--scope', 'global');
  machine.useModel((prompt) => {
    const turns = [...prompt.matchAll(/^\[(\d+)\] (?:commit|save)/gm)].map(([, n]) => Number(n));
    return { candidates: [], themes: [{ id: 'push', label: 'Commit and push', kind: 'request', turns }] };
  });
  await machine.pass();
  expect(machine.run('report', '--json').json()[0].said).toHaveLength(3);
  expect(repeatsOf(machine)[0]).toMatchObject({ label: 'Commit and push', sessions: 11, lesson: null });
});
