import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { scratchDir, writeFile } from '../support/scratch.js';

/** Makes `fs[name]` fail as on Windows, for the calls that `fails` picks. */
function withFault(machine, name, fails) {
  const preload = writeFile(
    join(scratchDir(), 'fault.cjs'),
    `const fs = require('fs'), real = fs.${name}; let count = 0;
     fs.${name} = (...args) => {
       if (${fails}) throw Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM' });
       return real(...args);
     };`,
  );
  return { env: { ...machine.env, NODE_OPTIONS: `--require ${preload}` } };
}

test('a rename that is refused for a moment is tried again', () => {
  const machine = createMachine();
  const rules = writeFile(join(machine.home, '.claude/CLAUDE.md'), 'Mine.\n');
  const busy = withFault(machine, 'renameSync', '++count % 3 !== 0');
  const input = JSON.stringify({ name: 'use-pnpm', body: 'Use pnpm.' });
  expect(machine.run('lessons', 'add', '--edits', '-', '--as', 'rule', { ...busy, input })).toMatchObject({
    status: 0,
  });
  expect(machine.run('review', 'undo', busy)).toMatchObject({ status: 0 });
  expect(readFileSync(rules, 'utf8')).toBe('Mine.\n');
  expect(machine.run('config', 'set', 'max_pending', '7', busy)).toMatchObject({ status: 0 });
  expect(machine.workspace().config.max_pending).toBe(7);
});

test('a rename that is refused for good fails, and leaves the file as it was', () => {
  const machine = createMachine();
  const before = readFileSync(machine.paths.config, 'utf8');
  const result = machine.run('config', 'set', 'max_pending', '7', withFault(machine, 'renameSync', 'true'));
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('EPERM') });
  expect(readFileSync(machine.paths.config, 'utf8')).toBe(before);
});

test('an index that cannot be opened is named', () => {
  const machine = createMachine();
  const index = join(machine.paths.state, 'index.db');
  mkdirSync(index, { recursive: true });
  expect(machine.run('review', 'list')).toMatchObject({ status: 1, stderr: expect.stringContaining(index) });
});
