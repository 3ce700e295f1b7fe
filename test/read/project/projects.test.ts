import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { knownProjects } from '../../../src/read/project/known.js';
import { createRepository, git } from '../../support/git.js';
import { createMachine } from '../../support/machine.js';
import { draft } from '../../support/records.js';
import { scratchDir } from '../../support/scratch.js';

const OLD = 'https://example.com/old-team/shop.git';

async function groupsOf(...folders) {
  const machine = createMachine({ max_calls_per_run: 0 });
  for (const cwd of folders) machine.correct('use pnpm', { cwd });
  await machine.pass();
  const projects = knownProjects(machine.paths);
  return new Set(folders.map((path) => projects.idOf({ id: path, path }))).size;
}

async function withMemoryIn(cwd, machine = createMachine()) {
  machine.useModel([draft()]).correct('No, use pnpm', { cwd });
  await machine.pass();
  expect(machine.run('review', 'install', 'use-pnpm-for-installs', '--as', 'memory', '--scope', 'project').status).toBe(
    0,
  );
  return {
    ...machine,
    recalls: (folder) => machine.run('recall', 'install packages with pnpm', '--cwd', folder).stdout.includes('pnpm'),
  };
}

test.each([
  '/srv/shop/.worktrees/a/b',
  '/srv/shop/.claude/worktrees/a',
  '/srv/shop.worktrees/feat/a',
  '/srv/shop__worktrees/a',
  '/home/me/worktrees/shop/a',
  '/home/me/conductor/workspaces/shop/lisbon',
  '/home/me/.codex/worktrees/1a2b/shop',
  '/srv/shop/src/cart',
])('%s, which is gone, belongs to /srv/shop, whichever is seen first', async (folder) => {
  expect(await groupsOf(folder, '/srv/shop')).toBe(1);
  const machine = createMachine({ max_calls_per_run: 0 });
  for (const cwd of [folder, '/srv/shop']) {
    machine.correct('use pnpm', { cwd });
    await machine.pass();
  }
  expect(machine.run('projects', '--json').json()).toMatchObject([{ name: 'shop', sessions: 2 }]);
});

test.each([
  [1, 'C:\\Work\\Shop', 'c:/work/shop/', '/mnt/c/Work/shop'],
  [1, '/Users/me/Shop', '/Users/me/shop'],
  [1, '/home/me/worktrees/shop/a', '/home/me/worktrees/shop/b'],
  [2, '/home/me/worktrees/shop/a', '/home/me/worktrees/blog/a'],
  [2, '/srv/Shop', '/srv/shop'],
  [2, '/srv/a/shop', '/srv/b/shop'],
  [2, '/srv/shop', '/srv/shop-admin'],
  [3, '/srv/a/shop', '/srv/b/shop', '/home/me/worktrees/shop/x'],
  [4, '/home/me', '/home/me/code', '/home/me/code/a', '/home/me/code/b'],
])('%i: %s and %s', async (count, ...folders) => {
  expect(await groupsOf(...folders)).toBe(count);
});

test.each([
  ['changed', OLD, ['set-url', 'origin', 'https://example.com/new-team/store.git']],
  ['added', '', ['add', 'origin', OLD]],
  ['removed', OLD, ['remove', 'origin']],
])('a lesson is still recalled when the remote is %s', async (_, remote, change) => {
  const shop = createRepository(undefined, remote);
  const machine = await withMemoryIn(shop);
  git(shop, 'remote', ...change);
  expect(machine.recalls(shop)).toBe(true);
  machine.correct('something else', { cwd: shop });
  rmSync(join(machine.paths.state, 'index.db'));
  await machine.pass();
  expect([machine.recalls(shop), machine.run('projects').json().length]).toEqual([true, 1]);
});

test('a repository that has moved is known by its first commit', async () => {
  const [shop, moved] = [createRepository(), join(scratchDir(), 'store')];
  const machine = await withMemoryIn(shop);
  renameSync(shop, moved);
  machine.correct('something else', { cwd: moved });
  await machine.pass();
  expect(machine.recalls(moved)).toBe(true);
});

test('a namesake, a copy of a template, and a new repository in the same folder are other projects', async () => {
  const shop = createRepository(undefined, OLD);
  const machine = await withMemoryIn(shop);
  const [namesake, copy] = [createRepository(), join(scratchDir(), 'blog')];
  git(shop, 'clone', '-q', shop, copy);
  git(copy, 'remote', 'set-url', 'origin', 'https://example.com/team/blog.git');
  for (const cwd of [namesake, copy]) machine.correct('something else', { cwd });
  await machine.pass();
  rmSync(shop, { recursive: true });
  machine.correct('something else', { cwd: createRepository(shop, 'https://example.com/else/shop.git') });
  await machine.pass();
  expect([namesake, copy, shop].map(machine.recalls)).toEqual([false, false, false]);
});

test('a repository at the home folder does not swallow the folders under it', async () => {
  const home = createMachine();
  createRepository(home.home, 'https://example.com/me/dotfiles.git');
  const [a, b] = ['a', 'b'].map((name) => mkdirSync(join(home.home, name), { recursive: true }));
  const machine = await withMemoryIn(a, home);
  expect([a, b].map(machine.recalls)).toEqual([true, false]);
});

test('a merge and a split are obeyed, and outlive the index', async () => {
  const [shop, other] = [
    createRepository(undefined, OLD),
    createRepository(join(scratchDir(), 'admin'), 'git@example.com:team/admin'),
  ];
  const machine = await withMemoryIn(shop);
  machine.correct('something else', { cwd: other });
  const rebuilt = async () => {
    rmSync(join(machine.paths.state, 'index.db'));
    await machine.pass();
    return [machine.recalls(other), machine.run('projects').json().length];
  };
  expect(await rebuilt()).toEqual([false, 2]);
  expect(machine.run('projects', 'merge', 'admin', 'shop').json()).toMatchObject({ id: 'example.com/team/admin' });
  expect(await rebuilt()).toEqual([true, 1]);
  expect(machine.run('projects', 'split', 'admin', shop).status).toBe(0);
  expect([...(await rebuilt()), machine.recalls(shop)]).toEqual([false, 2, true]);
  expect(machine.run('projects', 'merge', 'admin', 'nothing')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not found'),
  });
});
