// format-1/ is state as the first release wrote it. It is never edited: every later release must open it whole.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';

const STORED = 'test/store/format-1';

test('state of format 1 opens whole, and only gains the shapes of its copies', async () => {
  const machine = createMachine();
  cpSync(STORED, machine.paths.state, { recursive: true });
  expect(await machine.status()).toMatchObject({
    scratch: 4,
    pending: 1,
    installed: 2,
    decided: 3,
    spend: { total: { calls: 1, tokens: 1766 } },
    problems: [],
  });
  expect(machine.run('review', 'list').json()).toMatchObject([{ name: 'set-shop-env' }]);
  expect(
    machine
      .run('lessons', 'list')
      .json()
      .map(({ form }) => form)
      .sort(),
  ).toEqual(['memory', 'skill']);
  for (const name of readdirSync(STORED)) {
    expect(readFileSync(join(machine.paths.state, name), 'utf8').replace(/,"shape":"\w+"/g, ''), name).toBe(
      readFileSync(join(STORED, name), 'utf8'),
    );
  }
  expect(machine.run('report', '--json').json()).toContainEqual(
    expect.objectContaining({ name: 'use-pnpm-for-installs', loaded: 1 }),
  );
});
