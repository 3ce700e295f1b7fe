import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../support/scratch.js';
import { createReader, START } from '../support/sources.js';

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const timestamp = new Date(START).toISOString();
const AGENTS = {
  claude: {
    variable: 'CLAUDE_CONFIG_DIR',
    path: 'projects/shop/s.jsonl',
    session: (id, content) =>
      lines({
        type: 'user',
        sessionId: id,
        uuid: id,
        cwd: '/work/shop',
        timestamp,
        message: { role: 'user', content },
      }),
    prompt: (display) => lines({ display, sessionId: display, project: '/work/shop', timestamp: START }),
  },
  codex: {
    variable: 'CODEX_HOME',
    path: 'archived_sessions/rollout-s.jsonl',
    session: (id, text) =>
      lines(
        { type: 'session_meta', timestamp, payload: { id, cwd: '/work/shop' } },
        {
          type: 'response_item',
          timestamp,
          payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
        },
        { type: 'event_msg', timestamp, payload: { type: 'user_message', message: text } },
      ),
    prompt: (text) => lines({ text, session_id: text, ts: START / 1000 }),
  },
};

test.each(Object.entries(AGENTS))('every %s folder that is named or connected is read', async (name, agent) => {
  const machine = createReader({ [`${name}_dirs`]: [`~/.${name}-named`, '~/misspelt'] });
  const folder = (suffix) => join(machine.home, `.${name}${suffix}`);
  for (const suffix of ['', '-named', '-connected', '-other'])
    writeFile(join(folder(suffix), agent.path), agent.session(`session${suffix}`, `use pnpm in account${suffix}`));
  for (const suffix of ['', '-named'])
    writeFile(join(folder(suffix), 'history.jsonl'), agent.prompt(`old words${suffix}`));
  symlinkSync(folder('-named'), folder('-link'));
  const under = (suffix) => ({ env: { ...machine.env, [agent.variable]: folder(suffix) } });
  const warned = (options) =>
    machine
      .run('doctor', '--json', options)
      .stdout.match(/[\w.-]+(?= holds transcripts that are not read| does not exist)/g);
  expect(machine.run('connect', name, under('-connected')).status).toBe(0);

  await machine.pass();
  const said = [
    'old words',
    'old words-named',
    ...['', '-connected', '-named'].map((each) => `use pnpm in account${each}`),
  ];
  expect(machine.said().sort()).toEqual(said);
  expect(warned({})).toEqual(['misspelt', `.${name}-other`]);
  expect(warned(under('-other'))).toEqual(['misspelt', `.${name}`]);
});
