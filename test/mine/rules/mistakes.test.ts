import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { RULES, work } from '../../support/patterns.js';

async function queueAfter(...sessions) {
  const machine = createMachine(RULES);
  for (const steps of sessions) work(machine, steps);
  await machine.pass();
  return machine.journal('pending');
}

const SSL = 'Error: error:0308010C:digital envelope routines::unsupported';

test('a command that passed once given a variable is written up', async () => {
  const passed = 'NODE_OPTIONS=--openssl-legacy-provider npm run build';
  const [lesson, ...others] = await queueAfter([['npm run build', SSL], 'node --version', `${passed} 2>&1 | tail -5`]);
  expect(others).toEqual([]);
  expect(lesson).toMatchObject({
    title: 'Run npm run build with NODE_OPTIONS=--openssl-legacy-provider',
    category: 'technique',
    scope: 'project',
    body: `\`npm run build\` fails with "${SSL}". Run it with NODE_OPTIONS=--openssl-legacy-provider, like this:\n\n\`\`\`sh\n${passed}\n\`\`\``,
    signals: { ungrounded_commands: [] },
  });
});

test.each([
  ['npm install', 'npm error ERESOLVE', 'npm install --legacy-peer-deps', 'Run npm install with --legacy-peer-deps'],
  ['npm test', 'Error: out of memory', 'npm test -- --runInBand', 'Run npm test with --runInBand'],
  ['cargo test', 'error: no db', 'export DB=test.db && cargo test', 'Run cargo test with DB=test.db'],
  ['pytest', 'bash: pytest: command not found', 'uv run pytest', 'Run pytest through uv run'],
  ['make it', 'Error: no such host', 'GOFLAGS=-mod=vendor make it', undefined],
  ['jest', 'Error: test timed out', 'jest --testTimeout=30000', 'Run jest with --testTimeout=30000'],
  ['npm publish', 'Error: dirty tree', 'npm publish --force', undefined],
  ['npm run ship', 'Error: hook failed', 'HUSKY=0 npm run ship', undefined],
  ['make install', 'Permission denied', 'sudo make install', undefined],
  ['git push', 'fatal: no upstream', 'git push --set-upstream origin x', undefined],
  ['cd web && npm test', 'bash: cd: web: No such file or directory', 'npm test', undefined],
  ['./ship.sh', 'please add b first', './ship.sh --with-b', undefined],
  ['./load.sh', 'Error: no file given', './load.sh users.csv', undefined],
])('%s failing with "%s" and passing as %s gives %s', async (failed, error, passed, title) => {
  expect((await queueAfter([[failed, error], passed]))[0]?.title).toBe(title);
});

test('a pass after an edit is credited to nothing', async () => {
  expect(await queueAfter([['npm test', SSL], { edit: 'src/a.ts' }, 'CI=1 npm test'])).toEqual([]);
});

test('a command that had to come first waits for further sessions', async () => {
  const steps = [['npm test', 'Error: connect ECONNREFUSED 5432'], 'docker compose up -d db', 'npm test'];
  expect(await queueAfter(steps)).toEqual([]);
  expect(await queueAfter(steps, steps, steps)).toMatchObject([
    { title: 'Run npm test after docker compose up', occurrences: 3 },
  ]);
});
