import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codexDialect } from '../../adapters/codex/hook.js';
import { cursorDialect } from '../../adapters/cursor/hook.js';
import { geminiDialect } from '../../adapters/gemini/hook.js';
import { codexSession, jsonl } from '../support/records.js';
import { writeFile } from '../support/scratch.js';
import { AMEND, LINT, setUp, TEST } from './checked-session.js';

describe('each agent', () => {
  test('Codex’s patches are read, and its statuses come from the transcript', async () => {
    const { send, isBlocked, pass, home, project } = await setUp([LINT, { forbid_edit: 'gen' }], {
      dialect: codexDialect,
    });
    const transcript = { transcript_path: writeFile(join(home, 'rollout.jsonl'), '') };
    const record = (item) => appendFileSync(transcript.transcript_path, jsonl([codexSession().item(item)]));
    const lint = (id, code) =>
      record({
        type: 'CommandExecution',
        id,
        command: ['sh', '-lc', 'make lint'],
        cwd: encodeURI(`file://${project}`),
        exit_code: code,
      });
    const patch = (line) => ({
      tool_name: 'apply_patch',
      tool_input: { command: `*** Begin Patch\n${line}\n*** End Patch` },
    });
    expect(await send('PreToolUse', patch('*** Update File: a\n*** Move to: gen/a'))).not.toEqual({});

    lint('earlier', 0);
    record({ type: 'FileChange' });
    await send('PostToolUse', patch('*** Add File: src/a.ts'));
    lint('failed', 2);
    await pass('make lint', { ...transcript, tool_use_id: 'failed' });
    expect(await isBlocked('git push', transcript)).toBe(true);
    await pass('make lint', { ...transcript, tool_use_id: 'not-recorded' });
    expect(await isBlocked('git push', transcript)).toBe(true);
    lint('ended-with-no-event', 0);
    record({ type: 'CommandExecution', command: ['sh', '-lc', 'ls'], exit_code: 0, stdout: 'a\n'.repeat(100_000) });
    expect(await isBlocked('git push', transcript)).toBe(false);
  });

  test('Gemini CLI', async () => {
    const { send } = await setUp([LINT, { ...AMEND, action: 'warn' }], { dialect: geminiDialect });
    const shell = (command, llmContent) => ({
      tool_name: 'run_shell_command',
      tool_input: { command },
      tool_response: { llmContent },
    });
    await send('AfterTool', { tool_name: 'replace', tool_input: { file_path: 'a.ts' } });
    await send('AfterTool', shell('make lint', 'Output: bad\nExit Code: 2\nProcess Group PGID: 8'));
    expect(await send('BeforeTool', shell('git push'))).toMatchObject({ decision: 'deny' });
    await send('AfterTool', shell('make lint', 'Output: fine'));
    expect(await send('BeforeTool', shell('git push'))).toEqual({});
    expect((await send('AfterTool', shell('git commit --amend'))).hookSpecificOutput.additionalContext).toContain(
      'Keep',
    );
  });

  test('Cursor', async () => {
    const { send, project } = await setUp([{ ...LINT, action: 'ask' }, TEST], { dialect: cursorDialect });
    const common = { cwd: '', workspace_roots: [project] };
    const lint = (exitCode) => ({
      ...common,
      tool_name: 'Shell',
      tool_input: { command: 'make lint' },
      tool_output: JSON.stringify({ exitCode }),
    });
    await send('afterFileEdit', { ...common, file_path: join(project, 'a.ts') });
    await send('postToolUse', lint(1));
    expect(await send('beforeShellExecution', { ...common, command: 'git push' })).toMatchObject({ permission: 'ask' });
    await send('postToolUse', lint(0));
    expect(await send('beforeShellExecution', { ...common, command: 'git push' })).toEqual({});
    expect(await send('stop', { ...common, status: 'aborted' })).toEqual({});
    expect((await send('stop', { ...common, status: 'completed' })).followup_message).toContain('make test');
  });
});
