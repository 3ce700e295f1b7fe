import { appendFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codexDialect } from '../../adapters/codex/hook.js';
import { commonDialect } from '../../adapters/hook.js';
import { needleFor } from '../../src/store/erase/needle.js';
import { createHooked } from '../support/hooks.js';
import { jsonl } from '../support/records.js';
import { writeFile } from '../support/scratch.js';
import { AMEND, LINT, setUp, TEST } from './checked-session.js';

describe('forbid', () => {
  test('the agent is told the lesson, and the block is logged without the command', async () => {
    const { send, bash, journal } = await setUp(AMEND);
    const { hookSpecificOutput: answer } = await send('PreToolUse', bash('git commit --amend -m private'));
    expect(answer).toMatchObject({ hookEventName: 'PreToolUse', permissionDecision: 'deny' });
    expect(answer.permissionDecisionReason).toMatch(/git commit --amend.*Keep the rule/s);
    expect(await send('PreToolUse', bash('git commit'))).toEqual({});
    expect(await send('PreToolUse', { ...bash('git commit --amend'), tool_name: 'mcp__notes__add' })).toEqual({});
    expect(journal('injections')).toMatchObject([{ event: 'block', session: 's' }]);
    expect(JSON.stringify(journal('injections'))).not.toContain('private');
  });

  test('ask asks where the agent can, and blocks where it cannot; warn lets the call run', async () => {
    const answerOf = async (action, dialect) => {
      const { send, bash } = await setUp({ ...AMEND, action }, { dialect });
      return (await send('PreToolUse', bash('git commit --amend'))).hookSpecificOutput;
    };
    expect((await answerOf('ask', commonDialect)).permissionDecision).toBe('ask');
    expect((await answerOf('ask', codexDialect)).permissionDecision).toBe('deny');
    expect(await answerOf('warn', commonDialect)).toEqual({
      hookEventName: 'PreToolUse',
      additionalContext: expect.stringContaining('Keep the rule'),
    });
  });

  test('a project’s check goes by where the command runs', async () => {
    const { isBlocked, home } = await setUp(AMEND, { ownProject: true });
    const elsewhere = { cwd: join(home, 'other') };
    expect(await isBlocked('cd src && git commit --amend')).toBe(true);
    expect(await isBlocked('git -C "../café shop" commit --amend', elsewhere)).toBe(true);
    expect(await isBlocked('git commit --amend', elsewhere)).toBe(false);
    expect(await isBlocked('cd ~/other && git commit --amend')).toBe(false);
    expect(await isBlocked('cd "$tmp" && git commit --amend')).toBe(false);
  });

  test('files are matched from the project’s root, however the path is spelled', async () => {
    const { isEditBlocked, isBlocked, project, home } = await setUp({ forbid_edit: 'src/gen/**' });
    symlinkSync(project, join(home, 'link'));
    for (const path of [join(project, 'src/gen/a/.b.ts'), 'src/x/../gen/a.ts', join(home, 'link/src/gen/a.ts')])
      expect(await isEditBlocked(path), path).toBe(true);
    for (const path of ['src/general.ts', 'web/src/gen/a.ts', '/elsewhere/src/gen/a.ts'])
      expect(await isEditBlocked(path), path).toBe(false);
    expect(await isBlocked('sed -i s/a/b/ gen/a.ts', { cwd: join(project, 'src') })).toBe(true);
    expect(await isBlocked('cat src/gen/a.ts; protoc > src/gen/a.ts')).toBe(false);
  });

  test('while a forget is unfinished, only the lessons that it takes lose their checks', async () => {
    const { isBlocked, append, paths } = await setUp(AMEND);
    append([{ name: 'other', body: 'Project Falcon.', check: { forbid: 'git stash' } }]);
    const tombstone = { v: 1, kind: 'text', until: '2026-01-01T00:00:00.000Z', ids: [], ...needleFor('Falcon') };
    writeFile(join(paths.state, 'forgotten.jsonl'), jsonl([tombstone]));
    writeFile(join(paths.state, 'forgetting.json'), '{}');
    expect([await isBlocked('git commit --amend'), await isBlocked('git stash')]).toEqual([true, false]);
  });

  test('a function that calls itself does not keep the hook from its answer', async () => {
    const { isBlocked } = await setUp(AMEND);
    expect(await isBlocked('git commit --amend; f(){ g(){ f; f; f; }; }; f')).toBe(true);
  });

  test('an archived lesson and an excluded project have no checks', async () => {
    const { isBlocked, configure, paths, journal } = await setUp(AMEND);
    configure({ exclude_projects: ['shop'] });
    expect(await isBlocked('git commit --amend')).toBe(false);
    configure({ exclude_projects: [] });
    expect(await isBlocked('git commit --amend')).toBe(true);
    appendFileSync(join(paths.state, 'lessons.jsonl'), jsonl([{ ...journal('lessons')[0], status: 'archived' }]));
    expect(await isBlocked('git commit --amend')).toBe(false);
  });
});

