import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { linesOf, work } from '../../support/patterns.js';

async function recoveries(steps) {
  const machine = createMachine({ max_calls_per_run: 0 });
  work(machine, steps);
  await machine.pass();
  return linesOf(machine, 'recovered');
}

const ERROR = 'Error: it broke';

test.each([
  ['a variable', 'npm test', 'TZ=UTC npm test'],
  ['an option', 'npm install', 'npm install --legacy-peer-deps'],
  ['an option with a value', 'pytest', 'pytest -p no:cacheprovider'],
  ['a runner', 'pytest tests/', 'uv run pytest tests/'],
  ['another tool', 'npm install dayjs', 'pnpm install dayjs'],
  ['another folder', 'cargo build', 'cd engine && cargo build'],
])('a command that passes with %s is a recovery', async (_, failed, passed) => {
  expect(await recoveries([[failed, ERROR], 'ls', passed])).toEqual([
    [`failed: ${failed} → ${ERROR}`, `passed: ${passed}`],
  ]);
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
  ['a lost working folder', [['cd web && npm test', 'bash: cd: web: No such file or directory'], 'npm test']],
  ['a refusal', [['git commit -m "Add a"', 'please add b first'], 'cp ../b .', 'git commit -m "Add a and b"']],
])('%s is no recovery', async (_, steps) => {
  expect(await recoveries(steps)).toEqual([]);
});

test('an edit is shown however many commands came after it', async () => {
  const steps = [['make up', ERROR], { edit: 'Makefile' }, './a.sh', './b.sh', './c.sh', 'CI=1 make up'];
  expect((await recoveries(steps))[0]).toContain('edited: Makefile');
});
