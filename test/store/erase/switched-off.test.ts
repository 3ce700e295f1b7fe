import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../../support/machine.js';
import { claudeSession, codexSession, draft, jsonl } from '../../support/records.js';
import { scratchDir, writeFile } from '../../support/scratch.js';

const WORDS = 'No, deploy through Zanzibar only';
const ROUTE = draft({
  name: 'deploy-route',
  title: 'Deploy through the gateway',
  description: 'Routing of releases.',
  body: 'Go by Zanzibar.',
  evidence: [WORDS],
});
const SWITCHES = [
  ['a removed source', { sources: ['codex'] }],
  ['a new exclusion', { exclude_projects: ['/work/acme'] }],
  ['a narrower scope', { scope: ['/work/shop'] }],
  ['a new pattern', { redact_patterns: ['(?i)zanzibar'] }],
];
const setAside = (machine) => readdirSync(machine.paths.state).filter((name) => /corrupt-\d+$/.test(name));

async function corrupt(machine) {
  const index = join(machine.paths.state, 'index.db');
  writeFile(index, readFileSync(index).fill(0, 0, 100));
  await machine.pass();
}

async function withBothAgents() {
  const machine = createMachine().useModel([draft(), ROUTE]);
  const codex = codexSession();
  machine.writeCodex('a', [codex.meta(), codex.user('Add a date library'), codex.user('No, use pnpm')]);
  const { id, user, run } = claudeSession({ cwd: '/work/acme' });
  const file = machine.writeClaude(id, [user('Ship it'), run('ship --via Zanzibar'), user(WORDS)]);
  await machine.pass();
  return { machine, file };
}

test.each(SWITCHES)('%s reaches the index, one that was set aside, and undecided candidates', async (_, change) => {
  const { machine, file } = await withBothAgents();
  await corrupt(machine);
  rmSync(file);
  expect([machine.candidates().length, setAside(machine).length]).toEqual([2, 1]);
  const sent = machine.prompts().length;
  await machine.useModel([], change).pass();
  expect(`${machine.stored()}${machine.prompts().slice(sent)}`.match(/.{0,80}zanzibar/i)?.[0]).toBeUndefined();
  expect(machine.said()).toContain('No, use pnpm');
  expect(machine.candidates().map(({ name }) => name)).toContain('use-pnpm-for-installs');
});

test.each(SWITCHES)('%s leaves lessons and decisions', async (_, change) => {
  const { machine } = await withBothAgents();
  expect(machine.run('review', 'install', 'deploy-route').status).toBe(0);
  const kept = () => ['lessons', 'decisions'].map(machine.journal);
  const before = kept();
  await machine.useModel([], change).pass();
  expect(kept()).toEqual(before);
  expect(machine.candidates()).toContainEqual(expect.objectContaining({ body: ROUTE.body, status: 'installed' }));
});

test('a pattern leaves the candidate, with a mark in its text', async () => {
  const { machine } = await withBothAgents();
  await machine.configure({ redact_patterns: ['Zanzibar'] }).pass();
  expect(machine.journal('pending')).toContainEqual(expect.objectContaining({ body: 'Go by [REDACTED].' }));
});

test('a source that is switched on again is read and mined again', async () => {
  const { machine } = await withBothAgents();
  await machine.configure({ sources: ['codex'] }).pass();
  expect(machine.candidates()).toHaveLength(1);
  await machine.configure({ sources: 'auto' }).pass();
  expect(machine.candidates()).toHaveLength(2);
});

test('an index that is set aside stays, until something more is switched off', async () => {
  const { machine } = await withBothAgents();
  await machine.configure({ exclude_projects: ['one', 'two'], scope: ['/work'] }).pass();
  await corrupt(machine);
  await machine.configure({ exclude_projects: ['one'], scope: ['/work', '/srv'] }).pass();
  expect(setAside(machine)).toHaveLength(1);
});

test('the prompt history goes when it is switched off, and comes back when it is switched on', async () => {
  const machine = createMachine({ mining_backend: 'rules' });
  mkdirSync(join(machine.home, '.claude/projects'), { recursive: true });
  const prompt = (day) => ({ display: WORDS, timestamp: day * 864e5, project: '/work/shop', sessionId: `s${day}` });
  writeFile(join(machine.home, '.claude/history.jsonl'), jsonl([20_001, 20_002, 20_003, 20_004].map(prompt)));
  await machine.pass();
  await machine.configure({ prompt_history: false }).pass();
  expect(machine.stored().match(/zanzibar/i)?.[0]).toBeUndefined();
  await machine.configure({ prompt_history: true }).pass();
  expect(machine.said()).toHaveLength(4);
});

test.each([
  ['a higher version', (record) => ({ ...record, v: 99 })],
  ['a new kind of record', (record) => ({ ...record, status: 'snoozed' })],
])('a journal with %s is never rewritten, even with no index', async (_, renew) => {
  const { machine } = await withBothAgents();
  const path = join(machine.paths.state, 'candidates.jsonl');
  appendFileSync(path, jsonl([renew({ ...machine.candidates()[0], id: 'newer' })]));
  rmSync(join(machine.paths.state, 'index.db'));
  const before = readFileSync(path, 'utf8');
  expect(machine.run('forget', '--text', 'zanzibar', '--yes').stderr).toContain('newer skillmine');
  expect(machine.configure({ sources: ['codex'] }).run().stderr).toContain('newer skillmine');
  expect(readFileSync(path, 'utf8')).toBe(before);
  expect(existsSync(join(machine.paths.state, 'forgotten.jsonl'))).toBe(false);
});

