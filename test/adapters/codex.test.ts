import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/machine.js';
import { codexSession, jsonl } from '../support/records.js';
import { fixesIn } from '../support/sources.js';

async function read(build, meta = {}, config = {}) {
  const machine = createMachine({ max_calls_per_run: 0, ...config });
  const session = codexSession(meta);
  const file = machine.writeCodex(session.id, [session.meta(), ...build(session)]);
  await machine.pass();
  return { machine, session, file };
}

const prompt = (text) => ({ type: 'UserMessage', content: [{ type: 'text', text }] });

/** A zstd frame of stored blocks, which needs no compressor. */
function zstd(bytes) {
  const frame = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38])];
  for (let start = 0; start < bytes.length; start += 100) {
    const block = bytes.subarray(start, start + 100);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(start + 100 >= bytes.length), 0, 3);
    frame.push(header, block);
  }
  return Buffer.concat(frame);
}

test('injected context is passed over, and a prompt written twice is one', async () => {
  const { machine } = await read(({ injected, user, agent }) => [
    [
      '<environment_context>x</environment_context>',
      '# AGENTS.md instructions for /work',
      '<hook_prompt id="1">go on</hook_prompt>',
    ].map(injected),
    user('# Files mentioned by the user:\na.ts\n\n## My request for Codex:\nuse pnpm'),
    agent('Done.'),
    user('Implement the plan.'),
    injected('<subagent_notification>done</subagent_notification>'),
    user('use pnpm'),
  ]);
  expect(machine.said()).toEqual(['use pnpm', 'use pnpm']);
});

