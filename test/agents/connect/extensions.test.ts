// The installed extensions, in stand-ins for their hosts. test/hooks/real-loop.test.ts runs the real Pi and OpenCode.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createHooked } from '../../support/hooks.js';
import { writeFile } from '../../support/scratch.js';

const GUARDED = [{ response_guard: { mode: 'forbidden_terms', forbidden_terms: ['should work'] } }];
const PRELUDE = `const on = {}, sent = [], host = { on: (name, handler) => (on[name] = handler) };
  const ask = [{ type: 'text', text: 'Install a dependency' }], bad = [{ type: 'text', text: 'It should work.' }];`;
const DELIVERED = [/pnpm add/, /Leave out/, /Leave out/].map((text) => expect.stringMatching(text));

/** Runs `script` after the extension's own text, and gives all that was put in `sent`. */
function drive({ env, home }, path, script, change = (text) => text) {
  const input = `${change(readFileSync(join(home, path), 'utf8'))}\n${PRELUDE}\n${script}\nconsole.log(JSON.stringify(sent));`;
  return JSON.parse(
    execFileSync(process.execPath, ['--input-type=module'], { input, env, cwd: home, encoding: 'utf8' }),
  );
}

test('Pi gets the lesson and two blocks, and carries on if skillmine is gone', async () => {
  const machine = await createHooked(GUARDED);
  machine.run('connect', 'pi');
  const script = `skillmine({ ...host, sendMessage: ({ content }) => sent.push(content) });
    const ctx = { cwd: '/shop', sessionManager: { getSessionId: () => 's' } };
    sent.push(on.before_agent_start({ prompt: ask[0].text }, ctx)?.message.content);
    for (const stopReason of ['aborted', 'stop', 'stop', 'stop']) on.turn_end({ message: { stopReason, content: bad } }, ctx);`;
  const path = '.pi/agent/extensions/skillmine.js';
  expect(drive(machine, path, script)).toEqual(DELIVERED);
  expect(drive(machine, path, script, (text) => text.replace('dist/cli.js', 'gone.js'))).toEqual([null]);
});

test('OpenCode gets the lesson and two blocks, under the agent that replied', async () => {
  const machine = await createHooked(GUARDED);
  machine.run('connect', 'opencode');
  const script = `const data = [{ info: { role: 'user' }, parts: ask }];
    const promptAsync = ({ body }) => { data.push({ info: { role: 'user' }, parts: body.parts }); sent.push(body.agent === 'plan' && body.parts[0].text); };
    const client = { tui: { showToast: async () => true }, session: { messages: async () => ({ data }), promptAsync } };
    const hooks = await Skillmine({ client, directory: '/shop' });
    await hooks['chat.message']({ sessionID: 's' }, { message: { id: 'm' }, parts: ask });
    sent.push(ask[1].text);
    for (const id of [1, 2, 3]) {
      data.push({ info: { id, role: 'assistant', mode: 'plan' }, parts: bad });
      await Promise.all([1, 2].map(() => hooks.event({ event: { type: 'session.idle', properties: { sessionID: 's' } } })));
    }`;
  expect(drive(machine, '.config/opencode/plugins/skillmine.js', script)).toEqual(DELIVERED);
});

test('OpenCode 2 gets the lesson and two blocks, and its subagents get neither', async () => {
  const machine = await createHooked(GUARDED);
  machine.run('connect', 'opencode');
  const script = `const session = { hook: host.on, synthetic: async ({ text }) => sent.push(text),
      get: async ({ sessionID }) => (sessionID === 'child' ? { parentID: 's' } : {}),
      context: async () => [{ type: 'assistant', content: bad }] };
    await setup({ location: { directory: '/shop' }, session, tool: { hook: host.on } });
    for (const sessionID of ['child', 's']) {
      await on.prompt({ sessionID, prompt: ask[0] });
      for (const _ of [1, 2, 3]) await on['experimental.idle']({ sessionID, background: [] });
    }`;
  expect(drive(machine, '.config/opencode/plugins/skillmine.js', script)).toEqual(DELIVERED);
});

test('DeepSeek Harness gets the lesson and two blocks', async () => {
  const machine = await createHooked(GUARDED);
  machine.run('connect', 'dsh');
  const script = `apply(host);
    const agent = { session: { header: { id: 's', cwd: '/shop' } }, steer: ({ content }) => sent.push(content[0].text) };
    const messages = [{ source: { kind: 'user' }, content: ask }];
    sent.push((await on['agent/pre-step']({ agent, messages }, () => ({ kind: 'enter', messages }))).messages[1].content[0].text);
    for (const _ of [1, 2, 3]) {
      on['session/event'](agent.session, { type: 'assistant/message', data: { message: { content: bad } } });
      on['agent/turn-stopping']({ agent, turn: 1 });
    }`;
  expect(drive(machine, '.dsh/skillmine.mjs', script)).toEqual(DELIVERED);
});

test('DeepSeek Harness’s list gains one line and loses it again, and one of another shape is refused', async () => {
  const { run, home } = await createHooked();
  const text = '# mine\r\n- id: model\r\n  config: !!js process.env.M\r\n';
  const file = writeFile(join(home, '.dsh/cordis.patch.yml'), text);
  for (const _ of [1, 2]) run('connect', 'dsh');
  expect(parse(readFileSync(file, 'utf8'), { logLevel: 'error' }).slice(1)).toEqual([
    { insert: [{ id: 'skillmine', name: join(home, '.dsh/skillmine.mjs') }] },
  ]);
  run('disconnect', 'dsh');
  expect(readFileSync(file, 'utf8')).toBe(text);
  writeFile(file, 'a: 1\n');
  expect(run('connect', 'dsh')).toMatchObject({ status: 1, stderr: expect.stringContaining('left as it is') });
});
