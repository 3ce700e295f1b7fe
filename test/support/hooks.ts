import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { withStore } from '../../src/store/open.js';
import { lessonWith } from '../hooks/labelled.mjs';
import { createMachine } from './machine.js';
import { jsonl } from './records.js';

/** A machine with approved lessons, on which the built hook is called as an agent calls it. */
export async function createHooked(lessons = [{}], config = {}) {
  const machine = createMachine(config);
  const project = join(machine.home, 'café shop');
  mkdirSync(project);
  mkdirSync(machine.paths.state);
  const send = (event, agent = 'claude_code') => {
    const input = JSON.stringify({ session_id: 's1', cwd: project, ...event });
    const { status, stdout, stderr } = machine.run('hook', agent, {
      input,
      env: { ...machine.env, SKILLMINE_DEBUG: '1' },
    });
    if (status !== 0 || stderr) throw new Error(`The hook exited ${status}: ${stderr}`);
    return stdout ? JSON.parse(stdout) : {};
  };
  const hooked = {
    ...machine,
    project,
    send,
    append: (more) => appendFileSync(join(machine.paths.state, 'lessons.jsonl'), jsonl(more.map(lessonWith))),
    index: () => withStore(machine.workspace(), () => undefined),
    prompt: (prompt, more = {}) =>
      send({ hook_event_name: 'UserPromptSubmit', prompt, ...more }).hookSpecificOutput?.additionalContext ?? '',
    stop: (text, more = {}) =>
      send({ hook_event_name: 'Stop', last_assistant_message: text, stop_hook_active: false, ...more }),
  };
  hooked.append(lessons);
  await hooked.index();
  return hooked;
}
