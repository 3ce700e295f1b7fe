// Writes a temporary home folder with eight weeks of made-up Claude Code sessions, and prints its path:
//   home=$(node examples/sample-home.mjs)
//   env -i PATH="$PATH" HOME="$home" skillmine repeats
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const START = Date.parse('2026-01-05T09:00:00Z');
const MINUTE_MS = 60_000;
const DAYS_APART = 3;

/** Each session: the work that opens it, the file that it changes, and what the user goes on to say. */
const SESSIONS = [
  ['Add a date picker to the checkout page', 'checkout', { pr: 'commit, push and open a draft PR' }],
  ['The cart total ignores the quantity', 'cart', { pr: 'open a draft PR', comments: 'address the PR comments' }],
  ['Show the stock level beside each product', 'stock', { pnpm: 'use pnpm, not npm', pr: 'push and open a draft PR' }],
  ['Coupons should expire at midnight', 'coupons', { lint: "lint is failing, you didn't run it" }],
  ['Sort the search results by price', 'search', { comments: 'can you address the review comments on the PR?' }],
  ['Send a receipt after each order', 'receipt', { pr: 'ok, open a draft PR for this', lint: 'lint is failing in CI' }],
  ['Let guests save a wish list', 'wishes', { pnpm: 'no, use pnpm', comments: 'address the PR comments please' }],
  ['Round the tax to whole cents', 'tax', { pr: 'commit it and open a draft PR' }],
  ['The footer overlaps on phones', 'footer', { lint: 'run the lint before you push, it is failing again' }],
  ['Cache the currency rates', 'rates', { comments: 'there are new PR comments, address them' }],
  ['Refunds need a reason field', 'refunds', { pnpm: 'we use pnpm here', pr: 'open a draft PR please' }],
  ['Paginate the order history', 'orders', { comments: 'address the comments on the PR' }],
  ['Translate the shipping options', 'shipping', { lint: 'the lint is failing again' }],
  [
    'Limit uploads to five megabytes',
    'uploads',
    { pr: 'push it and open a draft PR', comments: 'address PR comments' },
  ],
  ['Hide sold-out sizes', 'sizes', { pnpm: 'I told you, use pnpm', comments: 'go and address the PR comments' }],
  ['Log slow payment calls', 'payments', { lint: 'lint is failing, run it before pushing' }],
  ['Add an index for the invoice number', 'invoices', { comments: 'address the new PR comments' }],
  ['Retry the address lookup', 'lookup', { pr: 'commit, push, open a draft PR', comments: 'address the PR comments' }],
];

/** What the agent ran before and after each thing was said. */
const commandsAround = (request, topic, number) => ({
  pnpm: [[`npm install ${topic}-kit`], [`pnpm add ${topic}-kit`]],
  pr: [[], ['pnpm lint', `git commit -am "${request}"`, `git push -u origin ${topic}`, 'gh pr create --draft --fill']],
  lint: [[`git commit -am "${request}"`, 'git push'], ['pnpm lint']],
  comments: [
    [],
    [
      `gh pr view ${number} --comments`,
      'pnpm lint',
      'git push',
      `gh pr comment ${number} --body "Fixed in ${topic}.ts"`,
    ],
  ],
});

const home = realpathSync(mkdtempSync(join(tmpdir(), 'skillmine-sample-')));
const cwd = join(home, 'shop');

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, text);
}

function writeSession([request, topic, said], index) {
  const sessionId = `sample-${index + 1}`;
  const records = [];
  const add = (type, content) => {
    const timestamp = new Date(START + (index * DAYS_APART * 24 * 60 + records.length) * MINUTE_MS).toISOString();
    const uuid = `${sessionId}-${records.length}`;
    records.push(JSON.stringify({ type, uuid, sessionId, cwd, timestamp, message: { role: type, content } }));
  };
  const tool = (name, input, error) => {
    const id = `tool-${index}-${records.length}`;
    add('assistant', [{ type: 'tool_use', id, name, input }]);
    add('user', [{ type: 'tool_result', tool_use_id: id, content: error ?? 'ok', is_error: Boolean(error) }]);
  };
  add('user', request);
  tool('Edit', { file_path: join(cwd, 'src', `${topic}.ts`) });
  if (index % 4 === 1) {
    tool('Bash', { command: `gh pr diff ${100 + index} --stat` }, 'Exit code 1\nunknown flag: --stat');
    tool('Bash', { command: `gh pr diff ${100 + index} --name-only` });
  }
  for (const [what, words] of Object.entries(said)) {
    const [before, after] = commandsAround(request, topic, 100 + index)[what];
    for (const command of before) tool('Bash', { command });
    add('assistant', [{ type: 'text', text: 'That is done.' }]);
    add('user', words);
    for (const command of after) tool('Bash', { command });
  }
  add('assistant', [{ type: 'text', text: 'All done.' }]);
  write(join(home, '.claude', 'projects', 'shop', `${sessionId}.jsonl`), `${records.join('\n')}\n`);
}

SESSIONS.forEach(writeSession);
write(
  join(cwd, 'CLAUDE.md'),
  '# Shop\n\n- Prices are whole cents.\n- Run `pnpm lint` before you push. Never push while the lint is failing.\n',
);
write(join(home, '.skillmine', 'config.json'), '{ "mining_backend": "rules", "settle_minutes": 0, "notify": false }\n');
console.log(home);
