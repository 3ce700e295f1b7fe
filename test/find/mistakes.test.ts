import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listMistakes } from '../../src/lessons/report/mistakes.js';
import { RULES, work } from '../support/patterns.js';
import { claudeSession, codexSession } from '../support/records.js';
import { createReviewer } from '../support/review.js';
import { writeFile } from '../support/scratch.js';

const NAMES = ['cart', 'tax', 'stock'];
const STAT = (_, n) => [[`gh pr diff ${n} --stat 2>&1`, 'unknown flag: --stat'], `gh pr diff ${n} --name-only`];

/** Three sessions, each with the steps that `stepsOf` gives for another name and number. */
function history(stepsOf, config = RULES) {
  const m = createReviewer(config);
  for (const [at, name] of NAMES.entries()) work(m, stepsOf(name, 71 + at), { cwd: m.project });
  return m;
}

async function listed(m, filter) {
  await m.pass();
  return m.call(listMistakes, filter);
}

test.each([
  ['a flag', STAT, 'gh pr diff <number> --stat', 'gh pr diff <number> --name-only'],
  [
    'a wrong folder',
    (name) => [
      [`git add cli/${name}.ts && git commit -m "${name}"`, `fatal: pathspec 'cli/${name}.ts' did not match`],
      'pwd',
      `cd .. && git add cli/${name}.ts`,
    ],
    'git add cli/<path>',
    'cd .. && git add cli/<path>',
  ],
  [
    'missing quotes',
    (name) => [
      [`git add app/[id]/${name}.ts`, `zsh:1: no matches found: app/[id]/${name}.ts`],
      `git add "app/[id]/${name}.ts"`,
    ],
    'git add app/[id]/<path>',
    'git add "app/[id]/<path>"',
  ],
  [
    'a program, in Chinese',
    (name) => [[`python ${name}.py`, 'bash: python：未找到命令'], `python3 ${name}.py`],
    'python <path>',
    'python3 <path>',
  ],
  [
    'a program, in PowerShell and German',
    (name) => [
      [`grep total ${name}.cs`, 'grep : Die Benennung "grep" wurde nicht als Name eines Cmdlet erkannt.'],
      `findstr total ${name}.cs`,
    ],
    'grep total <path>',
    'findstr total <path>',
  ],
  [
    'a test run that lacks a setting',
    () => [['go test ./...', 'open cache: read-only\nFAIL shop [setup failed]'], 'GOCACHE=/tmp/go go test ./...'],
    'go test ./...',
    'GOCACHE=/tmp/go go test ./...',
  ],
])('%s is one row, with its fix', async (_, stepsOf, command, fix) => {
  expect(await listed(history(stepsOf))).toMatchObject([{ command, fix, sessions: 3, fix_times: 3, mendable: true }]);
});

test.each([
  ['a red test', () => [['npm test', 'Error: expected 1\n1 failed'], { edit: 'a.ts' }, 'npm test']],
  ['a lint finding', () => [['npm run lint', 'a.ts:3:1 error: unused'], 'npm run lint:fix', 'npm run lint']],
  ['a conflict', () => [['git merge main', 'CONFLICT (content): Merge conflict in a.ts']]],
  ['a cancelled call', () => [['make up', 'Error: the call was cancelled']]],
  ['a passing outage', () => [['git fetch', 'fatal: connection reset'], 'git fetch']],
  ['a search that finds nothing', () => [['grep -r total src', '']]],
  ['an error in a log', () => [{ run: 'docker logs db | tail', output: 'error: no such table' }]],
  [
    'a call that our own check stopped',
    () => [['git push', 'PreToolUse:Bash hook error: <skillmine-context>No.</skillmine-context>']],
  ],
])('%s is ordinary work', async (_, stepsOf) => {
  expect(await listed(history(stepsOf))).toEqual([]);
});

test('an error behind a pipe counts once it is known, in any agent', async () => {
  const m = history(STAT);
  work(m, [{ run: 'gh pr diff 9 --stat 2>&1 | head', output: 'unknown flag: --stat' }]);
  const codex = codexSession();
  const output = 'Process exited with code 1\nOutput:\nunknown flag: --stat';
  m.writeCodex(codex.id, [
    codex.meta(),
    codex.user('Review it'),
    codex.call('exec_command', { cmd: 'gh pr diff 4 --stat' }, output),
  ]);
  expect(await listed(m)).toMatchObject([{ sessions: 5, times: 5, fix_times: 3 }]);
  expect(await listed(m, { since: Date.parse('2026-02-01') })).toEqual([]);
});

test('a file that is always missing stands apart from those that were guessed once', async () => {
  const missing = (file) => [`cat ${file}`, `cat: ${file}: No such file or directory`];
  const m = history((name) => [
    missing('docs/PLAN.md'),
    missing(`${name}.ts`),
    missing(`${name}.js`),
    ['rg x', 'sh: rg: not found'],
  ]);
  writeFile(join(m.project, 'CLAUDE.md'), 'Read `docs/PLAN.md` first.\n');
  expect((await listed(m)).map(({ command, mendable, caused_by }) => [command, mendable, caused_by?.line])).toEqual([
    ['cat docs/PLAN.md', true, 1],
    ['rg x', true, undefined],
    ['cat <path>', false, undefined],
  ]);
});

