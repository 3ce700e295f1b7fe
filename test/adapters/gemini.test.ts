import { hash } from 'node:crypto';
import { rmSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { refusedIn } from '../../src/find/themes/wordings.js';
import { jsonl } from '../support/records.js';
import { writeFile } from '../support/scratch.js';
import { createReader, fixesIn, foundBy, momentOf, START, taskOf } from '../support/sources.js';

const HEADER = { sessionId: 'the-session', projectHash: hash('sha256', '/work/shop') };
let serial = 0;
const message = (type, content, rest = {}) => {
  serial += 1;
  return { id: `message-number-${serial}`, timestamp: new Date(START + serial * 1000), type, content, ...rest };
};
const user = (text, rest = {}) =>
  message(
    'user',
    [text].flat().map((each) => ({ text: each })),
    rest,
  );
const agent = (text, ...toolCalls) => message('gemini', text, { model: 'gemini-3', toolCalls });
const call = (name, args, response, status = 'success') => ({
  id: `call-${serial++}`,
  name,
  args,
  status,
  result: [{ functionResponse: { response } }],
});
const shell = (command, text) =>
  call(
    'run_shell_command',
    { command },
    { output: `<untrusted_context>\nOutput: ${text}\nProcess Group PGID: 4\n</untrusted_context>` },
  );

const MESSAGES = [
  user('<session_context>\nToday is Monday\n</session_context>'),
  user(['Répare le panier', '<hook_context>from a hook</hook_context>']),
  agent('', shell('npm test', 'Error: SHOP_ENV is not set\nExit Code: 1')),
  message('user', [{ functionResponse: { response: { output: 'a tool result' } } }]),
  agent(
    '',
    shell('SHOP_ENV=test npm test', 'Exit Code: 1\nis only printed'),
    call('replace', { file_path: 'cart.ts' }, {}),
  ),
  agent('Done', call('activate_skill', { name: 'shop-tests' }, {})),
  user('No, write quantity'),
  agent('Renamed'),
];
/** Each reply is first written without its calls, then with them waiting, then whole. */
const LOG = [
  HEADER,
  ...MESSAGES.flatMap((each) => [
    { ...each, toolCalls: undefined },
    { $set: { lastUpdated: each.timestamp } },
    { ...each, toolCalls: each.toolCalls?.map((one) => ({ ...one, status: 'scheduled', result: undefined })) },
    each,
  ]),
];

function write(machine, name, content, { folder = 'shop', root = '/work/shop' } = {}) {
  const project = join(machine.home, '.gemini/tmp', folder);
  if (root) writeFile(join(project, '.project_root'), root);
  return writeFile(join(project, 'chats', name), Array.isArray(content) ? jsonl(content) : content);
}
const documentOf = (messages) => JSON.stringify({ ...HEADER, messages }, null, 2);
async function read(name, content, place = {}, config = {}) {
  const machine = createReader(config);
  write(machine, name, content, place);
  return { machine, ...(await machine.pass()) };
}

test('the log gives the person’s words, exit codes, edits and skills', async () => {
  const { machine, problems } = await read('session-1.jsonl', LOG);
  expect(problems).toEqual([]);
  expect(machine.said()).toEqual(['Répare le panier', 'No, write quantity']);
  expect(fixesIn(machine)).toEqual([expect.stringContaining('SHOP_ENV is not set')]);
  expect(taskOf(machine, 'Répare le panier')).toMatchObject({
    files: '["cart.ts"]',
    skills: '["shop-tests"]',
    tool_calls: 4,
    tool_errors: 1,
    origin: 'local',
    session: 'the-session',
    project_path: '/work/shop',
  });
});

test('a document that is rewritten, saved on Windows and then resumed as a log gives the same as the log', async () => {
  const expected = foundBy((await read('session-1.jsonl', LOG)).machine);
  const machine = createReader();
  for (let count = 0; count <= MESSAGES.length; count += 1) {
    const text = `\uFEFF${documentOf(MESSAGES.slice(0, count)).replaceAll('\n', '\r\n')}`;
    for (const written of [text.slice(0, -20), text]) {
      write(machine, 'session-1.json', written);
      expect((await machine.pass()).problems).toEqual([]);
    }
  }
  expect(foundBy(machine)).toEqual(expected);
  write(machine, 'session-1.jsonl', [HEADER, ...MESSAGES]);
  await machine.pass();
  expect(foundBy(machine)).toEqual(expected);
});

test('a log read in any pieces gives what it gives at once', async () => {
  const bytes = Buffer.from(jsonl(LOG));
  const expected = foundBy((await read('session-1.jsonl', bytes)).machine);
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length), { minLength: 4, maxLength: 10 }), async (cuts) => {
    const machine = createReader();
    for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
      write(machine, 'session-1.jsonl', bytes.subarray(0, cut));
      await machine.pass();
    }
    expect(foundBy(machine)).toEqual(expected);
  });
  await fc.assert(property, { numRuns: 15 });
});

