import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Exclusions } from '../../../src/read/project/exclusions.js';
import { identifyProject } from '../../../src/read/project/identify.js';
import { Projects } from '../../../src/read/project/projects.js';
import { remoteId } from '../../../src/read/project/repository.js';
import { scratchDir } from '../../support/scratch.js';

test.each([
  'git@example.com:Team/shop.git',
  'https://me:pw@example.com/team/shop',
  'ssh://git@example.com:22/team/shop.git/',
])('%s is the one remote', (url) => {
  expect(remoteId(url)).toBe('example.com/team/shop');
});

test('subfolders and worktrees belong to their repository, and are excluded with it', () => {
  const [main, worktree] = [join(scratchDir(), 'Café client'), join(scratchDir(), 'elsewhere')];
  mkdirSync(join(main, 'src'), { recursive: true });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: main,
      stdio: 'ignore',
    });
  git('init');
  git('commit', '--allow-empty', '-m', 'start');
  git('worktree', 'add', worktree);
  expect([join(main, 'src'), worktree].map((cwd) => identifyProject(cwd, '/home/me').id)).toEqual([main, main]);
  git('remote', 'add', 'origin', 'git@example.com:team/shop.git');
  expect(identifyProject(worktree, '/home/me').id).toBe('example.com/team/shop');
  const isExcluded = (folder, limits) => new Exclusions(limits, '/home/me', new Projects([])).covers(folder);
  expect(isExcluded(worktree, { scope: 'all', exclude_projects: ['café client/'.normalize('NFD')] })).toBe(true);
  expect(isExcluded(worktree, { scope: ['other'], exclude_projects: [] })).toBe(true);
  expect(isExcluded(worktree, { scope: 'client', exclude_projects: ['other'] })).toBe(false);
});
