import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR_MS } from '../../src/core/time.js';
import { loadSetting } from '../../src/hooks/setting.js';
import { COPY_FILES } from '../../src/store/hook-copies.js';
import { createRepository, git } from '../support/git.js';
import { createHooked } from '../support/hooks.js';
import { jsonl } from '../support/records.js';
import { writeFile } from '../support/scratch.js';

/** `load` does what each new hook does first. */
async function setUp(config = {}) {
  const machine = await createHooked([{ check: { forbid: 'git commit --amend' } }], config);
  const clock = { now: 0, agentLoads: 0 };
  const load = () =>
    loadSetting({ ...machine.host, now: () => clock.now }, machine.paths, async () => {
      clock.agentLoads += 1;
      return machine.workspace().agents;
    });
  const projectOf = async (folder = machine.project) => (await load()).projectOf(folder);
  return { ...machine, clock, load, projectOf, copy: join(machine.paths.state, COPY_FILES.setting) };
}

test('the config is checked once, and again when it changes', async () => {
  const { projectOf, configure, load, clock } = await setUp({ sources: ['codex'], recall_tokens: 100 });
  await projectOf();
  await projectOf();
  expect(clock.agentLoads).toBe(1);
  configure({ recall_tokens: 200 });
  expect((await load()).config.recall_tokens).toBe(200);
});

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

test('a working folder that is a link is followed at once, and an exclusion that is one within the hour', async () => {
  const { projectOf, project, home, configure, clock } = await setUp();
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
  clock.now += HOUR_MS;
  expect(await projectOf()).toBeNull();
});

test('the copy holds no redaction pattern', async () => {
  const { projectOf, copy, project } = await setUp({ redact_patterns: ['zebra'] });
  await projectOf();
  expect(readFileSync(copy, 'utf8')).toContain(project);
  expect(readFileSync(copy, 'utf8')).not.toContain('zebra');
});

test('a copy that can be neither read nor replaced changes no answer', async () => {
  const { projectOf, copy, project } = await setUp();
  mkdirSync(copy);
  expect([await projectOf(), await projectOf()]).toEqual([project, project]);
});