test('any tool is covered, and what no lesson could mend comes last', async () => {
  const m = createReviewer(RULES);
  for (const name of NAMES) {
    const { id, user, tool } = claudeSession();
    const edit = () =>
      tool(
        'Edit',
        { file_path: `/work/shop/${name}.ts` },
        { content: 'Text not found.\nprivate-line', is_error: true },
      );
    const skill = tool('Skill', { skill: 'commit' }, { content: 'Unknown skill: commit', is_error: true });
    const outside = tool(
      'Read',
      { file_path: '/work/other/private-file' },
      { content: 'No such file', is_error: true },
    );
    m.writeClaude(id, [user('Ship it'), edit(), edit(), skill, outside]);
  }
  expect(await listed(m)).toMatchObject([
    { command: 'Skill skill=commit', mendable: true, times: 3 },
    { command: 'Edit', mendable: false, times: 6 },
  ]);
  expect(m.stored()).not.toMatch(/private-line|private-file/);
});

test.each([
  ['a hook', () => [['gh pr merge 1', 'Hook PreToolUse:Bash denied this tool'], 'gh pr merge 1 --auto'], '--auto'],
  ['an ignored path', () => [['git add a.log', 'These paths are ignored:\na.log'], 'git add --force a.log'], '--force'],
])('a way round %s is no fix, and no model sees it as one', async (_, stepsOf, way) => {
  const m = history(stepsOf);
  m.useModel({ candidates: [] }, { min_tool_calls: 9 });
  const rows = await listed(m);
  expect(rows).toMatchObject([{ fix: null, mendable: true }]);
  expect(JSON.stringify(rows)).not.toContain(way);
  expect(m.prompts().join()).toContain('a mistake\n');
  expect(m.prompts().join()).not.toContain(way);
});

test('no line is blamed for what a safeguard refuses, since it may forbid that in any words', async () => {
  const m = history(() => [['gh pr merge 1', 'Hook PreToolUse:Bash denied this tool']]);
  writeFile(join(m.project, 'CLAUDE.md'), '- `gh pr merge` macht nur Anna.\n');
  expect(await listed(m)).toMatchObject([{ safeguard: true, caused_by: null }]);
});

test.each([
  ['Check the size with `gh pr diff <number> --stat` first.', 3],
  ['```sh\ngh pr diff --stat   # size\n```', 4],
  ['Never run `gh pr diff --stat`.', undefined],
  ['| Diffs | Short (no `gh pr diff --stat`) |', undefined],
  ['`gh pr diff --stat` is forbidden.', undefined],
  ['Read the change with `gh pr diff`.', undefined],
  ['Size it with `git diff --stat`.', undefined],
])('the instruction "%s" is the cause at line %s', async (text, line) => {
  const m = history(STAT);
  writeFile(join(m.project, 'CLAUDE.md'), `# Shop\n\n${text}\n`);
  expect((await listed(m))[0].caused_by?.line).toBe(line);
  // A second rule would contradict the first.
  expect(m.candidates().filter(({ mistakes }) => mistakes)).toHaveLength(line ? 0 : 1);
});

test('a model writes the lesson from the counts, once, and it waits for a person', async () => {
  const m = history(STAT);
  const draft = {
    name: 'list-changed-files',
    title: 'List files',
    description: 'For a PR.',
    category: 'domain',
    form: 'memory',
  };
  const sure = {
    llm_confidence: 0.9,
    llm_utility: 0.9,
    body: 'Use `gh pr diff --name-only`.',
    evidence: ['unknown flag: --stat'],
  };
  m.useModel({ candidates: [{ ...draft, ...sure }] }, { auto_approve_memories: true, min_tool_calls: 9 });
  const [row] = await listed(m);
  await m.pass();
  const shown = m.prompts().filter((prompt) => prompt.includes('## M1'));
  expect(shown).toEqual([expect.stringContaining('failed 3 times in 3 sessions. What passed next, 3 times')]);
  expect(m.candidates()).toMatchObject([
    { id: row.lesson, status: 'pending', mistakes: [row.id], occurrences: 3, check: { forbid: 'gh pr diff --stat' } },
  ]);

  const caused = history(STAT);
  caused.useModel({ candidates: [{ ...draft, ...sure }] }, { min_tool_calls: 9 });
  writeFile(join(caused.project, 'CLAUDE.md'), 'Always run `gh pr diff --stat`.\n');
  await caused.pass();
  expect(caused.prompts().join()).toContain('## P1, from CLAUDE.md\nAlways run');
  expect(caused.candidates()).toMatchObject([{ status: 'scratch' }]);
});