describe('require', () => {
  test('it holds from an edit until the command passes', async () => {
    const { isBlocked, edit, pass, fail, home } = await setUp(LINT);
    for (const path of [join(home, '.claude/plans/a.md'), join(home, 'other/a.ts'), '.git/MESSAGE']) await edit(path);
    expect(await isBlocked('git push')).toBe(false);
    await edit();
    await fail('make lint');
    await pass('echo make lint');
    await pass('cd ../other && make lint');
    for (const _ of [1, 2, 3, 4]) expect(await isBlocked('git push')).toBe(true);
    expect(await isBlocked('git push', { session_id: 'another' })).toBe(false);
    await pass('cd src && make lint');
    expect(await isBlocked('git push')).toBe(false);
    await pass('echo x >> src/a.ts');
    expect(await isBlocked('git push')).toBe(true);
  });

  test('it is met where the push cannot start unless the command has passed', async () => {
    const { isBlocked, edit } = await setUp(LINT);
    await edit();
    for (const line of [
      'make lint && git add . && git push',
      'make lint 2>&1 | tail -5 && (cd src; git push)',
      'set -e\nmake lint\ngit push',
      'make lint || { echo no; exit 1; }; git push',
      'if make lint; then git push; fi',
      'if ! make lint; then exit 1; fi; git push',
      'make lint; [ $? -eq 0 ] && git push',
      'bash -c "make lint" && git push',
      'git push origin --delete merged',
    ])
      expect(await isBlocked(line), line).toBe(false);
    for (const line of [
      'make lint; git push',
      'make lint || git push',
      'make lint & git push',
      'git push && make lint',
      'make lint && true; git push',
      'make lint && sed -i s/a/b/ src/a.ts && git push',
    ])
      expect(await isBlocked(line), line).toBe(true);
  });

  test.each([
    ['make lint | grep error', false],
    ['cd src && make lint; false', false],
    ['make fmt && make lint | tail', true],
    ['set -o pipefail; make lint | tail', true],
    ['make lint && git push', true],
  ])('after %j has failed, blocked is %j', async (line, blocked) => {
    const { isBlocked, edit, fail } = await setUp(LINT);
    await edit();
    await fail(line);
    expect(await isBlocked('git push')).toBe(blocked);
  });

  test('a stop is refused twice at most until the user speaks, and only in a turn with edits', async () => {
    const { send, edit, pass, stop } = await setUp(TEST);
    expect(await stop()).toEqual({});
    await edit();
    const { reason } = await stop();
    expect(reason).toMatch(/Run `make test`.*ask the user/s);
    await send('UserPromptSubmit', { prompt: reason });
    expect((await stop()).decision).toBe('block');
    await edit();
    expect(await stop()).toEqual({ systemMessage: expect.stringContaining('has not passed') });
    await send('UserPromptSubmit', { prompt: 'Explain it' });
    expect(await stop()).toEqual({});
    await edit();
    expect((await stop()).decision).toBe('block');
    await pass('make test');
    expect(await stop()).toEqual({});
  });
});

