import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { installCandidate, previewInstall } from '../../../src/lessons/review/install.js';
import { undoDecision } from '../../../src/lessons/review/undo.js';
import { createRepository, git } from '../../support/git.js';
import { createReviewer, editLesson, moveLesson } from '../../support/review.js';
import { writeFile } from '../../support/scratch.js';

const read = (path) => readFileSync(path, 'utf8');
const filler = (bytes) => Array.from({ length: bytes / 20 }, (_, n) => `${`- Rule ${n}`.padEnd(19, '.')}\n`).join('');
const OWN_FILE = '.claude/rules/use-pnpm.md';

/** A file's text may be `->target`, for a link. A path that starts with ~ is in the home folder. */
function setUp(files = {}) {
  const m = createReviewer();
  createRepository(m.project);
  for (const [name, text] of Object.entries(files)) {
    const path = name.startsWith('~') ? m.at(name.slice(2)) : join(m.project, name);
    if (String(text).startsWith('->')) symlinkSync(text.slice(2), path);
    else writeFile(path, text);
  }
  const install = async (agents, changes = {}, choice = {}) =>
    m.call(installCandidate, await m.queue(changes), { form: 'rule', scope: 'project', agents, ...choice });
  return { ...m, install, within: ({ paths }) => paths.map((path) => relative(m.project, path)) };
}

test.each([
  [{}, 'claude_code codex', 'CLAUDE.md AGENTS.md'],
  [{ 'AGENTS.md': 'Team' }, 'claude_code', OWN_FILE],
  [{ 'AGENTS.md': 'Team' }, 'claude_code codex pi', 'AGENTS.md'],
  [{ 'AGENTS.md': 'Team', 'CLAUDE.md': '' }, 'claude_code', OWN_FILE],
  [{ 'packages/api/AGENTS.md': 'Team' }, 'claude_code', OWN_FILE],
  [{ '~/AGENTS.md': 'Mine' }, 'claude_code', OWN_FILE],
  [{ 'AGENTS.md': 'Team', 'CLAUDE.md': '\ufeff@AGENTS.md\r\n' }, 'claude_code codex', 'AGENTS.md'],
  [{ 'AGENTS.md': 'Team', 'CLAUDE.md': 'See `@AGENTS.md`' }, 'claude_code codex', 'CLAUDE.md AGENTS.md'],
  [{ 'AGENTS.md': 'Team', 'CLAUDE.md': '@docs/a.md', 'docs/a.md': '@../AGENTS.md.' }, 'claude_code codex', 'AGENTS.md'],
  [{ 'AGENTS.md': 'Team', 'GEMINI.md': '@./AGENTS.md' }, 'gemini codex', 'AGENTS.md'],
  [{ 'AGENTS.md': 'Team', '.gemini/settings.json': '{"context":{"fileName":"AGENTS.md"}}' }, 'gemini', 'AGENTS.md'],
  [{ 'AGENTS.md': 'Team', 'CLAUDE.md': '->AGENTS.md' }, 'claude_code codex', 'AGENTS.md'],
  [{ 'AGENTS.md': 'Team', 'CLAUDE.md': 'AGENTS.md' }, 'claude_code codex', `${OWN_FILE} AGENTS.md`],
  [{ 'CLAUDE.md': '->gone.md' }, 'claude_code', OWN_FILE],
  [{ 'CLAUDE.md': Buffer.from('\ufeffTeam', 'utf16le') }, 'claude_code', OWN_FILE],
  [{ 'CLAUDE.md': 'Team', '.claude/settings.json': '{"claudeMdExcludes":["**/CLAUDE.md"]}' }, 'claude_code', OWN_FILE],
  [{ 'CLAUDE.md': 'Team' }, 'claude_code codex pi opencode', 'CLAUDE.md AGENTS.override.md'],
  [
    { 'CLAUDE.md': 'Team', '~/.codex/config.toml': 'project_doc_fallback_filenames = ["CLAUDE.md"]' },
    'codex',
    'CLAUDE.md',
  ],
  [{ 'AGENTS.md': 'Team', 'AGENTS.override.md': 'Other' }, 'codex', 'AGENTS.override.md'],
  [{ 'AGENTS.md': filler(40_000), '~/.codex/config.toml': 'project_doc_max_bytes = 65_536' }, 'codex', 'AGENTS.md'],
  [{ 'AGENTS.md': 'Team' }, 'cursor codex', 'AGENTS.md'],
])('case %#: a rule goes where it arrives once and hides nothing', async (files, agents, expected) => {
  const m = setUp(files);
  const before = git(m.project, 'status', '--porcelain', '-uall');
  expect(m.within(await m.install(agents.split(' ')))).toEqual(expected.split(' '));
  const second = m.within(await m.install(agents.split(' '), { name: 'second' }));
  expect(second).toEqual(expected.replace('use-pnpm', 'second').split(' '));
  await m.call(undoDecision);
  await m.call(undoDecision);
  expect(git(m.project, 'status', '--porcelain', '-uall')).toBe(before);
});

test.each([
  [{ 'AGENTS.md': filler(34_000) }, 'the rule ends past the 32,768 bytes'],
  [{ 'AGENTS.md': filler(20_000), 'api/AGENTS.md': filler(12_760).toUpperCase() }, 'pushes the end of'],
])('case %#: with no safe place, the preview and the install refuse and say why', async (files, reason) => {
  const m = setUp(files);
  const [id, choice] = [await m.queue(), { form: 'rule', scope: 'project', agents: ['claude_code', 'codex'] }];
  expect((await m.call(previewInstall, id, choice)).problem).toContain(reason);
  await expect(m.call(installCandidate, id, choice)).rejects.toThrow(reason);
  expect(read(join(m.project, 'AGENTS.md'))).toBe(files['AGENTS.md']);
});

