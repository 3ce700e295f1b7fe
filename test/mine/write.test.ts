import { expect, test } from 'vitest';
import { captureDraft } from '../../src/lessons/capture/capture.js';
import { candidateOfTheme } from '../../src/mine/rules/themes.js';
import { themesOf } from '../../src/mine/themes.js';
import { listCandidates, saveCandidates } from '../../src/store/candidates.js';
import { withStore } from '../../src/store/open.js';
import { createMachine } from '../support/machine.js';
import { work } from '../support/patterns.js';
import { draft } from '../support/records.js';
import { PR_COMMENTS, repeatsOf, sorter, withRepeats } from '../support/themes.js';

const command = (changes = {}) =>
  draft({
    name: 'pr-comments',
    title: 'Work through the review',
    description: 'Answers each open thread.',
    category: 'workflow',
    form: 'command',
    body: 'Fetch the threads, mend each, and push.',
    themes: ['T1'],
    evidence: ['address the PR comments'],
    ...changes,
  });
const say = (machine, turns) => {
  for (const request of turns) work(machine, [], { request });
  return machine;
};
const squashes = ['squash the commits', 'squash those commits first', 'please squash all commits'];

const REVIEW = { id: 'pr-comments', label: 'Answer the review', kind: 'request', when: ['comments'] };
const SQUASH = { id: 'squash', label: 'Squash', kind: 'request', when: ['squash'] };
const writings = (machine) => machine.prompts().filter((prompt) => prompt.includes('## T1'));

test('the writer sees a theme whole, with counts, and its lesson counts every session and knows their words', async () => {
  const machine = withRepeats().useModel(sorter([REVIEW], [command({ body: 'Run `git push`.' })]));
  work(machine, [['gh pr view', 'no PR']], { request: 'see to the comments' });
  await machine.pass();
  const [prompt, ...others] = writings(machine);
  expect(others).toEqual([]);
  expect(prompt).toContain('## T1, a routine job: Answer the review\nSaid 6 times, in 6 of 6 sessions');
  expect(prompt).toMatch(/times of 6.*\n- gh api: 5, \d\n- gh pr comment: 5, \d\n- git commit: 5, \d\n- git push: 5/);
  expect(prompt).toMatch(/RAN: git commit -m "Answer review 1\d"/);
  expect(prompt).not.toContain('no PR');
  for (const words of PR_COMMENTS) expect(prompt.split(`): ${words}\n`)).toHaveLength(2);
  const [row] = repeatsOf(machine);
  expect(machine.candidates()).toMatchObject([{ id: row.lesson, form: 'command', occurrences: 6, themes: [row.id] }]);
  expect(machine.candidates()[0].said).toContain('more PR comments, please address them');
});

test('a wish that was said once is written, with its context', async () => {
  const machine = createMachine().useModel(
    sorter([{ id: 'pnpm', label: 'Use pnpm', kind: 'wish', when: ['pnpm'] }], [draft()]),
  );
  machine.correct('No, use pnpm');
  expect(await machine.pass()).toMatchObject({ calls: 2, pending: 1, repeats: [] });
  expect(writings(machine)[0]).toMatch(/RAN: npm install dayjs\nUSER \(1×.*\): No, use pnpm/);
});

test('identical words are shown once, and still count', async () => {
  const machine = say(createMachine(), Array(7).fill('use pnpm here')).useModel([draft()]);
  expect(await machine.pass()).toMatchObject({ backlog: 0 });
  expect(machine.prompts()[0].split('use pnpm here')).toHaveLength(2);
  expect(machine.candidates()).toMatchObject([{ occurrences: 7 }]);
});

test('a theme is written again when it brings news or has doubled, and the rewrite wins', async () => {
  const later = (machine, turns) => {
    for (const request of turns) work(machine, [], { request, timestamp: new Date().toISOString() });
    return machine.pass();
  };
  const machine = withRepeats(undefined, PR_COMMENTS.slice(0, 4)).useModel(
    sorter([REVIEW], [command({ scope: 'project' })]),
  );
  await machine.pass();
  await later(machine, ['address the PR comments']);
  expect(writings(machine)).toHaveLength(1);
  expect(machine.candidates()).toMatchObject([{ occurrences: 5 }]);
  const body = 'Reply.';
  await later(machine.useModel(sorter([REVIEW], [command({ body, scope: 'global' })])), [
    'always reply to comments with the sha',
  ]);
  expect(writings(machine)[1]).toContain('Its lesson so far: pr-comments (command)');
  expect(writings(machine)[1]).toContain(command().body);
  expect(machine.candidates()).toMatchObject([{ body, occurrences: 6, scope: 'project' }]);
  await later(machine, Array(6).fill('address the PR comments'));
  expect(writings(machine)).toHaveLength(3);
});

test('a model’s lesson takes the place of the one that the rules wrote', async () => {
  const machine = withRepeats();
  await machine.pass();
  const [{ id }] = machine.candidates();
  await machine.useModel(sorter([REVIEW], [command()])).pass();
  expect(machine.candidates()).toMatchObject([{ id, name: 'pr-comments', status: 'pending', occurrences: 5 }]);
});

test('the model joins and dismisses themes, and that holds when they are grouped again', async () => {
  const joined = say(withRepeats(), squashes).useModel([command({ themes: ['T1', 'T2'] })]);
  await joined.pass();
  expect(repeatsOf(say(joined, ['squash the commits now']))).toMatchObject([{ sessions: 9 }]);

  const machine = say(createMachine(), squashes).useModel({ candidates: [], dismissed: ['T1', 'T9'] });
  await machine.pass();
  expect(repeatsOf(say(machine, ['squash the commits now']))).toEqual([]);
  expect(repeatsOf(machine, '--all')).toMatchObject([{ dismissed: true, sessions: 4 }]);
});

