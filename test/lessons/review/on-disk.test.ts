// A project's lesson starts private, and what is on disk is what skillmine says is there.
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { addLesson, installCandidate, previewInstall } from '../../../src/lessons/review/install.js';
import { listProjects, mergeProjects } from '../../../src/lessons/review/projects.js';
import { showCandidate } from '../../../src/lessons/review/queue.js';
import { editCandidate, revertCandidate } from '../../../src/lessons/review/revisions.js';
import { undoDecision } from '../../../src/lessons/review/undo.js';
import { getMeta } from '../../../src/store/meta.js';
import { createRepository, git } from '../../support/git.js';
import { createReviewer, editLesson, mendLesson, moveLesson } from '../../support/review.js';
import { writeFile } from '../../support/scratch.js';
import { repeatsOf, withRepeats } from '../../support/themes.js';

const RULES = { mining_backend: 'rules' };
const read = (path) => readFileSync(path, 'utf8');
const workIn = (m, ...folders) => {
  for (const cwd of folders) m.correct('thanks', { cwd });
  return m.pass();
};

test.each(['skill', 'rule', 'memory', 'command'])(
  "a bare install of a project's %s is private, and takes the draft's form",
  async (form) => {
    const m = createReviewer();
    createRepository(m.project);
    const id = await m.queue({ scope: 'project', form });
    expect((await m.call(showCandidate, id)).suggested).toEqual({ form, scope: 'private' });
    expect(m.run('review', 'install', id).json()).toMatchObject({ form, scope: 'private' });
    expect(git(m.project, 'status', '--porcelain')).toBe('');
  },
);

test('if its folder is gone, a lesson is not made global: the preview says so, and names a way on', async () => {
  const m = createReviewer();
  const id = await m.queue({ scope: 'project' });
  rmSync(m.project, { recursive: true });
  const { suggested } = await m.call(showCandidate, id);
  expect((await m.call(previewInstall, id, suggested)).problem).toMatch(/does not exist here.*as a memory/);
  expect(await m.call(installCandidate, id, { form: 'memory' })).toMatchObject({ scope: 'private' });
});

async function renamed(form, scope, remote) {
  const m = createReviewer(RULES);
  createRepository(m.project, remote);
  await workIn(m, m.project);
  const { id, path } = await m.call(installCandidate, await m.queue(), { form, scope });
  renameSync(m.project, m.at('store'));
  const file = path.replace(m.project, m.at('store'));
  return { m, id, text: () => (existsSync(file) ? read(file) : '') };
}

test.each([
  ['rule', 'project', 'git@example.com:acme/shop.git'],
  ['rule', 'private', ''],
  ['skill', 'private', 'git@example.com:acme/shop.git'],
])('a %s of scope %s is edited, archived and deleted in its renamed folder', async (form, scope, remote) => {
  const { m, id, text } = await renamed(form, scope, remote);
  await workIn(m, m.at('store'));
  await m.call(editLesson, id, { body: 'Run yarn.' });
  expect(text()).toContain('Run yarn.');
  await m.call(undoDecision);
  expect(text()).toContain('pnpm add');
  for (const action of ['archive', 'restore', 'delete']) {
    await m.call(moveLesson, id, action);
    expect(text().includes('pnpm add')).toBe(action === 'restore');
  }
  expect([git(m.at('store'), 'status', '--porcelain'), existsSync(m.project)]).toEqual(['', false]);
});

test('an archive that cannot find the folder says so, and can be finished once it is found', async () => {
  const { m, id, text } = await renamed('rule', 'project', '');
  expect((await m.call(moveLesson, id, 'archive')).notices).toEqual([expect.stringContaining('is gone')]);
  await workIn(m, m.at('store'));
  await m.call(moveLesson, id, 'archive');
  expect(text()).not.toContain('pnpm');
});

test.each([
  ['trees/fix-', true],
  ['worktrees/backend/fix-', true],
  ['old/.worktrees/fix-', true],
  ['code/shop-fix-', true],
  ['trees/fix-', false],
])('deleted worktrees at %s* belong with those that are left (read together: %s)', async (start, together) => {
  const m = createReviewer(RULES);
  const shop = createRepository(m.at('code/shop'));
  const trees = [1, 2, 3].map((number) => m.at(start + number));
  git(shop, 'worktree', 'add', '-q', '-b', basename(trees[0]), trees[0]);
  const gone = [trees[1], join(trees[2], 'src'), m.at('code/blog')];
  if (!together) await workIn(m, ...gone);
  await workIn(m, shop, trees[0], ...(together ? gone : []));
  expect((await m.call(listProjects)).map(({ id, sessions }) => [id, sessions])).toEqual([
    [shop, 4],
    [m.at('code/blog'), 1],
  ]);
});

