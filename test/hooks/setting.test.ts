import { appendFileSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agents } from '../../adapters/index.js';
import { loadSetting } from '../../src/hooks/setting.js';
import { createRepository, git } from '../support/git.js';
import { createHooked } from '../support/hooks.js';
import { jsonl } from '../support/records.js';
import { writeFile } from '../support/scratch.js';

async function setUp(config = {}) {
  const machine = await createHooked([{ check: { forbid: 'git commit --amend' } }], config);
  const projectOf = async (folder = machine.project) =>
    loadSetting(machine.host, machine.paths, agents).projectOf(folder);
  return { ...machine, projectOf };
}

test('the built hook follows an exclusion and a faulty config from the next call on', async () => {
  const { run, configure, paths, project } = await setUp();
  const call = { tool_name: 'Bash', tool_input: { command: 'git commit --amend' } };
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd: project, ...call });
  const isBlocked = () => run('hook', 'claude_code', { input }).stdout.includes('deny');
  expect([isBlocked(), isBlocked()]).toEqual([true, true]);
  configure({ exclude_projects: ['shop'] });
  expect([isBlocked(), isBlocked()]).toEqual([false, false]);
  configure({ exclude_projects: ['ship'] });
  expect(isBlocked()).toBe(true);
  writeFile(paths.config, '{');
  expect(isBlocked()).toBe(false);
});

test('a linked config is followed to its target, and is faulty once that is gone', async () => {
  const { projectOf, paths, home, project } = await setUp();
  const target = join(home, 'dotfiles/skillmine.json');
  rmSync(paths.config);
  expect(await projectOf()).toBe(project);
  symlinkSync(target, paths.config);
  await expect(projectOf()).rejects.toThrow(paths.config);
  writeFile(target, '{}');
  expect(await projectOf()).toBe(project);
  writeFile(target, '{"exclude_projects":["shop"]}');
  expect(await projectOf()).toBeNull();
});

test('a folder’s project follows its repository, its remote and the user’s word', async () => {
  const { projectOf, project, paths } = await setUp({ exclude_projects: ['https://example.com/client/secret'] });
  const below = join(project, 'src');
  mkdirSync(below);
  expect(await projectOf(below)).toBe(below);
  createRepository(project);
  expect(await projectOf(below)).toBe(project);
  git(project, 'remote', 'add', 'origin', 'git@example.com:team/shop.git');
  expect(await projectOf(below)).toBe('example.com/team/shop');
  const merged = { v: 1, project: 'other', kind: 'folder', value: project, by: 'user' };
  appendFileSync(join(paths.state, 'projects.jsonl'), jsonl([merged]));
  expect(await projectOf(below)).toBe('other');
  git(project, 'remote', 'set-url', 'origin', 'git@example.com:client/secret.git');
  expect(await projectOf(below)).toBeNull();
});

test('a working folder or an exclusion that is a link is followed at once', async () => {
  const { projectOf, project, home, configure } = await setUp();
  const [link, secret] = [join(home, 'link'), join(home, 'secret')];
  const point = (target) => {
    rmSync(link, { force: true });
    symlinkSync(target, link);
  };
  mkdirSync(secret);
  configure({ exclude_projects: [secret] });
  point(project);
  expect(await projectOf(link)).toBe(link);
  point(secret);
  expect(await projectOf(link)).toBeNull();

  configure({ exclude_projects: [link] });
  expect(await projectOf()).toBe(project);
  point(project);
  expect(await projectOf()).toBeNull();
});