test('the bare format is read', async () => {
  const machine = createMachine({ max_calls_per_run: 0 });
  const message = (text) => ({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
  const shell = (call_id, command, exit_code) => [
    { type: 'function_call', name: 'shell', call_id, arguments: JSON.stringify({ command: ['bash', '-lc', command] }) },
    {
      type: 'function_call_output',
      call_id,
      output: JSON.stringify({ output: 'no such module', metadata: { exit_code } }),
    },
  ];
  machine.writeCodex('old', [
    { id: 'old', timestamp: '2025-08-01T00:00:00Z', instructions: null },
    { record_type: 'state' },
    message('<environment_context><cwd>/work/old</cwd></environment_context>'),
    message('Run the job'),
    shell('a', 'python job.py', 1),
    shell('b', 'PYTHONPATH=src python job.py', 0),
  ]);
  await machine.pass();
  expect(machine.moments()).toMatchObject([{ kind: 'said', project_path: '/work/old' }]);
  expect(fixesIn(machine)).toHaveLength(1);
});

test('a paginated rollout gives prompts and real exit codes from its items', async () => {
  const command = (id, line, exit_code, aggregated_output) => ({
    type: 'CommandExecution',
    id,
    command: ['/bin/bash', '-lc', line],
    exit_code,
    aggregated_output,
  });
  const { machine } = await read(
    ({ item, line }) => [
      item(prompt('Run the tests')),
      line('response_item', {
        type: 'custom_tool_call',
        name: 'exec',
        call_id: 'c',
        input: 'tools.exec_command({cmd: "make test"})',
      }),
      item(command('e1', 'make test', 2, 'DB_URL must be set')),
      line('response_item', { type: 'custom_tool_call_output', call_id: 'c', output: 'Script completed\nOutput:\n' }),
      item(command('e2', 'DB_URL=x make test', 0, 'ok')),
    ],
    { history_mode: 'paginated' },
  );
  expect(fixesIn(machine)).toEqual(['make test → DB_URL must be set → DB_URL=x make test']);
  expect(machine.query('SELECT tool_calls, outcome FROM tasks')).toEqual([{ tool_calls: 2, outcome: 'success' }]);
});

test('code mode takes the command from the script, and "Script completed" proves nothing', async () => {
  const script = (line, call_id, cmd, printed) => [
    line('response_item', {
      type: 'custom_tool_call',
      name: 'exec',
      call_id,
      input: `text(await tools.exec_command({cmd: ${JSON.stringify(cmd)}}))`,
    }),
    line('response_item', {
      type: 'custom_tool_call_output',
      call_id,
      output: [{ text: 'Script completed\nOutput:\n' }, { text: printed }],
    }),
  ];
  const { machine } = await read(({ user, line }) => [
    user('Deploy to staging'),
    script(line, 'a', 'fly deploy', '{"exit_code":1,"output":"error: no app"}'),
    script(line, 'b', 'fly deploy -v', 'who knows'),
    script(line, 'c', 'fly deploy --app=shop', '{"exit_code":0,"output":""}'),
  ]);
  expect(fixesIn(machine)).toEqual(['fly deploy → error: no app → fly deploy --app=shop']);
});

test('a long command gets its exit code from a later poll', async () => {
  const { machine } = await read(({ user, call }) => [
    user('Run the tests'),
    call('exec_command', { cmd: 'go test ./...' }, 'Process running with session ID 7\nOutput:\n'),
    call('write_stdin', { session_id: 7 }, 'Process exited with code 1\nOutput:\nFAIL'),
  ]);
  expect(machine.query('SELECT tool_calls, tool_errors, outcome FROM tasks')).toEqual([
    { tool_calls: 1, tool_errors: 1, outcome: 'failure' },
  ]);
});

test('an answer to a question is the person’s words', async () => {
  const { machine } = await read(({ user, call }) => [
    user('Set up the project'),
    call(
      'request_user_input',
      { questions: [{ id: 'pm', question: 'Which tool?' }] },
      '{"answers":{"pm":{"answers":["use pnpm"]}}}',
    ),
  ]);
  expect(machine.moments().at(-1).lines).toEqual([
    ['agent', 'Which tool?'],
    ['user', 'use pnpm'],
  ]);
});

test('forks and subagents that replay their parent add only what is their own', async () => {
  const history = ({ user, run }) => [user('use pnpm'), run('make', 1, 'no CC'), run('CC=cc make')];
  const { machine, session } = await read(history);
  const fork = codexSession({ forked_from_id: session.id });
  const child = codexSession({ forked_from_id: session.id, source: { subagent: { thread_spawn: {} } } });
  machine.writeCodex('fork', [fork.meta(), session.meta(), history(fork), fork.user('Now the docs')]);
  machine.writeCodex('child', [child.meta(), session.meta(), history(child), child.user('Find all callers')]);
  await machine.pass();
  expect(machine.said().sort()).toEqual(['Now the docs', 'use pnpm']);
  expect(fixesIn(machine)).toHaveLength(1);
});

test('archiving, migrating and compressing a rollout double nothing', async () => {
  const { machine, session, file } = await read(({ user, agent }) => [user('use pnpm'), agent('Done.')]);
  const archived = join(machine.home, '.codex/archived_sessions', basename(file));
  mkdirSync(join(archived, '..'));
  renameSync(file, archived);
  appendFileSync(archived, jsonl([session.user('Now the docs')]));
  await machine.pass();
  expect(machine.said()).toEqual(['use pnpm', 'Now the docs']);

  const migrated = codexSession({ id: session.id, history_mode: 'paginated' });
  writeFileSync(
    archived,
    jsonl([migrated.meta(), ['use pnpm', 'Now the docs', 'And the tests'].map((text) => migrated.item(prompt(text)))]),
  );
  writeFileSync(`${archived}.zst`, zstd(readFileSync(archived)));
  rmSync(archived);
  await machine.pass();
  expect(machine.said()).toEqual(['use pnpm', 'Now the docs', 'And the tests']);

  writeFileSync(archived, jsonl([migrated.meta(), migrated.item(prompt('The plain one wins'))]));
  expect(await machine.pass()).toMatchObject({ files: 1 });
  expect(machine.said()).toHaveLength(4);
});

test('a broken compressed file is named, and stops nothing', async () => {
  const { machine, file } = await read(({ user }) => [user('use pnpm')]);
  writeFileSync(join(file, '../rollout-broken.jsonl.zst'), 'not zstd at all');
  expect((await machine.pass()).problems).toEqual([expect.stringContaining('rollout-broken.jsonl.zst')]);
  expect(machine.said()).toEqual(['use pnpm']);
});

test('an imported session is left out unless asked for, and then stays local', async () => {
  const imported = ({ user, agent }) => [
    user('First thing'),
    user('use pnpm'),
    agent('[external_agent_tool_call: Bash]'),
  ];
  const { machine } = await read(imported);
  expect(machine.moments()).toEqual([]);
  await machine.configure({ include_imported_codex_sessions: true }).pass();
  expect(machine.moments().map(({ origin }) => origin)).toEqual(['local', 'local']);
});

test.each([
  [{}, 'gpt-5.5', 'codex'],
  [{ model_provider: 'ollama' }, 'gpt-5.5', 'local'],
  [{}, 'gpt-oss:20b', 'local'],
])('the header %j with the model %s gives the origin %s', async (meta, model, origin) => {
  const { machine } = await read(({ user, line }) => [line('turn_context', { model }), user('use pnpm')], meta);
  expect(machine.moments()).toMatchObject([{ origin }]);
});
