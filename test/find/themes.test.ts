import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { RULES, release, work } from '../support/patterns.js';
import { claudeSession, codexSession } from '../support/records.js';
import { PR_COMMENTS, pending, repeatsOf, withRepeats, workOn } from '../support/themes.js';

test('one request in five wordings is one row, in the user’s words, and no model is called', () => {
  const machine = withRepeats().useModel([]);
  const [row, ...others] = repeatsOf(machine);
  expect(others).toEqual([]);
  expect(row).toMatchObject({
    label: 'address the PR comments',
    kind: 'request',
    sessions: 5,
    turns: 5,
    projects: ['shop'],
    lesson: null,
  });
  expect(row.evidence.map(({ quote }) => quote)).toContain('Then address the PR comments.');
  expect(machine.run('repeats').stdout).toContain('address the PR comments: 5 times in 5 sessions');
  expect(machine.prompts()).toEqual([]);
  expect(machine.candidates()).toEqual([]);
});

test.each([
  ['Chinese', ['提交并推送到远程分支', '好的，提交并推送', '帮我提交并推送吧', '提交并推送代码']],
  [
    'Russian',
    ['обнови документацию', 'обнови документацию проекта', 'и обнови документацию тоже', 'обновите документацию'],
  ],
])('a request in %s is found', (_, turns) => {
  expect(repeatsOf(workOn(createMachine(RULES), turns))).toMatchObject([{ sessions: 4 }]);
});

test('one word is a request only if the agent does the same upon it', () => {
  const machine = workOn(
    workOn(createMachine(RULES), Array(3).fill('deploy'), ['fly deploy']),
    Array(3).fill('investigate'),
  );
  expect(repeatsOf(machine)).toMatchObject([{ label: 'deploy', sorted_by: 'words', steps: ['fly deploy'] }]);
});

test('a remark is one row in any of its endings, and a report of what the user did is none', () => {
  const turns = ['lint is failing', 'lint fails', 'lint failing', 'I merged the PR', 'merged the PR', 'Merged the PR.'];
  expect(repeatsOf(workOn(createMachine(RULES), turns))).toMatchObject([{ label: 'lint fails', sessions: 3 }]);
});

test('a label keeps its numbers, file names and negation, and a row holds no turn that says otherwise', async () => {
  const wishes = [
    'always use node 20',
    'always use node 22',
    "don't edit package-lock.json",
    'commit to main directly',
    "don't commit to main directly",
    'nicht auf master pushen',
    'auf master pushen',
  ];
  const machine = workOn(
    createMachine(RULES),
    wishes.flatMap((words) => Array(4).fill(words)),
  );
  await machine.pass();
  const rows = repeatsOf(machine);
  expect(rows.map(({ label }) => label)).toEqual(expect.arrayContaining(wishes.slice(0, 5)));
  for (const { label, evidence } of rows) expect(new Set(evidence.map(({ quote }) => quote))).toEqual(new Set([label]));
  expect(
    pending(machine)
      .map(({ body }) => body)
      .sort(),
  ).toEqual(['Always use node 20.', 'Always use node 22.', "Don't edit package-lock.json."]);
});

test('courtesies give no row, and a remark or steps that fall short of their name give no candidate', async () => {
  const machine = createMachine(RULES);
  for (const words of ['muchas gracias', 'vielen Dank!', 'большое спасибо', 'worth fixing the flake'])
    workOn(machine, Array(4).fill(words));
  workOn(machine, Array(4).fill('commit and push'), ['git commit -m Done']);
  await machine.pass();
  expect(
    repeatsOf(machine)
      .map(({ label }) => label)
      .sort(),
  ).toEqual(['commit and push', 'worth fixing the flake']);
  expect(pending(machine)).toEqual([]);
});

test('the trend spans the history, and dates are in the user’s zone', () => {
  const machine = createMachine(RULES);
  for (const day of ['01-05', '03-01', '06-10'])
    work(machine, [], { request: 'squash the commits', timestamp: `2026-${day}T03:30:00.000Z` });
  expect(repeatsOf(machine)).toMatchObject([{ trend: [1, 0, 1, 0, 0, 0, 0, 1], trend_days: 20 }]);
  expect(machine.run('repeats', { env: { ...machine.env, TZ: 'America/Los_Angeles' } }).stdout).toContain(
    'last on 2026-06-09',
  );
});