describe('whose edit and whose pass', () => {
  const ended = (id, status) => `<task-notification>\n<task-id>${id}</task-id>\n<status>${status}</status>\n`;
  const inBackground = async ({ send, bash }, command, id) => {
    await send('PreToolUse', bash(command, { tool_use_id: `call-${id}` }));
    await send('PostToolUse', bash(command, { tool_use_id: `call-${id}`, tool_response: { backgroundTaskId: id } }));
  };

  test('a background run counts once it has passed, unless an edit came after its start', async () => {
    const session = await setUp(LINT);
    const { send, edit, isBlocked, pass, home } = session;
    await edit();
    for (const id of ['failing', 'early']) await inBackground(session, 'make lint', id);
    await pass('make lint &');
    expect(await isBlocked('git push')).toBe(true);
    await send('UserPromptSubmit', { prompt: ended('failing', 'failed') });
    expect(await isBlocked('git push')).toBe(true);
    await edit();
    await send('UserPromptSubmit', { prompt: ended('early', 'completed') });
    await inBackground(session, 'make lint', 'good');
    expect(await isBlocked('git push')).toBe(true);
    const transcript_path = writeFile(join(home, 'a.jsonl'), jsonl([{ content: ended('good', 'completed') }]));
    expect(await isBlocked('git push', { transcript_path })).toBe(false);
    await edit();
    expect(await isBlocked('git push', { transcript_path })).toBe(true);
    await pass('make lint & wait');
    expect(await isBlocked('git push')).toBe(false);
  });

  test('an agent that waits is not sent back, and a notification starts no turn', async () => {
    const session = await setUp(TEST);
    const { send, edit } = session;
    const stop = (id, type) => send('Stop', { background_tasks: [{ id, type, status: 'running' }] });
    await edit();
    await inBackground(session, 'make test', 'tests');
    expect([await stop('helper', 'subagent'), await stop('tests', 'shell')]).toEqual([{}, {}]);
    await send('UserPromptSubmit', { prompt: ended('tests', 'failed') });
    expect((await stop('server', 'shell')).decision).toBe('block');
  });

  test.each([true, false])('a cd is applied once (the start was seen: %j)', async (isStartSeen) => {
    const { send, bash, edit, pass, isBlocked, project } = await setUp(LINT);
    const cwd = join(project, '.claude/worktrees/fix');
    writeFile(join(cwd, '.git/config'), '');
    await edit(join(cwd, 'a.ts'));
    expect([await isBlocked('git push', { cwd }), await isBlocked('git push')]).toEqual([true, false]);
    const line = 'cd ../.. && make lint';
    if (isStartSeen) await send('PreToolUse', bash(line, { tool_use_id: 'a', cwd: join(cwd, 'web/src') }));
    await pass(line, { tool_use_id: 'a', cwd });
    expect(await isBlocked('git push', { cwd })).toBe(false);
  });

  test('a file that git ignores is no edit', async () => {
    const { edit, isBlocked, project } = await setUp(LINT);
    writeFile(join(project, '.gitignore'), '\ufefftmp/\r\n*.out\r\n');
    writeFile(join(project, 'src/.gitignore'), '!kept.out');
    writeFile(join(project, '.git/info/exclude'), 'notes.md');
    for (const path of ['tmp/a.md', 'src/a.out', 'src/notes.md']) await edit(path);
    expect(await isBlocked('git push')).toBe(false);
    await edit('src/kept.out');
    expect(await isBlocked('git push')).toBe(true);
  });

  test('a script of the project’s meets the command that it runs', async () => {
    const { edit, pass, isBlocked, project } = await setUp({ require: 'npx tsc --noEmit', before: 'git push' });
    const scripts = { types: 'tsc --noEmit', all: 'npm run types && vitest', build: 'tsc', loop: 'npm run loop' };
    writeFile(join(project, 'package.json'), JSON.stringify({ scripts }));
    writeFile(
      join(project, 'Makefile'),
      'TSC := npx tsc\nci: docs types\ndocs:\n\ttypedoc\ntypes:\n\t@$(TSC) --noEmit\n',
    );
    writeFile(join(project, 'bin/check'), '#!/bin/sh\nyarn all\n');
    writeFile(join(project, 'mise.toml'), '[tasks.ci]\ndepends = ["a:b"]\n[tasks."a:b"]\nrun = "make types"\n');
    const yes = ['cd src && pnpm all', 'npm run build -- --noEmit', 'make', 'make ci', 'bin/check', 'mise run ci'];
    for (const line of [...yes, 'npm run build', 'npm run loop', 'make docs', 'make -n ci', 'cat bin/check']) {
      await edit();
      await pass(line);
      expect(await isBlocked('git push'), line).toBe(!yes.includes(line));
    }
  });

  test('a required script is met by another that runs its command', async () => {
    const { edit, pass, isBlocked, project } = await setUp({ require: 'mise run test', before: 'git push' });
    writeFile(join(project, 'mise.toml'), '[tasks.test]\nrun = "go test ./..."\n');
    writeFile(join(project, 'mise-tasks/test/ci'), '#!/bin/sh\ngo test -race ./...\n');
    await edit();
    await pass('go test ./one');
    expect(await isBlocked('git push')).toBe(true);
    await pass('mise run test:ci');
    expect(await isBlocked('git push')).toBe(false);
  });

  test('a lesson that is added for one package has its checks there only', async () => {
    const { run, edit, pass, isBlocked, isEditBlocked, project } = await setUp(AMEND);
    const cwd = join(project, 'src');
    const input = JSON.stringify({
      name: 'api',
      body: 'Keep it.',
      check: [LINT, { forbid: 'npm i' }, { forbid_edit: 'gen' }],
    });
    run('lessons', 'add', '--as', 'memory', '--project', cwd, '--edits', '-', { input });
    expect([await isBlocked('npm i', { cwd }), await isBlocked('npm i')]).toEqual([true, false]);
    expect([await isEditBlocked('src/gen/a'), await isEditBlocked('gen/a')]).toEqual([true, false]);
    await edit('web/a.ts');
    expect(await isBlocked('git push')).toBe(false);
    await edit();
    await pass('make -C web lint');
    expect(await isBlocked('git push')).toBe(true);
    await pass('make lint');
    expect(await isBlocked('git push')).toBe(false);
  });
});