test('a draft that names a theme and quotes nothing stays in scratch', async () => {
  const machine = withRepeats().useModel([command({ evidence: ['made up'], form: 'macro' })]);
  await machine.pass();
  expect(machine.candidates()).toMatchObject([{ status: 'scratch', occurrences: 0 }]);
});

test('forgetting one session takes its words from an installed lesson, and leaves the lesson', async () => {
  const machine = withRepeats(withRepeats(), ['address the zanzibar PR comments'], { sessionId: 'secret' }).useModel(
    sorter([REVIEW], [command()]),
  );
  await machine.pass();
  expect(machine.run('review', 'install', 'pr-comments', '--as', 'memory').status).toBe(0);
  expect(machine.journal('lessons')[0].said.join()).toContain('zanzibar');
  machine.run('forget', '--session', 'secret', '--yes');
  expect(machine.stored()).not.toContain('zanzibar');
  expect(machine.journal('lessons')).toMatchObject([{ name: 'pr-comments' }]);
});

test('digests lose their polling, and a full prompt shows one of those that did the same work', async () => {
  const machine = createMachine({ min_segment_chars: 0 }).useModel([], { max_prompt_chars: 9000 });
  const routine = (at) => [
    { edit: `src/${'part/'.repeat(20)}${at}.ts` },
    'npm test',
    'gh run view 1',
    'gh run view 1',
    `git commit -m "${'note '.repeat(30)}${at}"`,
  ];
  for (let at = 0; at < 40; at += 1) work(machine, routine(at), { request: `job${at}` });
  work(machine, [...routine(99), 'terraform apply'], { request: 'job99' });
  expect(await machine.pass()).toMatchObject({ backlog: 0, calls: 2 });
  expect(machine.prompts()[1]).toContain('RAN: terraform apply');
  expect(machine.prompts()[1]).not.toContain('RAN: gh run view');
  for (let at = 0; at < 40; at += 1) expect(machine.prompts()[0]).toContain(`] job${at}\n`);
});

test('a lesson captured over a theme’s candidate covers that theme, and outlasts the next pass', async () => {
  const machine = withRepeats().configure({ surface_threshold: 1 });
  await machine.pass();
  const [{ id, name, title, description, themes }] = machine.candidates();
  const session = machine.correct('Ask the walrus first');
  const body = 'Address the PR comments, each in its thread.';
  const captured = { name, title, description, category: 'workflow', body, evidence: ['Ask the walrus first'] };
  expect(await captureDraft(machine.workspace(), captured, { cwd: machine.home, session })).toMatchObject({ id });
  expect(machine.candidates()[0].themes).toEqual(themes);
  await say(machine, ['address the last PR comments']).pass();
  expect(machine.candidates()).toMatchObject([{ id, body, status: 'pending' }]);
});

test('a theme’s candidate never takes the id of a text that the rules did not write', async () => {
  const machine = withRepeats();
  await machine.pass();
  const [held, fresh] = await withStore(machine.workspace(), (store) => {
    const [known] = listCandidates(store, 'pending');
    store.write(() => saveCandidates(store, [{ ...known, status: 'scratch', edited: true }]));
    return [known.id, candidateOfTheme(store, themesOf(store, machine.workspace()).themes[0], Date.now()).id];
  });
  expect(fresh).not.toBe(held);
});

test('a wish about a job does not take the place of that job’s command', async () => {
  const job = command({
    title: 'Fetch the PR review comments and reply to each thread',
    body: 'Fetch the review comments, fix each, and reply in its thread.',
  });
  const wish = command({
    name: 'squash-before-replying',
    form: 'rule',
    category: 'preference',
    title: 'Squash, then reply to each PR review comment',
    body: 'Squash the fixes before you reply in a review thread.',
    themes: ['T2'],
    evidence: ['squash the commits'],
  });
  const machine = say(withRepeats(), squashes).useModel(sorter([REVIEW, SQUASH], [job, wish]));
  await machine.pass();
  expect(machine.candidates().map(({ body }) => body)).toEqual([job.body, wish.body]);
});

test('two commands of one name are one, and the larger theme’s text stays', async () => {
  const other = command({
    title: 'Never leave fixups',
    body: 'Do not push fixups.',
    themes: ['T2'],
    evidence: ['squash the commits'],
  });
  const machine = say(withRepeats(), squashes).useModel(sorter([REVIEW, SQUASH], [command(), other]));
  await machine.pass();
  expect(machine.candidates()).toMatchObject([{ body: command().body }]);
});

test('a prompt names what earlier calls found, though it has not surfaced', async () => {
  const wish = { id: 'who', label: 'Name the reviewer', kind: 'wish', when: ['who wrote'] };
  const machine = withRepeats().useModel(sorter([REVIEW, wish], [command()]), { max_pending: 1, surface_threshold: 1 });
  await machine.pass();
  await say(machine, ['who wrote that review?']).pass();
  expect(writings(machine)[1]).toContain('Known lessons:\n- pr-comments: Work through the review');
});

test('the themes that a cut-off reply did not reach are shown again, and the others are not', async () => {
  const machine = say(withRepeats(), squashes).useModel(sorter([REVIEW, SQUASH], []), { max_calls_per_run: 1 });
  await machine.pass();
  const cut = `{"candidates": [${JSON.stringify(command())}, {"name": "squ`;
  machine.useModel(new Function(`return ${JSON.stringify(cut)}`), { max_calls_per_run: 1 });
  await machine.pass();
  await machine.pass();
  expect(writings(machine).map((prompt) => prompt.match(/^## T\d.*/gm))).toEqual([
    ['## T1, a routine job: Answer the review', '## T2, a routine job: Squash'],
    ['## T1, a routine job: Squash'],
  ]);
});
