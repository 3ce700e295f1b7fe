import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { work } from '../../support/patterns.js';
import { fixesIn } from '../../support/sources.js';

async function fixes(steps) {
  const machine = createMachine({ max_calls_per_run: 0 });
  work(machine, steps);
  await machine.pass();
  return fixesIn(machine);
}

const ERROR = 'Error: it broke';

test.each([
  ['a variable', 'npm test', 'TZ=UTC npm test'],
  ['an option', 'npm install', 'npm install --legacy-peer-deps'],
  ['an option with a value', 'pytest', 'pytest -p no:cacheprovider'],
  ['a runner', 'pytest tests/', 'uv run pytest tests/'],
  ['another tool', 'npm install dayjs', 'pnpm install dayjs'],
  ['another folder', 'cargo build', 'cd engine && cargo build'],
])('a command that passes with %s is a fix', async (_, failed, passed) => {
  expect(await fixes([[failed, ERROR], 'ls', passed])).toEqual([`${failed} → ${ERROR} → ${passed}`]);
});

test.each([
  ['a plain retry', [['npm test', ERROR], 'npm test 2>&1 | tail -20']],
  ['a retry with more output', [['pytest', ERROR], 'pytest -v']],
  ['a flaky test', [['go test ./...', ERROR], 'go test ./sync -run TestOne', 'go test ./...']],
  ['a retry after a look around', [['npm test', ERROR], 'node --version', 'docker ps', 'npm test']],
  ['fewer tests', [['pytest', ERROR], 'pytest tests/test_a.py']],
  ['other tests', [['pytest -k slow', ERROR], 'pytest -k fast']],
  ['another subcommand', [['mise exec -- go run ./cmd/app', ERROR], 'mise exec -- go test ./cmd/app']],
  ['another script', [['python -c "import a"', ERROR], 'python -c "import b"']],
  ['asking for help', [['terraform apply', ERROR], 'terraform apply --help']],
  ['giving up', [['git rebase main', ERROR], 'git rebase main --abort']],
  ['an error behind a pipe', [['./up.sh', ERROR], { run: 'DEBUG=1 ./up.sh 2>&1 | tail', output: ERROR }]],
])('%s is no fix', async (_, steps) => {
  expect(await fixes(steps)).toEqual([]);
});

test('a pass after an edit is no fix, however many commands came between', async () => {
  expect(await fixes([['make up', ERROR], { edit: 'Makefile' }, './a.sh', './b.sh', 'CI=1 make up'])).toEqual([]);
});