test('a file of rules that has come to hide something still takes a rule that has no other place', async () => {
  const m = setUp();
  await m.install(['codex']);
  writeFile(join(m.project, 'CLAUDE.md'), 'Team');
  expect(m.within(await m.install(['codex'], { name: 'second' }))).toEqual(['AGENTS.md']);
});

test("a global rule for OpenCode does not hide the user's CLAUDE.md from it", async () => {
  const m = setUp({ '~/.claude/CLAUDE.md': 'Mine' });
  expect((await m.install(['opencode', 'claude_code'], {}, { scope: 'global' })).paths).toEqual([
    m.at('.claude/CLAUDE.md'),
  ]);
});

test.each([
  ['skill', 'code-review', {}, 'built-in command of Claude Code'],
  ['command', 'init', {}, 'built-in command of Claude Code'],
  ['skill', 'ship', { '~/.claude/commands/ship.md': 'Mine' }, 'commands/ship.md'],
  ['command', 'ship', { '.claude/skills/ship/SKILL.md': 'Team' }, 'ship/SKILL.md'],
])('a %s cannot be named %s when that would hide another', async (form, name, files, reason) => {
  await expect(setUp(files).install(['claude_code'], { name }, { form, scope: 'global' })).rejects.toThrow(reason);
});

test('only the copy for Claude Code has its $1 escaped', async () => {
  const m = setUp();
  const body = "```sh\nawk '{print $1}'\n```";
  const { paths } = await m.install(['claude_code', 'opencode'], { body }, { form: 'skill' });
  expect(paths.map((path) => /print (\S+)\}/.exec(read(path))[1])).toEqual(['\\$1', '$1']);
});

test('installed files hold no tags, and no trigger that says nothing new', async () => {
  const m = setUp();
  const text = { trigger: 'Before you commit', body: 'Run the linter before committing. It is quick.' };
  const skill = await m.install(['codex'], { ...text, tags: ['internal'] }, { form: 'skill' });
  expect(read(skill.path)).not.toMatch(/metadata|internal|Before you/);
  const rule = await m.install(['codex'], { ...text, name: 'other', trigger: 'Touching the billing code' });
  expect(read(rule.path)).toContain('When: Touching the billing code');
});

const BODY = 'Steps:\n* run *pnpm add*\n* then check a_b\n\n1. one\n1. two\n\n| a | b |\n|-|-|\n| 1 | 2 |';
const format = (text) =>
  text
    .replace('Steps:\n', 'Steps:\n\n')
    .replaceAll('\n* ', '\n- ')
    .replace('*pnpm add*', '_pnpm\n  add_')
    .replace('a_b', 'a\\_b')
    .replace('1. two', '2. two')
    .replace('|-|-|', '| --- | --- |')
    .replaceAll('-->\n', '-->\n\n')
    .replaceAll('\n', '\r\n');

test.each(['rule', 'skill'])('a %s that a formatter has been over can be changed and removed', async (form) => {
  const m = setUp();
  const { id, path } = await m.install(['codex'], { body: BODY }, { form });
  writeFile(path, format(read(path)));
  await m.call(editLesson, id, { body: `${BODY}\n\nMore.` });
  const formatted = format(read(path).replaceAll('\r', ''));
  writeFile(path, formatted.replace('then check', 'never check'));
  await expect(m.call(moveLesson, id, 'delete')).rejects.toThrow('was edited');
  writeFile(path, formatted);
  await m.call(moveLesson, id, 'delete');
  expect(existsSync(path)).toBe(false);
});

test('a rule is found in either of two blocks that a merge has left', async () => {
  const m = setUp();
  const { path } = await m.install(['codex']);
  const theirs = read(path).replaceAll('pnpm', 'yarn');
  writeFile(path, `${theirs}\n${read(path)}`);
  await m.call(undoDecision);
  expect(read(path)).toBe(theirs);
});

test.each(['rule', 'skill', 'command'])(
  'a private %s leaves git nothing to show, and goes without a trace',
  async (form) => {
    const m = setUp({ 'AGENTS.md': 'Team' });
    const state = () => git(m.project, 'status', '--porcelain', '-uall');
    const [exclude, status] = [join(m.project, '.git/info/exclude'), state()];
    const before = read(exclude);
    const { path, notices } = await m.install(['claude_code', 'codex'], {}, { form, scope: 'private' });
    expect([read(path), state()]).toEqual([expect.stringContaining('pnpm add'), status]);
    expect(notices).toEqual(form === 'rule' ? [expect.stringContaining('skillmine connect codex')] : []);
    await m.call(undoDecision);
    expect([existsSync(path), read(exclude)]).toEqual([false, before]);
  },
);

test('where a .gitignore would show it, a private rule is left to the hook, and a private skill is refused', async () => {
  const m = setUp({ '.gitignore': '!.claude/**' });
  expect((await m.install(['claude_code'], {}, { scope: 'private' })).paths).toEqual([]);
  await expect(m.install(['claude_code'], { name: 'b' }, { scope: 'private', form: 'skill' })).rejects.toThrow(
    '"!" line',
  );
  rmSync(join(m.project, '.git'), { recursive: true });
  expect((await m.install(['claude_code'], { name: 'c' }, { scope: 'private' })).paths).toHaveLength(1);
});
