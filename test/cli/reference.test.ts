// docs/reference.md says what the program does.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.js';
import { JOURNALS } from '../../src/store/journals.js';
import { createMachine } from '../support/machine.js';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const reference = read('docs/reference.md');
const codeIn = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);

/** The code in the first two cells of each table row between two headings. */
function rowsBetween(from, to) {
  const lines = reference.slice(reference.indexOf(`# ${from}\n`), reference.indexOf(`# ${to}\n`)).split('\n');
  return lines.filter((line) => line.startsWith('| `')).map((line) => line.split(' | ').slice(0, 2).map(codeIn));
}

test('it has every config key with its default, and no other', () => {
  const listed = rowsBetween('Settings', 'Environment').flatMap(([keys, values]) =>
    keys.map((key, index) => [key, JSON.parse(values[index])]),
  );
  expect(Object.fromEntries(listed)).toEqual(JSON.parse(read('config.json')));
});

test('it has every journal', () => {
  const listed = rowsBetween('Files', 'Library').map(([[name]]) => name);
  expect(listed.toSorted()).toEqual([...JOURNALS.map(({ name }) => name), 'pending.jsonl'].toSorted());
});

test.each(COMMANDS.map(({ name }) => name))('it has %s, with the subcommands in its help', (name) => {
  const usages = rowsBetween('Commands', 'Exit status')
    .flatMap(([codes]) => codes.map((code) => code.split(' ')))
    .filter(([command]) => command === name);
  const listed = usages.flatMap(([, second = '']) => second.match(/(?<![\w-])[a-z][a-z-]+/g) ?? []);
  const [, commands = ''] = createMachine().run(name, '--help').stdout.split('Commands:');
  const offered = commands.match(/(?<=^ {2})(?!help)[a-z-]+/gm) ?? [];
  expect(usages).not.toEqual([]);
  expect(listed.toSorted()).toEqual(offered.toSorted());
});
