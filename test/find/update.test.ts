import { appendFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { previewPass } from '../../src/run/pass/dry-run.js';
import { withStore } from '../../src/store/open.js';
import { createMachine } from '../support/machine.js';
import { linesOf, RULES, recordsOf, release, work } from '../support/patterns.js';
import { claudeSession, codexSession, draft, jsonl } from '../support/records.js';
import { writeProgram } from '../support/scratch.js';

const VERSIONS = ['1.2.0', '1.2.1', '2.0.0'];
const RELEASE = [
  'npm version <version> --no-git-tag-version',
  'npm run build',
  'npm publish --access public',
  'git tag v<version>',
];
const AUTOMATION = draft({ category: 'automation', body: 'Publish.', evidence: ['git tag v<version>'] });
const releases = (machine, versions = VERSIONS, options = {}) =>
  versions.map((version) => work(machine, release(version), options));
const sequencePrompts = (machine) => machine.prompts().filter((prompt) => prompt.includes('(a sequence run in'));

test('a release in three sessions reaches the queue with no model, and not before', async () => {
  const machine = createMachine(RULES);
  const files = releases(machine, VERSIONS.slice(0, 2));
  await machine.pass();
  expect(machine.candidates()).toEqual([]);
  files.push(...releases(machine, VERSIONS.slice(2)));
  await machine.pass();
  const [lesson, ...others] = machine.journal('pending');
  expect(others).toEqual([]);
  expect(lesson).toMatchObject({
    category: 'automation',
    occurrences: 3,
    scope: 'project',
    signals: { ungrounded_commands: [] },
  });
  expect(lesson.body).toContain(RELEASE.join('\n'));
  expect(lesson.evidence.map(({ file }) => file).sort()).toEqual(files.sort());
  for (const { file, quote } of lesson.evidence) expect(readFileSync(file, 'utf8')).toContain(quote);
});

test("a model's one quote counts for every session, and later ones count without another call", async () => {
  const machine = createMachine().useModel([AUTOMATION]);
  releases(machine);
  await machine.pass();
  expect(machine.journal('pending')).toMatchObject([{ occurrences: 3, signals: { tool_calls: 9 } }]);
  releases(machine, ['2.0.1']);
  await machine.pass();
  expect(machine.journal('pending')).toMatchObject([{ occurrences: 4 }]);
  rmSync(join(machine.paths.state, 'index.db'));
  await machine.pass();
  await machine.pass({ full: true });
  expect(linesOf(machine, 'sequence')).toEqual([RELEASE]);
  expect(sequencePrompts(machine)).toHaveLength(1);
  expect(machine.journal('pending')).toMatchObject([{ occurrences: 4 }]);
});

test('forks, moved files and repeats within a session count once', async () => {
  const machine = createMachine(RULES);
  const first = work(machine, [...release('1.0.0'), { user: 'And another one' }, ...release('1.0.1')]);
  const session = claudeSession();
  const records = recordsOf(session, release('1.1.0'));
  machine.writeClaude(session.id, records);
  await machine.pass();
  machine.writeClaude(
    'fork',
    records.flat().map((record) => ({ ...record, sessionId: 'fork' })),
  );
  renameSync(first, first.replace('.jsonl', '-moved.jsonl'));
  await machine.pass();
  expect(linesOf(machine, 'sequence')).toEqual([]);
});

test('a sequence that grows replaces the shorter one', async () => {
  const machine = createMachine(RULES);
  const sessions = VERSIONS.map(() => claudeSession());
  const files = sessions.map((session, index) =>
    machine.writeClaude(session.id, recordsOf(session, release(VERSIONS[index]))),
  );
  await machine.pass();
  for (const [index, file] of files.entries()) {
    expect(linesOf(machine, 'sequence')).toEqual([RELEASE]);
    appendFileSync(file, jsonl([sessions[index].run('./announce.sh')]));
    await machine.pass();
  }
  expect(linesOf(machine, 'sequence')).toEqual([[...RELEASE, './announce.sh']]);
});

test('a sequence waits while one of its sessions is still at work', async () => {
  const machine = createMachine().useModel([], { settle_minutes: 10 });
  for (const version of ['1.0.0', '1.0.1']) work(machine, [...release(version), { user: 'On to the docs' }]);
  releases(machine, ['1.0.2']);
  await machine.pass();
  expect(sequencePrompts(machine)).toEqual([]);
  await machine.configure({ settle_minutes: 0 }).pass();
  expect(sequencePrompts(machine)).toHaveLength(1);
});

test('an excluded project leaves no trace, and what recurs without it stays', async () => {
  const machine = createMachine().useModel([]);
  releases(machine);
  for (const version of VERSIONS) {
    work(machine, ['./zebra-export.sh', './zebra-load.sh'], { cwd: '/work/private', sessionId: `zebra-${version}` });
    work(machine, release(version), { cwd: '/work/private' });
  }
  await machine.pass();
  expect(linesOf(machine, 'sequence')).toHaveLength(2);
  await machine.configure({ exclude_projects: ['private'] }).pass();
  expect(linesOf(machine, 'sequence')).toEqual([RELEASE]);
  expect(machine.query('SELECT * FROM sequence_runs')).toHaveLength(3);
  expect(machine.stored()).not.toMatch(/zebra-(?:export|load)/);
});

test('deleting a task takes its sequences with it at once', async () => {
  const machine = createMachine(RULES);
  releases(machine);
  await machine.pass();
  await withStore(machine.workspace(), (store) =>
    store.db.exec('DELETE FROM tasks WHERE id = (SELECT max(id) FROM tasks)'),
  );
  expect(linesOf(machine, 'sequence')).toEqual([]);
  await machine.pass();
  expect(machine.query('SELECT * FROM sequence_runs')).toEqual([]);
});

test('a change of min_occurrences applies to what was read before', async () => {
  const machine = createMachine(RULES);
  releases(machine, VERSIONS.slice(0, 2));
  await machine.pass();
  await machine.configure({ min_occurrences: 2 }).pass();
  expect(linesOf(machine, 'sequence')).toEqual([RELEASE]);
  await machine.configure({ min_occurrences: 3 }).pass();
  expect(linesOf(machine, 'sequence')).toEqual([]);
});

test('a sequence from two agents goes to one vendor, and holds nothing that only the other has seen', async () => {
  const machine = createMachine();
  for (const name of ['claude', 'codex']) writeProgram(join(machine.bin, name), 'process.exit(1)');
  for (const tenant of ['ibex', 'okapi']) work(machine, [`./export.sh ${tenant}`, `./load.sh ${tenant}`]);
  const codex = codexSession();
  machine.writeCodex(codex.id, [
    codex.meta(),
    codex.user('Move it'),
    codex.run('./export.sh tapir'),
    codex.run('./load.sh tapir'),
  ]);
  const texts = (await previewPass(machine.workspace())).prompts.map(({ text }) => text);
  expect(texts.filter((text) => text.includes('RAN: ./export.sh <value>\nRAN: ./load.sh <value>'))).toHaveLength(1);
  expect(texts.filter((text) => /tapir/.test(text) && /ibex|okapi/.test(text))).toEqual([]);
});

test('a pass that only reads leaves the search to one that mines', async () => {
  const machine = createMachine({ ...RULES, max_calls_per_run: 0 });
  releases(machine);
  await machine.pass();
  expect(linesOf(machine, 'sequence')).toEqual([]);
  await machine.configure({ max_calls_per_run: 8 }).pass();
  expect(linesOf(machine, 'sequence')).toEqual([RELEASE]);
});
