// Made-up transcripts for the benchmarks, with the mix of records that real ones have.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SOURCE = 'export const total = (items) => items.reduce((sum, item) => sum + item["price"], 0); // → cents\n';

/** One turn of a Claude Code session, about 60 KB unless `bulk` is 0. Each of `calls` is a command, and its error if it fails. */
export function turn(sessionId, number, bulk = 40, calls = []) {
  const record = (type, rest) => ({
    parentUuid: randomUUID(),
    cwd: '/work/shop',
    sessionId,
    type,
    ...rest,
    uuid: randomUUID(),
    timestamp: '2026-01-05T10:00:00.000Z',
  });
  const reply = (block) =>
    record('assistant', {
      message: {
        model: 'claude-sonnet-4-5',
        role: 'assistant',
        content: [block],
        usage: { input_tokens: 9, output_tokens: 90 },
      },
    });
  const tool = (name, input, content, failed = false) => {
    const id = `toolu_${randomUUID()}`;
    const result = { tool_use_id: id, type: 'tool_result', content, is_error: failed };
    return [
      reply({ type: 'tool_use', id, name, input }),
      record('progress', { data: { type: 'hook_progress', hookName: `PostToolUse:${name}` } }),
      { ...record('user', { message: { role: 'user', content: [result] } }), toolUseResult: { file: { content } } },
    ];
  };
  const records = [
    record('user', { message: { role: 'user', content: `Request ${number}: make the total count quantity` } }),
  ];
  for (let read = 0; read < bulk / 8; read += 1)
    records.push(...tool('Read', { file_path: `src/${read}.js` }, SOURCE.repeat(bulk)));
  for (const [command, error] of calls) records.push(...tool('Bash', { command }, error ?? 'done', Boolean(error)));
  if (bulk > 0) {
    records.push(
      ...tool('Bash', { command: 'npm test' }, 'Exit code 1\n1 failed', true),
      ...tool('Edit', { file_path: 'src/cart.js', new_string: SOURCE.repeat(5) }, 'ok'),
      ...tool('Bash', { command: 'npm test' }, '12 passed'),
    );
  }
  records.push(reply({ type: 'text', text: 'The total now counts quantity, and the tests pass.' }));
  return records.map((each) => `${JSON.stringify(each)}\n`).join('');
}

export function writeSession(root, name, bytes, bulk) {
  const path = join(root, 'claude', 'projects', name);
  const sessionId = randomUUID();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '');
  for (let written = 0, number = 0; written < bytes; ) {
    let text = '';
    while (text.length < Math.min(bytes - written, 1 << 20)) text += turn(sessionId, number++, bulk);
    appendFileSync(path, text);
    written += text.length;
  }
  return path;
}

export function writeHistory(root, files, bytesEach, bulk) {
  for (let file = 0; file < files; file += 1) writeSession(root, `project-${file % 50}/${file}.jsonl`, bytesEach, bulk);
  return root;
}

const REQUESTS = [
  ['address the PR comments', 'gh pr view --comments'],
  ['commit, push and open a draft PR', 'gh pr create --draft'],
  ['merge from the parent branch', 'git merge origin/main'],
  ['lint is failing again', 'npm run lint'],
];
const VERBS = ['add', 'rename', 'remove', 'cache', 'explain', 'test', 'split', 'speed up'];
export const TURNS_PER_SESSION = 10;

/** A session of short tasks. One turn in five is a repeat, and the others have words as unevenly common as real ones. */
export function writeTalk(root, number) {
  let seed = number + 1;
  const random = () => {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return seed / 2 ** 32;
  };
  const pick = (list) => list[Math.floor(random() * list.length)];
  const word = () =>
    Math.floor(20_000 ** random())
      .toString()
      .replace(/\d/g, (digit) => `${'bdfgklmprt'[digit]}o`);
  const words = (most) => Array.from({ length: 2 + random() * most }, word).join(' ');
  const [sessionId, lines] = [randomUUID(), []];
  const add = (type, content) => {
    const timestamp = new Date(Date.UTC(2025, 0, 1, number, lines.length)).toISOString();
    const place = { cwd: `/work/project-${number % 20}`, sessionId, uuid: randomUUID(), timestamp };
    lines.push(JSON.stringify({ type, ...place, message: { role: type, content } }));
  };
  for (let at = 0; at < TURNS_PER_SESSION; at += 1) {
    const [request, command] =
      random() < 0.2 ? pick(REQUESTS) : [`${pick(VERBS)} the ${words(6)}. It is ${words(20)}`, 'npm test'];
    const id = randomUUID();
    add('user', request);
    add('assistant', [{ type: 'tool_use', id, name: 'Bash', input: { command } }]);
    add('user', [{ type: 'tool_result', tool_use_id: id, content: 'ok' }]);
    add('assistant', [{ type: 'text', text: `Done: ${words(20)}` }]);
  }
  const path = join(root, 'claude', 'projects', `project-${number % 20}`, `${sessionId}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${lines.join('\n')}\n`);
}

export const CALLS_PER_SESSION = 100;

/** One call in ten fails: half in ways that recur, and half in a way of their own. */
export function writeStumbles(folder, number) {
  const word = (seed) => seed.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  const turns = Array.from({ length: CALLS_PER_SESSION / 10 }, (_, at) => {
    const flag = `--${word(at % 2 ? number * 10 + at : (number + at) % 40)}`;
    const passes = Array.from({ length: 8 }, (_, step) => [`git diff src/${number}/${step}.js | head`]);
    const failing = [`deploy push src/${number}.js ${flag}`, `Exit code 1\nunknown flag: ${flag}`];
    return turn(`stumbles-${number}`, at, 0, [failing, [`deploy push src/${number}.js`], ...passes]);
  });
  const path = join(folder, 'claude', 'projects', 'shop', `stumbles-${number}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, turns.join(''));
}
