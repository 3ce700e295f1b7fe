// Leaves behind every kind of record and file that the first release did not have.

import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { write } from './fill.mjs';

export const FORGOTTEN = 'Project Falcon';
export const ONLY_IN_HISTORY = 'Update the screenshots in the user guide';
export const RENAMED = 'Try it out before it goes live';
const AMEND = 'No, run make before an amended commit too';

/** `user` is what `fillHome` hands on, with the address of an embeddings endpoint. */
export function useFeatures(user) {
  for (const step of [
    addLessons,
    decideOnRepeats,
    arrangeProjects,
    sortAndEdit,
    earnProposals,
    takeCatalog,
    decideOnMistakes,
    embed,
    forget,
    useHooks,
  ])
    step(user);
}

const add = (run, edits, ...flags) => run(['lessons', 'add', '--edits', '-', ...flags], JSON.stringify(edits));

function addLessons({ run }) {
  add(run, { name: 'ship-it', body: '1. Commit.\n2. Push.', said: ['ship it'] }, '--as', 'command');
  add(run, { name: 'my-port', body: 'My server runs on port 4100.' }, '--as', 'rule', '--scope', 'private');
  const check = [
    { forbid: 'git commit --amend' },
    { forbid: 'git stash', action: 'ask' },
    { forbid_edit: 'dist/**', action: 'warn' },
    { forbid_text: 'it.skip(', in: 'test/**' },
    { require: 'make lint', before: 'git push' },
  ];
  add(run, { name: 'tidy-history', body: 'Make a new commit, and lint before a push.', check }, '--as', 'rule');
  for (const title of ['Squash when merging', 'A title that is taken back'])
    run(['review', 'edit', 'squash-merges', '--edits', '-'], JSON.stringify({ title }));
  run(['review', 'undo']);
}

function decideOnRepeats({ run, say, home }) {
  const prompts = [];
  for (let count = 1; count <= 4; count += 1) {
    say('Address the review comments on the pull request');
    say('Rebase this branch onto the parent branch');
    const timestamp = Date.UTC(2026, 0, count);
    prompts.push({ display: ONLY_IN_HISTORY, sessionId: `gone-${count}`, project: join(home, 'shop'), timestamp });
  }
  write(join(home, '.claude/history.jsonl'), prompts.map((each) => `${JSON.stringify(each)}\n`).join(''));
  const themes = JSON.parse(run(['repeats', '--json', '--all']));
  const idOf = (word) => themes.find(({ label }) => label.includes(word)).id;
  run(['repeats', 'keep', idOf('comments')]);
  run(['repeats', 'dismiss', idOf('parent')]);
}

function arrangeProjects({ run, sayIn, home }) {
  sayIn('shop-copy', 'No, the copy has the same fixtures');
  sayIn('shop/tools', 'No, the tools are released separately');
  run([]);
  run(['projects', 'merge', 'shop', 'shop-copy']);
  run(['projects', 'split', 'shop', join(home, 'shop/tools')]);
}

/** One to add a check, and one to widen a scope. */
function earnProposals({ run, say, sayIn }) {
  add(
    run,
    { name: 'no-force-push', body: 'Never run `git push --force`.', said: ['No, never force push'] },
    '--as',
    'rule',
  );
  for (let count = 0; count < 4; count += 1) {
    say(['Publish the work', 'git push --force'], 'No, never force push');
  }
  sayIn('blog', 'No, store every price as integer cents');
  run(['repeats']);
  run([]);
  run(['review', 'install', proposalOf(run, 'check'), '--acknowledge-risk']);
}

const proposalOf = (run, kind) =>
  JSON.parse(run(['review', 'list'])).find(({ proposal }) => proposal?.kind === kind).id;

/** Sorts turns by the words that each theme is named after, and edits the user's line on make. */
const SORTER = `const prompt = require('fs').readFileSync(0, 'utf8');
  const turns = (word) => [...prompt.matchAll(/^\\[(\\d+)\\] (.*)/gm)].filter((m) => m[2].includes(word)).map((m) => +m[1]);
  const words = ['make before', 'staging', 'preview', 'parent branch', 'review comments'];
  const themes = words.map((id) => ({ id, label: 'Mind ' + id, kind: 'wish', turns: turns(id) }));
  const old = 'Run make before a commit.';
  const edit = { old, new: 'Run make before every commit, an amended one too.', why: 'Amends.', evidence: ['${AMEND}'] };
  console.log(JSON.stringify({ themes, candidates: [], edits: prompt.includes(old) ? [edit] : [] }))`;

function sortAndEdit({ run, say, configure }) {
  say(AMEND);
  say('No, always run make before a commit');
  for (let count = 0; count < 3; count += 1) say('Deploy to staging first', 'Try it on the preview site');
  configure({ mining_command: ['node', '-e', SORTER] });
  run([]);
  configure({ max_calls_per_run: 0 });
  run(['review', 'install', proposalOf(run, 'edit'), '--acknowledge-risk']);
  const themes = JSON.parse(run(['repeats', '--json']));
  const [staging, preview] = ['Mind staging', 'Mind preview'].map((label) => themes.find((row) => row.label === label));
  run(['repeats', 'move', preview.evidence[0].id, '--none']);
  run(['repeats', 'join', staging.id, preview.id]);
  run(['repeats', 'rename', staging.id, RENAMED]);
}

function decideOnMistakes({ run, say }) {
  for (let count = 0; count < 3; count += 1) {
    say(['Show the size of it', ['gh pr diff --stat', 'unknown flag: --stat'], 'gh pr diff']);
    say(['List the routes', ['python routes.py', 'python: command not found'], 'python3 routes.py']);
  }
  const mistakes = JSON.parse(run(['mistakes', '--json']));
  const idOf = (word) => mistakes.find(({ error }) => error.includes(word)).id;
  run(['mistakes', 'dismiss', idOf('python')]);
  run(['mistakes', 'keep', idOf('--stat')]);
  run(['review', 'install', JSON.parse(run(['mistakes', '--json']))[0].lesson, '--acknowledge-risk']);
}

/** A teammate has edited one of the user's lessons there. */
function takeCatalog({ run, home }) {
  const catalog = join(home, 'catalog');
  run(['export', catalog]);
  appendFileSync(join(catalog, 'rules/british-spelling.md'), '\nIn comments too.\n');
  const [{ id }] = JSON.parse(run(['import', catalog, '--json'])).queued;
  run(['review', 'install', id]);
  rmSync(catalog, { recursive: true });
}

function embed({ run, configure, embeddingsUrl }) {
  configure({ mining_backend: 'rules', embeddings: { base_url: embeddingsUrl, model: 'digests' } });
  run([]);
  configure({ max_calls_per_run: 0 });
}

function forget({ run, say }) {
  say(`No, ${FORGOTTEN} is not announced yet`);
  run([]);
  run(['forget', '--text', FORGOTTEN, '--yes']);
}

function useHooks({ run, home }) {
  run(['connect', 'claude_code']);
  const send = (name, event) =>
    run(
      ['hook', 'claude_code'],
      JSON.stringify({ hook_event_name: name, session_id: 'live', cwd: join(home, 'shop'), ...event }),
    );
  send('UserPromptSubmit', { prompt: 'when does the Stripe sandbox reset?' });
  for (const command of ['git commit --amend', 'git stash'])
    send('PreToolUse', { tool_name: 'Bash', tool_input: { command } });
  for (const name of ['PreToolUse', 'PostToolUse'])
    send(name, { tool_name: 'Edit', tool_input: { file_path: join(home, 'shop/dist/app.js') } });
}