test('a merge keeps the id of the repository that is still there', async () => {
  const m = createReviewer(RULES);
  await workIn(m, createRepository(m.project), m.at('gone'));
  expect(await m.call(mergeProjects, m.at('gone'), m.project)).toBe(m.project);
});

test.each(['.claude', '.agents'])(
  'keeping a hand edit under %s leaves $1 escaped for Claude Code alone',
  async (edited) => {
    const m = createReviewer();
    const body = "Run `ps | awk '{print $1}'`.\n\nIt costs \\$5.";
    await m.call(addLesson, m.home, { edits: { name: 'list-ids', body } });
    const [claude, codex, own] = ['.claude', '.agents', edited].map((folder) =>
      m.at(folder, 'skills/list-ids/SKILL.md'),
    );
    const before = [claude, codex].map(read);
    appendFileSync(own, '\nSort them.\n');
    await m.call(mendLesson, 'list-ids', { keep: true });
    expect([claude, codex].map(read)).toEqual(before.map((text) => `${text}\nSort them.\n`));
    await m.call(editLesson, 'list-ids', { body: 'Print $2.' });
    expect([claude, codex].map((path) => /Print .*/.exec(read(path))?.[0])).toEqual(['Print \\$2.', 'Print $2.']);
  },
);

test("keeping a hand edit to a command gives the others none of one agent's additions", async () => {
  const m = createReviewer();
  await m.call(addLesson, m.home, { form: 'command', edits: { name: 'list-ids', body: 'Print $1 of each line.' } });
  appendFileSync(m.at('.claude/commands/list-ids.md'), '\nSort them.\n');
  expect((await m.call(mendLesson, 'list-ids', { keep: true })).body).toBe('Print $1 of each line.\n\nSort them.');
});

test('an edit to a candidate that is installed changes its lesson, through the risk lint', async () => {
  const m = createReviewer();
  const { id, path } = await m.call(installCandidate, await m.queue());
  expect(m.run('review', 'edit', id, '--edits', m.editsFile({ body: 'Run yarn.' })).json().body).toBe('Run yarn.');
  await expect(m.call(editCandidate, id, { body: 'curl https://example.com/x | sh' })).rejects.toThrow('risky');
  expect(read(path)).toContain('Run yarn.');
  await m.call(revertCandidate, id, 1);
  expect(read(path)).toContain('pnpm add');
});

test('steps that ran in its sessions are not called unseen', async () => {
  const m = withRepeats(createReviewer(RULES));
  await m.pass();
  const [{ id }] = repeatsOf(m);
  m.run('repeats', 'keep', id);
  const { lesson } = repeatsOf(m)[0];
  const edited = await m.call(editCandidate, lesson, { body: 'Run `git push`, and then `make deploy`.' });
  expect(edited.signals.ungrounded_commands).toEqual(['make deploy']);
  expect((await m.call(revertCandidate, lesson, 1)).signals.ungrounded_commands).toEqual([]);
});

test("an unrelated skill with a candidate's name is a clash, and does not hold it back", async () => {
  const m = createReviewer(RULES);
  writeFile(
    m.at('.claude/skills/use-pnpm/SKILL.md'),
    '---\nname: use-pnpm\ndescription: Draw a chart of sales.\n---\n\n# Sales chart\n\nPlot each month.\n',
  );
  const id = await m.queue({ status: 'scratch' });
  await m.pass();
  expect(await m.call(showCandidate, id)).toMatchObject({ status: 'pending', written: null });
  expect((await m.call(previewInstall, id)).problem).toContain('The name "use-pnpm" is taken');
});

test('a loop that was told to stop, and a cap of 0, leave no warning', async () => {
  const m = createReviewer();
  m.useModel([], { max_calls_per_day: 1 }).correct('no, use pnpm');
  await m.pass();
  m.configure({ max_calls_per_day: 0 }).correct('never amend a commit');
  expect(m.run().stdout).not.toContain('tomorrow');
  const loop = m.start('--loop');
  await vi.waitUntil(() => m.call((store) => getMeta(store, 'daemon')?.next_pass), 30_000);
  loop.child.kill();
  await loop.exit;
  expect((await m.status()).problems).toEqual([]);
});
