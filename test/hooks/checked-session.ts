import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { commonDialect } from '../../adapters/hook.js';
import { answerHook } from '../../src/hooks/answer.js';
import { loadSetting } from '../../src/hooks/setting.js';
import { createHooked } from '../support/hooks.js';
import { writeFile } from '../support/scratch.js';

export const LINT = { require: 'make lint', before: 'git push' };
export const TEST = { require: 'make test', before: 'stop' };
export const AMEND = { forbid: 'git commit --amend' };

/** A session in a repository, answered in this process. */
export async function setUp(check, { dialect = commonDialect, ownProject = false } = {}) {
  const machine = await createHooked([]);
  const { project, home } = machine;
  for (const folder of [project, join(home, 'other')]) writeFile(join(folder, '.git/config'), '');
  mkdirSync(join(project, 'src'));
  const scope = ownProject && { scope: 'project', project_id: project, project_path: project };
  machine.append([{ name: 'the-rule', body: 'Keep the rule.', check, ...scope }]);
  const send = async (name, fields = {}) => {
    const event = dialect.read({ hook_event_name: name, session_id: 's', cwd: project, ...fields }, {});
    const setting = loadSetting(machine.host, machine.paths, []);
    return (event && dialect.write(event, answerHook(setting, 'agent', dialect, event))) ?? {};
  };
  const bash = (command, more) => ({ tool_name: 'Bash', tool_input: { command }, ...more });
  const write = (path) => ({ tool_name: 'Write', tool_input: { file_path: path } });
  const decision = async (call) => (await send('PreToolUse', call)).hookSpecificOutput?.permissionDecision;
  return {
    ...machine,
    send,
    bash,
    isBlocked: async (command, more) => (await decision(bash(command, more))) === 'deny',
    isEditBlocked: async (path) => (await decision(write(path))) === 'deny',
    edit: (path = 'src/a.ts') => send('PostToolUse', write(path)),
    pass: (command, more) => send('PostToolUse', bash(command, more)),
    fail: (command) => send('PostToolUseFailure', bash(command)),
    stop: () => send('Stop', { stop_hook_active: true }),
  };
}