test('the last write wins, a rewind loses nothing, and history replayed by compression counts once', async () => {
  const first = user('use npm');
  const again = (type, text) => message(type, [{ text }], { timestamp: new Date(START) });
  const { machine } = await read('session-1.jsonl', [
    HEADER,
    first,
    agent('Done'),
    { ...first, content: 'use pnpm' },
    { $rewindTo: first.id },
    again('user', '<state_snapshot>all so far</state_snapshot>'),
    again('gemini', 'Got it.'),
    again('user', 'use pnpm'),
    again('gemini', 'Done'),
    { $set: { messages: [first, user('use vitest')] } },
  ]);
  expect(machine.said()).toEqual(['use pnpm', 'use vitest']);
});

test('denials, interruptions, hints, answers, commands and attached files are told apart', async () => {
  const denied = { error: '[Operation Cancelled] Reason: User denied execution.' };
  const { machine } = await read('session-1.jsonl', [
    HEADER,
    user('/model'),
    user(['Tidy @a.ts', '\n--- Content from referenced files ---', 'the file']),
    agent('', call('run_shell_command', { command: 'npm i' }, denied, 'cancelled')),
    user('use pnpm'),
    agent(
      '',
      call('ask_user', { questions: [{ question: 'Which?' }] }, { output: '{"answers":{"0":"the small one"}}' }),
    ),
    user('User steering update:\n<user_input>\nskip the docs\n</user_input>\nInternal instruction'),
    user('System: Please continue.'),
    agent('Working'),
    message('info', 'Request cancelled.'),
    user('The long template of a command', { displayContent: [{ text: '/review only the cart' }] }),
  ]);
  expect(machine.said()).toEqual(['Tidy @a.ts', 'use pnpm', 'the small one', 'skip the docs', '/review only the cart']);
  expect(momentOf(machine, 'use pnpm').lines).toContainEqual(['denied', 'npm i']);
  expect(refusedIn(momentOf(machine, '/review only the cart'))).not.toBe('');
});

test('a subagent’s brief is no person’s, and belongs to the session that started it', async () => {
  const { machine } = await read('parent/child.jsonl', [{ ...HEADER, kind: 'subagent' }, user('List the callers')]);
  expect(machine.said()).toEqual([]);
  expect(taskOf(machine, 'List the callers').session).toBe('parent');
});

test('a folder known only by its hash is proved from paths in the session', async () => {
  const messages = [user('use pnpm'), agent('', call('read_file', { absolute_path: '/work/shop/src/a.ts' }, {}))];
  const place = { folder: HEADER.projectHash, root: '' };
  const { machine } = await read('session-1.json', documentOf(messages), place, { exclude_projects: ['other'] });
  expect(momentOf(machine, 'use pnpm').project_path).toBe('/work/shop');
});

test.each([{ exclude_projects: ['other'] }, { scope: 'gemini' }])(
  'an unknown folder is kept out by %j',
  async (config) => {
    const { machine } = await read('session-1.json', documentOf([user('use pnpm')]), { root: '' });
    expect(machine.said()).toEqual(['use pnpm']);
    await machine.useModel([], { ...config, max_calls_per_run: 2 }).pass();
    expect([machine.said(), machine.prompts()]).toEqual([['use pnpm'], []]);
    rmSync(machine.paths.state, { recursive: true });
    await machine.pass();
    expect(machine.stored()).not.toContain('use pnpm');
  },
);

test.each([
  ['session-1.json', '{"turns":[]}', /known form/],
  ['session-1.json', '{"messages":[{"author":"me"}]}', /known form/],
  ['session-1.jsonl', '{"author":"me"}\n', /known form/],
  ['session-1.jsonl', 'plain text\n', /No line/],
  ['session-1.json', 'plain text', /not a whole JSON document/],
])('%s holding %j is a problem', async (name, content, problem) => {
  expect((await read(name, content)).problems).toEqual([expect.stringMatching(problem)]);
});

test('a document that stays broken, or is over the limit, is a problem', async () => {
  const machine = createReader();
  utimesSync(write(machine, 'session-1.json', '{"messages": ['), new Date(0), new Date(0));
  truncateSync(write(machine, 'session-2.json', '{'), 65 << 20);
  writeFile(join(machine.home, '.gemini/tmp/shop/logs.json'), '[]');
  const { problems } = await machine.pass();
  expect(problems).toEqual([expect.stringContaining('not a whole JSON'), expect.stringContaining('64 MiB')]);
});
