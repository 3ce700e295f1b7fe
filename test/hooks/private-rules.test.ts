import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commonDialect, extensionDialect } from '../../adapters/hook.js';
import { agents } from '../../adapters/index.js';
import { answerHook } from '../../src/hooks/answer.js';
import { loadSetting } from '../../src/hooks/setting.js';
import { installCandidate } from '../../src/lessons/review/install.js';
import { createRepository, git } from '../support/git.js';
import { createReviewer } from '../support/review.js';
import { scratchDir } from '../support/scratch.js';

async function setUp(...bodies) {
  const m = createReviewer();
  createRepository(m.project);
  for (const [at, body] of bodies.entries())
    await m.call(installCandidate, await m.queue({ name: `rule-${at}`, body }), { form: 'rule', scope: 'private' });
  const hears = async (agent, name, fields = {}) => {
    const dialect = agent === 'pi' ? extensionDialect : commonDialect;
    const event = dialect.read({ hook_event_name: name, session_id: 's', cwd: m.project, prompt: 'hi', ...fields }, {});
    const { context = '' } = answerHook(loadSetting(m.host, m.paths, agents), agent, dialect, event);
    return context.match(/zebra\d?/g)?.join() ?? '';
  };
  return { ...m, hears };
}

test('an agent with no private file hears the rule at the start, once, and again after compaction', async () => {
  const { hears } = await setUp('Say zebra.');
  expect(await hears('codex', 'SessionStart')).toBe('zebra');
  expect(await hears('codex', 'UserPromptSubmit')).toBe('');
  expect(await hears('codex', 'SessionStart', { source: 'resume' })).toBe('');
  expect(await hears('codex', 'SessionStart', { source: 'compact' })).toBe('zebra');
  expect(await hears('codex', 'SessionStart', { session_id: 'other', cwd: scratchDir() })).toBe('');
});

test('Claude Code hears it only in a worktree that lacks the file', async () => {
  const { hears, project } = await setUp('Say zebra.');
  expect([await hears('claude_code', 'SessionStart'), await hears('claude_code', 'UserPromptSubmit')]).toEqual([
    '',
    '',
  ]);
  for (const cwd of [join(scratchDir(), 'beside'), join(project, '.claude/worktrees/inside')]) {
    git(project, 'worktree', 'add', cwd);
    expect(await hears('claude_code', 'SessionStart', { cwd, session_id: cwd })).toBe('zebra');
  }
});

test('an extension gets rules with the first prompt, and those that do not fit with the next', async () => {
  const { hears } = await setUp(...[1, 2].map((n) => `Say zebra${n}. ${'Go on. '.repeat(600)}`));
  await hears('pi', 'SessionStart');
  const prompt = () => hears('pi', 'UserPromptSubmit');
  expect([await prompt(), await prompt(), await prompt()]).toEqual(['zebra1', 'zebra2', '']);
});