describe('forbid_text', () => {
  const file = 'test/a.js';
  const patch = (lines) =>
    `*** Begin Patch\n*** Add File: docs/a.md\n+it.skip(\n*** Update File: ${file}\n@@\n${lines}\n*** End Patch`;
  test.each([
    ['Edit', (old, text) => ({ file_path: file, old_string: old, new_string: text })],
    [
      'MultiEdit',
      (old, text) => ({
        file_path: file,
        edits: [
          { old_string: old, new_string: '' },
          { old_string: '', new_string: text },
        ],
      }),
    ],
    ['Write', (_, text) => ({ file_path: file, content: text })],
    ['edit', (old, text) => ({ filePath: file, oldString: old, newString: text })],
    ['edit', (old, text) => ({ path: file, edits: [{ oldText: old, newText: text }] })],
    ['apply_patch', (old, text) => ({ command: patch(` it.skip(\n-${old}\n+${text}`) })],
  ])('%s is stopped only if it adds the text', async (tool_name, inputOf) => {
    const { send, project } = await setUp({ forbid_text: 'it.skip(', in: 'test/**' });
    const reason = async (old, text) => {
      writeFile(join(project, file), old);
      return (await send('PreToolUse', { tool_name, tool_input: inputOf(old, text) })).hookSpecificOutput
        ?.permissionDecisionReason;
    };
    expect(await reason('it(a)', 'it.skip(a)')).toContain('`it.skip(` is not to be added');
    expect(await reason('it.skip(a)', 'it.skip(a); it.skip(b)')).toBeDefined();
    expect(await reason('it.skip(a)', 'it.skip(b)')).toBeUndefined();
    expect(await reason('it.skip(a)', 'it-skip(a)')).toBeUndefined();
  });
});

test('whatever is wrong, the built hook lets the tool run', async () => {
  const { run, paths, project } = await createHooked([{ check: AMEND }]);
  const event = {
    hook_event_name: 'PreToolUse',
    cwd: project,
    tool_name: 'Bash',
    tool_input: { command: AMEND.forbid },
  };
  const hook = (input = JSON.stringify(event)) => run('hook', 'claude_code', { input });
  writeFile(join(paths.state, 'check-offsets.json'), '{"v":');
  expect(hook().stdout).toContain('deny');
  expect(hook('{"tool_input": 1')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  writeFile(paths.config, '{');
  expect(hook()).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(run('hook', 'cursor', { input: '{' })).toMatchObject({ status: 0, stdout: '{}\n' });
});
