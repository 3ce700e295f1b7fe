// Uses a build of skillmine as a person would, to leave state of every kind behind.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

export const SCOPED = ['skill', 'rule', 'memory'].flatMap((form) =>
  ['global', 'project'].map((scope) => [form, scope]),
);
export const UNMINED = 'No, keep the changelog in English';

/** One for each of `SCOPED`, then one to reject and one to leave pending. */
const LESSONS = {
  'use-pnpm': 'No, install packages with pnpm',
  'seed-database': 'No, seed the database from fixtures/orders.sql',
  'british-spelling': 'No, write colour and centre in British spelling',
  'cents-only': 'No, store every price as integer cents',
  'vpn-first': 'No, the registry is reachable only over the VPN',
  'stripe-sandbox': 'No, the Stripe sandbox resets on Sundays',
  'blue-buttons': 'No, make that button blue',
  'squash-merges': 'No, squash a branch when merging it',
};
const USER_FILES = {
  '.claude/CLAUDE.md': '# Mine\n\nBe brief.\n',
  '.codex/config.toml': '',
  '.cursor/mcp.json': '{}\n',
  '.gemini/GEMINI.md': 'Be kind.\r\n',
  'shop/AGENTS.md': '# Shop\n\nRun make before a commit.\n',
};

/** A home as it is before skillmine has run: four agents, and a repository with instructions of its own. */
export function createHome(home) {
  for (const [path, text] of Object.entries(USER_FILES)) write(join(home, path), text);
  const date = '2026-01-05T10:00:00Z';
  const env = { PATH: process.env.PATH, HOME: home, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const git = (...args) => execFileSync('git', args, { cwd: join(home, 'shop'), env });
  git('init', '--quiet', '--template=');
  git('remote', 'add', 'origin', 'git@example.com:acme/shop.git');
  git('add', '.');
  git('-c', 'user.name=t', '-c', 'user.email=t@example.com', 'commit', '--quiet', '--message', 'Start');
}

/** The files that an agent reads, by their path from the home folder. */
export function readHome(home) {
  const paths = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(home, join(entry.parentPath, entry.name)))
    .filter((path) => !/^\.skillmine\/|^\.claude\/(?:projects\/|history)|\.git\/(?!info\/)/.test(path));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(home, path), 'utf8')]));
}

/** Does all that the first release could, and then calls `more`. `bin` is the whole PATH. */
export function fillHome({ home, bin, cli, more }) {
  const project = join(home, 'shop');
  const run = (args, input = '') =>
    execFileSync(process.execPath, [cli, ...args], {
      cwd: project,
      env: { HOME: home, PATH: bin },
      input,
      stdio: 'pipe',
    });
  const configure = (own) => write(join(home, '.skillmine/config.json'), JSON.stringify({ ...CONFIG, ...own }));
  let sessions = 0;
  const sayIn = (folder, ...turns) => writeSession(home, join(home, folder), `session-${++sessions}`, turns);
  const say = (...turns) => sayIn('shop', ...turns);

  for (const words of Object.values(LESSONS)) say(words);
  configure({});
  run([]);
  const names = Object.keys(LESSONS);
  for (const [index, [form, scope]] of SCOPED.entries())
    run(['review', 'install', names[index], '--as', form, '--scope', scope]);
  run(['review', 'reject', 'blue-buttons', '--comment', 'one-off']);
  run(['lessons', 'edit', 'cents-only', '--edits', '-'], JSON.stringify({ body: 'Store prices as integer cents.' }));
  run(['lessons', 'archive', 'vpn-first']);

  configure({ max_calls_per_run: 0 });
  more?.({ run, say, sayIn, configure, home });
  say(UNMINED);
  run([]);
  // Agents delete their transcripts. What was not mined yet is then in the index alone.
  rmSync(join(home, '.claude/projects'), { recursive: true });
  configure({ mining_backend: 'rules', mining_command: null, max_calls_per_run: 0 });
}

const DRAFTS = Object.entries(LESSONS).map(([name, words]) => {
  const text = `${words.slice(4, 5).toUpperCase()}${words.slice(5)}.`;
  const scores = { llm_confidence: 0.95, llm_utility: 0.9, trace_outcome: 'success' };
  return {
    name,
    title: text.slice(0, -1),
    description: text,
    body: text,
    category: 'preference',
    ...scores,
    evidence: [words],
  };
});
const MINER = `const prompt = require('fs').readFileSync(0, 'utf8');
  console.log(JSON.stringify(${JSON.stringify(DRAFTS)}.filter((draft) => prompt.includes(draft.evidence[0]))))`;
const CONFIG = {
  mining_backend: 'command',
  mining_command: ['node', '-e', MINER],
  ack_command_backend: true,
  model_judge: false,
  settle_minutes: 0,
  notify: false,
};

/** A turn is the user's words, or the words and the commands that the agent ran. A failed one comes with its error. */
function writeSession(home, cwd, sessionId, turns) {
  const ran = ([command, error], id) => [
    ['assistant', [{ type: 'tool_use', id, name: 'Bash', input: { command } }]],
    [
      'user',
      [
        {
          type: 'tool_result',
          tool_use_id: id,
          content: error ? `Exit code 1\n${error}` : '',
          is_error: Boolean(error),
        },
      ],
    ],
  ];
  const texts = ['ok', ...turns].flatMap((turn, index) => {
    const [words, ...commands] = [turn].flat();
    const work = commands.flatMap((command, at) => ran([command].flat(), `${sessionId}-call-${index}-${at}`));
    return [['user', words], ...work, ['assistant', [{ type: 'text', text: 'Done.' }]]];
  });
  const timestamp = new Date().toISOString();
  const lines = texts.map(([type, content], index) =>
    JSON.stringify({
      type,
      message: { role: type, content },
      uuid: `${sessionId}-${index}`,
      timestamp,
      cwd,
      sessionId,
    }),
  );
  write(join(home, '.claude/projects/shop', `${sessionId}.jsonl`), `${lines.join('\n')}\n`);
}

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