test('a scheduled run of Codex is not the user', async () => {
  const machine = createMachine(RULES);
  const session = codexSession();
  const meta = session.meta();
  meta.payload.thread_source = 'automation';
  machine.writeCodex(session.id, [
    meta,
    session.user('Summarise the heron tickets'),
    session.agent('Done.'),
    session.user('shorter next time'),
  ]);
  await machine.pass();
  expect(machine.said()).toEqual(['shorter next time']);
});

test('go-aheads, pastes, commands that exist and a product’s name give no candidate, and the real repeat leads', async () => {
  const machine = withRepeats();
  for (const words of [
    'fix it',
    'go ahead and do it',
    'continue where you left off',
    '/release patch',
    'ERROR pool exhausted at db.ts:12\n> npm test',
  ])
    workOn(machine, Array(6).fill(words));
  const verbs = ['Tidy', 'Translate', 'Measure', 'Restyle', 'Explain', 'Shorten', 'Redesign', 'Profile'];
  workOn(
    machine,
    verbs.map((verb) => `${verb} the basket page`),
    [{ edit: 'basket.tsx' }],
  );
  await machine.pass();
  const labels = repeatsOf(machine).map(({ label }) => label);
  expect(labels[0]).toBe('address the PR comments');
  expect(labels.join()).not.toMatch(/fix it|ahead|continue|release|pool/);
  expect(pending(machine).map(({ title }) => title)).toEqual(['Address the PR comments']);
});

test('a request becomes a command with its usual steps, and grows without a second candidate', async () => {
  const machine = withRepeats(undefined, PR_COMMENTS.slice(0, 3));
  expect((await machine.pass()).pending).toBe(0);
  withRepeats(machine, PR_COMMENTS.slice(3));
  expect((await machine.pass()).repeats).toMatchObject([{ label: 'address the PR comments', sessions: 5 }]);
  const [candidate] = pending(machine);
  expect(candidate).toMatchObject({ name: 'address-pr-comments', form: 'command', occurrences: 5, scope: 'project' });
  expect(candidate.body).toContain(
    'gh api repos/acme/shop/pulls/<number>/comments\ngh pr comment <number> --body Done\ngit commit -m "Answer review <number>"\ngit push',
  );
  work(machine, [], { request: 'address the PR comments once more' });
  await machine.pass();
  expect(machine.candidates()).toMatchObject([{ id: candidate.id, occurrences: 6 }]);
  expect(repeatsOf(machine)[0].lesson).toBe(candidate.id);
});

