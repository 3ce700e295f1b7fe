import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { linesOf, RULES, work } from '../support/patterns.js';

/** Three sessions, each with the steps that `stepsOf` gives for its number. */
async function mined(stepsOf) {
  const machine = createMachine(RULES);
  for (const n of [0, 1, 2]) work(machine, stepsOf(n));
  await machine.pass();
  return { sequences: linesOf(machine, 'sequence'), queue: machine.journal('pending') };
}

const NAMES = ['users', 'orders', 'carts'];

test.each([
  [
    'a code generation after an edit',
    (n) => [
      { edit: 'prisma/schema.prisma' },
      { edit: `src/${NAMES[n]}.ts` },
      `npx prisma migrate dev --name add_${NAMES[n]}`,
      'npx prisma generate',
      'npm test',
    ],
    ['edited: prisma/schema.prisma', 'npx prisma migrate dev --name <name>', 'npx prisma generate', 'npm test'],
  ],
  [
    'a deployment, among looks, failures and stray checks',
    (n) => [
      `docker build -t shop/api:1.${n}.0 .`,
      ['git status', 'npm test', ['docker push', 'Error: no name']][n],
      `docker push shop/api:1.${n}.0`,
      'kubectl get pods',
      `kubectl -n prod set image deploy/api api=shop/api:1.${n}.0`,
    ],
    [
      'docker build -t shop/api:<version> .',
      'docker push shop/api:<version>',
      'kubectl -n prod set image deploy/api api=shop/api:<version>',
    ],
  ],
  [
    'steps asked for one at a time',
    () => ['make proto', { user: 'Now the mocks' }, 'make mocks'],
    ['make proto', 'make mocks'],
  ],
  [
    'folders, variables, redirections and pipes',
    (n) => [
      `cd api && PGHOST=db pg_dump shop > dumps/${NAMES[n]}.sql 2>/dev/null`,
      'helm template . | kubectl apply -f - | tail -3',
    ],
    ['(cd api && PGHOST=db pg_dump shop > dumps/<value>.sql)', 'helm template . | kubectl apply -f -'],
  ],
  [
    'a long commit message between two steps',
    (n) => [
      `cargo set-version 0.${n}.0 && git commit -m "$(cat <<'EOF'\n${`Ship "${NAMES[n]}" now. `.repeat(40)}\nEOF\n)" && cargo publish`,
    ],
    ['cargo set-version <version>', 'git commit -m <message>', 'cargo publish'],
  ],
  [
    'a build before publishing',
    (n) => ['npm run build', 'npm publish', `git commit -am "Release 1.${n}.0"`],
    ['npm run build', 'npm publish', 'git commit -am "Release <version>"'],
  ],
  [
    'rounds of the same two steps',
    () => ['./reset.sh', './replay.sh', './reset.sh', './replay.sh'],
    ['./reset.sh', './replay.sh'],
  ],
  [
    'a script that is given different actions',
    () => ['./svc.sh stop', 'alembic upgrade head', './svc.sh start'],
    ['./svc.sh stop', 'alembic upgrade head', './svc.sh start'],
  ],
  [
    'a return to the first step',
    () => ['./toggle.sh', './reindex.sh', './toggle.sh'],
    ['./toggle.sh', './reindex.sh', './toggle.sh'],
  ],
])('%s is one sequence and one lesson', async (_, stepsOf, lines) => {
  const { sequences, queue } = await mined(stepsOf);
  expect(sequences).toEqual([lines]);
  expect(queue).toMatchObject([{ occurrences: 3, signals: { ungrounded_commands: [] } }]);
});

test.each([
  ['committing', (n) => ['git add -A', `git commit -m "Fix ${n}"`, 'git push', 'gh pr create --fill']],
  [
    'editing and testing',
    () => [{ edit: 'a.ts' }, 'npm test', { edit: 'a.ts' }, 'npm run lint', 'git add . && git commit -m x'],
  ],
  ['installing and building', () => ['git pull', 'npm install', 'npm run build', 'npm test']],
  [
    'looking around',
    () => [
      'gh pr view 1',
      'docker ps',
      'kubectl get pods',
      'python -c "print(1)"',
      'git tag -n9 v1',
      'git count-objects -v',
      'govulncheck -version',
    ],
  ],
  ['retrying', () => ['./deploy.sh', './deploy.sh', './deploy.sh']],
  [
    'failing',
    () => [
      ['./export.sh', 'Error'],
      ['./load.sh', 'Error'],
    ],
  ],
  ['one tool for different jobs', (n) => [`npm run export:${NAMES[n]}`, `npm run load:${NAMES[n]}`]],
])('%s is no sequence', async (_, stepsOf) => {
  expect(await mined(stepsOf)).toEqual({ sequences: [], queue: [] });
});

test('a gate of checks is left for a model to judge', async () => {
  const gate = ['mise run fmt', 'mise run lint', 'mise run test'];
  expect(await mined(() => [gate.join(' && ')])).toEqual({ sequences: [gate], queue: [] });
});

test('of a run of more than ten steps, the first ten are given once', async () => {
  const steps = [...'abcdefghijklm'].map((name) => `./${name}.sh`);
  expect((await mined(() => steps)).sequences).toEqual([[...steps.slice(0, 10), 'then: more steps may follow']]);
});