const REMOTE = 'git@example.invalid:acme/ledger.git';

function repository(folder, remote) {
  writeFile(join(folder, '.git/config'), `[remote "origin"]\n\turl = ${remote}\n`);
  return folder;
}

/** As macOS treats a background service: it sees the files in ~/Documents, and cannot read them. */
function asService(machine, ...args) {
  const deny = `const fs = require('fs');
    for (const name of ['readFileSync', 'openSync', 'readdirSync']) {
      const real = fs[name];
      fs[name] = (path, ...rest) => {
        if (String(path).includes('/Documents/')) throw Object.assign(new Error('EPERM'), { code: 'EPERM' });
        return real(path, ...rest);
      };
    }
    require('module').syncBuiltinESMExports();`;
  const env = { ...machine.env, NODE_OPTIONS: `-r ${writeFile(join(scratchDir(), 'deny.cjs'), deny)}` };
  return machine.run(...args, { env });
}

test('a repository that cannot be read is neither read nor sent, is named, and is read once it can be', async () => {
  const machine = createMachine({ exclude_projects: [REMOTE] }).useModel([]);
  const books = repository(join(machine.home, 'Documents/books'), REMOTE);
  const blog = repository(join(machine.home, 'Documents/blog'), 'git@example.invalid:me/blog.git');
  machine.correct(WORDS, { cwd: books });
  machine.correct('No, spell it out', { cwd: blog });
  machine.correct('No, use pnpm');
  asService(machine);
  expect(machine.prompts().join()).toContain('No, use pnpm');
  expect(machine.stored() + machine.prompts()).not.toMatch(/Zanzibar|spell it out/);
  const named = expect.stringMatching(/Documents.books.*Full Disk Access/);
  expect((await machine.status()).problems).toContainEqual(named);
  expect(machine.run('doctor').stdout).toContain(books);
  await machine.pass();
  expect(machine.prompts().join()).toContain('spell it out');
  expect(machine.stored() + machine.prompts()).not.toContain('Zanzibar');
  expect((await machine.status()).problems).toEqual([]);
});

test.each([
  ['an exclusion', { exclude_projects: ['git@example.invalid:other/thing.git'] }],
  ['a scope', { scope: ['git@example.invalid:other/thing.git'] }],
])('doubt about %s withholds what is stored, and erases none of it', async (_, change) => {
  const machine = createMachine({ max_calls_per_run: 0 });
  machine.correct(WORDS, { cwd: repository(join(machine.home, 'Documents/books'), REMOTE) });
  await machine.pass();
  asService(machine.useModel([], { max_calls_per_run: 2, ...change }));
  expect([machine.said().includes(WORDS), machine.prompts()]).toEqual([true, []]);
  expect(asService(machine, '--status', '--json').json().problems).toEqual([expect.stringContaining('books')]);
});

test('what was withheld in doubt is erased once the repository shows itself excluded', async () => {
  const machine = createMachine({ max_calls_per_run: 0 });
  const books = repository(join(machine.home, 'Documents/books'), 'git@example.invalid:me/old.git');
  machine.correct(WORDS, { cwd: books });
  await machine.pass();
  repository(books, REMOTE);
  asService(machine.configure({ exclude_projects: [REMOTE] }));
  expect(machine.said()).toContain(WORDS);
  await machine.pass();
  expect(machine.stored()).not.toContain('Zanzibar');
});

test('an exclusion by path needs no remote, so it casts no doubt on a plain repository', () => {
  const machine = createMachine({ exclude_projects: ['payroll'] }).useModel([]);
  machine.correct(WORDS, { cwd: repository(join(machine.home, 'Documents/books'), REMOTE) });
  asService(machine);
  expect(machine.prompts().join()).toContain(WORDS);
});

test.each([
  ['exclude_projects', false],
  ['scope', true],
])('a deleted folder is judged by the remote that it had, for %s', async (key, isKept) => {
  const machine = createMachine({ max_calls_per_run: 0 });
  const books = repository(join(machine.home, 'books'), REMOTE);
  machine.correct(WORDS, { cwd: books });
  await machine.pass();
  rmSync(books, { recursive: true });
  machine.correct('No, a later one', { cwd: join(books, 'api') });
  await machine.configure({ [key]: [REMOTE] }).pass();
  expect([WORDS, 'No, a later one'].map((words) => machine.said().includes(words))).toEqual([isKept, isKept]);
});

test('a scope through a link to a disk that is not mounted erases nothing', async () => {
  const machine = createMachine({ max_calls_per_run: 0 });
  symlinkSync('/mnt/absent/work', join(machine.home, 'work'));
  const file = machine.correct(WORDS, { cwd: '/mnt/absent/work/shop' });
  await machine.pass();
  rmSync(file);
  await machine.configure({ scope: ['~/work'] }).pass();
  expect(machine.said()).toContain(WORDS);
});