test('a wish becomes a rule, and one that was rejected does not come back', async () => {
  const machine = workOn(createMachine(RULES), [
    'don’t mock the database',
    'no, do not mock the database',
    'please don’t mock the database here',
    'stop mocking the database',
  ]);
  await machine.pass();
  expect(pending(machine)).toMatchObject([
    { form: 'rule', category: 'preference', title: expect.stringMatching(/^(?:Don't|Do not|Stop) mock/) },
  ]);
  machine.run('review', 'reject', pending(machine)[0].id);
  await workOn(machine, ['again: don’t mock the database']).pass();
  expect(pending(machine)).toEqual([]);
  const [{ id }] = repeatsOf(machine);
  const { lesson } = machine.run('repeats', 'keep', id).json();
  expect(repeatsOf(machine)).toMatchObject([{ lesson, lesson_status: 'pending' }]);
});

test('what is both a theme and a command sequence gives one candidate', async () => {
  const machine = createMachine(RULES);
  for (const minor of [1, 2, 3, 4, 5]) {
    work(machine, release(`1.${minor}.0`), { request: 'publish a new version' });
    await machine.pass();
  }
  expect(pending(machine)).toMatchObject([
    { title: 'Publish a new version', body: expect.stringContaining('npm publish') },
  ]);
});

test('ids and dismissals outlive growth and the loss of the index', async () => {
  const machine = workOn(withRepeats(), Array(4).fill('squash the commits'), ['git commit --squash HEAD']);
  await machine.pass();
  const ids = Object.fromEntries(repeatsOf(machine).map(({ label, id }) => [label, id]));
  expect(machine.run('repeats', 'dismiss', ids['squash the commits']).status).toBe(0);
  expect(pending(machine).map(({ title }) => title)).toEqual(['Address the PR comments']);
  workOn(machine, ['squash those commits first', 'squash all commits']);
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(machine.paths.state, `index.db${suffix}`), { force: true });
  await machine.pass();
  expect(repeatsOf(machine).map(({ id }) => id)).toEqual([ids['address the PR comments']]);
  expect(repeatsOf(machine, '--all')).toContainEqual(
    expect.objectContaining({ id: ids['squash the commits'], dismissed: true, sessions: 6 }),
  );
  machine.run('repeats', 'restore', ids['squash the commits']);
  await machine.pass();
  expect(pending(machine)).toHaveLength(2);
});

test('keep queues a small theme once, and an unknown id is an error', () => {
  const machine = withRepeats(undefined, PR_COMMENTS.slice(0, 3));
  const [{ id }] = repeatsOf(machine);
  const { lesson } = machine.run('repeats', 'keep', id).json();
  expect(machine.run('repeats', 'keep', id).json().lesson).toBe(lesson);
  expect(machine.run('review', 'list').json()).toMatchObject([{ id: lesson, occurrences: 3 }]);
  expect(machine.run('repeats', 'keep', 'nope')).toMatchObject({ status: 1, stderr: expect.stringContaining('nope') });
});

test('--project and --since count only their turns', () => {
  const machine = withRepeats(withRepeats(), PR_COMMENTS.slice(0, 2), {
    cwd: '/work/blog',
    timestamp: '2026-03-01T12:00:00.000Z',
  });
  expect(repeatsOf(machine, '--project', 'blog')).toMatchObject([{ sessions: 2, projects: ['blog'] }]);
  expect(repeatsOf(machine, '--since', '2026-02-01')).toMatchObject([{ sessions: 2 }]);
  expect(machine.run('repeats', '--since', 'March').status).toBe(2);
});

test.each([
  ['forget', (machine) => machine.run('forget', '--project', '/work/secret', '--yes')],
  ['an exclusion', (machine) => machine.configure({ exclude_projects: ['/work/secret'] })],
])('%s takes a theme and its words away', (_, remove) => {
  const machine = withRepeats(withRepeats(), Array(4).fill('rotate the zanzibar keys'), { cwd: '/work/secret' });
  expect(repeatsOf(machine)).toHaveLength(2);
  remove(machine);
  expect(repeatsOf(machine, '--all')).toMatchObject([{ label: 'address the PR comments', sessions: 5 }]);
  expect(machine.stored()).not.toContain('zanzibar');
});

test.each([
  '<agent-notification>\n<summary>The heron agent finished.</summary>\n</agent-notification>',
  '[SYSTEM DIRECTIVE: TODO CONTINUATION]\n\nFinish the next heron item.',
  'Finish the next heron item.\n<!-- PLUGIN_INTERNAL_MESSAGE -->',
  '---\nname: heron\ndescription: x\n---\nFeed the heron daily.',
  `You are an expert code reviewer. Feed the heron daily. ${'Look at each line. '.repeat(30)}`,
])('a program’s words are not the user’s: %s', async (text) => {
  const machine = workOn(createMachine(RULES), [
    text,
    '<div>center this box</div>',
    '<note>x</note> is what I get, why?',
  ]);
  await machine.pass();
  expect(machine.said().sort()).toEqual(['<div>center this box</div>', '<note>x</note> is what I get, why?']);
});

test('the turns of a headless session that a program runs are not the user’s, but those typed in a front end are', async () => {
  const machine = createMachine(RULES);
  for (const turns of [
    ['You are a note-taking observer of another session.', 'record the heron file'],
    ['tidy the page', 'no, use pnpm here'],
  ]) {
    const session = claudeSession({ entrypoint: 'sdk-ts' });
    machine.writeClaude(
      session.id,
      turns.map((words) => [session.user(words), session.agent('Noted.')]),
    );
  }
  await machine.pass();
  expect(machine.said()).toEqual(['no, use pnpm here']);
});

test('moving a turn out of a small group leaves its other turns there', () => {
  const machine = workOn(createMachine(RULES), Array(3).fill('update the screenshots'));
  const [{ id, evidence }] = repeatsOf(machine);
  expect(machine.run('repeats', 'move', evidence[0].id, '--none').status).toBe(0);
  expect(repeatsOf(machine)).toMatchObject([{ id, turns: 2 }]);
});

test('a keep that is undone stays out of the queue', async () => {
  const machine = workOn(createMachine(RULES), Array(3).fill('update the screenshots'));
  machine.run('repeats', 'keep', repeatsOf(machine)[0].id);
  machine.run('review', 'undo');
  await machine.pass();
  expect(pending(machine)).toEqual([]);
  machine.run('repeats', 'keep', repeatsOf(machine)[0].id);
  expect(pending(machine)).toHaveLength(1);
});