test('a command that has worked gets no check', async () => {
  const m = history(STAT);
  work(m, ['gh pr diff 5 --stat'], { cwd: m.project });
  await m.pass();
  expect(m.candidates().map(({ check, mistakes }) => [check, mistakes.length])).toEqual([[undefined, 1]]);
});

test('keeping and dismissing are decisions that can be undone', async () => {
  const m = history(STAT, { max_calls_per_run: 0 });
  const list = (...flags) => m.run('mistakes', '--json', ...flags).json();
  const [{ id }] = list();
  expect(m.run('repeats').stdout).toContain('gh pr diff <number> --name-only');
  m.run('mistakes', 'keep', id);
  expect(list()).toMatchObject([{ lesson_status: 'pending' }]);
  m.run('mistakes', 'dismiss', id);
  expect([list(), m.journal('pending')]).toEqual([[], []]);
  expect(list('--all')).toMatchObject([{ dismissed: true }]);
  m.run('review', 'undo');
  expect(list()).toMatchObject([{ lesson_status: 'pending' }]);
  expect(m.run('mistakes', 'keep', 'nothing')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Mistake "nothing" was not found'),
  });
});

test('the lesson comes with its error, in its project, and the report counts what it saved', async () => {
  const m = history(STAT);
  m.run('review', 'install', (await listed(m))[0].lesson, '--as', 'memory', '--scope', 'project');
  const told = (command, fields, cwd = m.project) => {
    const input = JSON.stringify({ session_id: 's', cwd, tool_name: 'Bash', tool_input: { command }, ...fields });
    return m.run('hook', 'claude_code', { input }).stdout.includes('--name-only');
  };
  const failed = (error) => ({ hook_event_name: 'PostToolUseFailure', error });
  const passed = { hook_event_name: 'PostToolUse', tool_response: { stdout: 'unknown flag: --stat' } };
  expect(told('gh pr diff 8 --stat', failed('Exit code 1\nunknown flag: --stat'))).toBe(true);
  expect(told('gh pr diff 8 --stat 2>&1 | head', passed)).toBe(true);
  expect(told('gh pr diff 8 --stat', failed('HTTP 502'))).toBe(false);
  expect(told('cat log', passed)).toBe(false);
  expect(told('gh pr diff 8 --stat', failed('unknown flag: --stat'), '/work/other')).toBe(false);

  const later = { cwd: m.project, timestamp: new Date(Date.now() + 60_000).toISOString() };
  for (let n = 0; n < 5; n += 1) work(m, [`gh pr diff ${n} --name-only`], later);
  work(m, ['make docs'], later);
  const report = () => m.run('report', '--json').json()[0];
  expect(report()).toMatchObject({
    verdict: 'holding',
    mistake: { before: { sessions: 3, rate: 1 }, since: { sessions: 5, rate: 0 }, calls_saved: 5 },
  });
  work(m, STAT('', 9), later);
  expect(report()).toMatchObject({ verdict: 'still fails', mistake: { since: { sessions: 6, failed_in: 1 } } });
});

test('stored errors are redacted, and go when they are forgotten or excluded', async () => {
  const secret = `ghp_${crypto.randomUUID().replaceAll('-', '')}abcd`;
  const stepsOf = () => [['ls -z', `error: the heron refused ${secret}`]];
  for (const erase of [
    (m) => m.run('forget', '--text', 'the heron', '--yes'),
    (m) => m.configure({ exclude_projects: [m.project] }),
    (m) => m.configure({ redact_patterns: ['heron'] }),
  ]) {
    const m = history(stepsOf);
    expect(await listed(m)).toHaveLength(1);
    expect(m.stored()).not.toContain(secret);
    erase(m);
    await m.pass({ full: true });
    expect(m.stored()).not.toContain('heron');
  }
});

test('a lesson does not name the folder of one checkout', async () => {
  const m = createReviewer(RULES);
  for (const name of NAMES) {
    const add = `git add cli/${name}.ts`;
    work(m, [[add, `fatal: pathspec 'cli/${name}.ts' did not match`], `cd /work/shop && ${add}`], {
      cwd: '/work/shop',
    });
  }
  await m.pass();
  expect(m.journal('pending').map(({ body }) => body)).toEqual([expect.stringContaining('cd <project> && git add')]);
});

test('keeping a failure that any edit can have does not forbid the tool', async () => {
  const m = createReviewer(RULES);
  for (const name of NAMES) {
    const { id, user, tool } = claudeSession({ cwd: m.project });
    const failure = { content: 'File has not been read yet.', is_error: true };
    m.writeClaude(id, [user('Mend it'), tool('Edit', { file_path: `${name}.ts`, new_string: 'x' }, failure)]);
  }
  m.run('mistakes', 'keep', (await listed(m))[0].id);
  expect(m.journal('pending')).toMatchObject([{ title: 'Avoid "File has not been read yet."', form: 'memory' }]);
});
