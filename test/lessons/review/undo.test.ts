import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SkillmineError } from '../../../src/core/errors.js';
import { reportEffects } from '../../../src/lessons/report/report.js';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { viewOfLesson } from '../../../src/lessons/review/lessons.js';
import { listQueue } from '../../../src/lessons/review/queue.js';
import { rejectCandidate } from '../../../src/lessons/review/reject.js';
import { editCandidate } from '../../../src/lessons/review/revisions.js';
import { undoDecision } from '../../../src/lessons/review/undo.js';
import { refillAfter } from '../../../src/run/pass/queue.js';
import { countCandidates, getCandidate, saveCandidates } from '../../../src/store/candidates.js';
import { standingDecisions } from '../../../src/store/decisions.js';
import { listLessons } from '../../../src/store/lessons.js';
import { createExplorer } from '../../support/community.js';
import { candidateFor, createReviewer, editLesson, mendLesson, moveLesson } from '../../support/review.js';
import { writeFile } from '../../support/scratch.js';
import { createTracker, loading } from '../../support/track.js';

const read = (path) => readFileSync(path, 'utf8');
const quote = (words, session) => ({
  ...candidateFor('').evidence[0],
  quote: words,
  session_id: session,
  moment: session,
});

/** All that a user can see, but for the numbers and times of revisions, which only ever go up. */
async function seenOn(m) {
  const files = readdirSync(m.home, { recursive: true, withFileTypes: true })
    .map((entry) => entry.isFile() && join(entry.parentPath, entry.name))
    .filter((path) => path && !path.startsWith(m.paths.home));
  const stored = await m.call(async (store, workspace) => ({
    candidates: await listQueue(store, workspace, { all: true }),
    counts: countCandidates(store),
    lessons: listLessons(store).map((lesson) => ({ ...viewOfLesson(lesson), revision: 0, updated: '' })),
  }));
  return { ...stored, files: Object.fromEntries(files.map((path) => [path, read(path)])) };
}

/** Two lessons that say the same, and the proposal to merge them. */
async function withMergeProposed(config = {}) {
  const m = createTracker(config);
  await m.install();
  m.wait(1);
  const said = { ...quote('never npm in this shop', 's2'), time: new Date(m.host.now() - 60_000).toISOString() };
  await m.install({ name: 'pnpm-too', body: 'Run `pnpm add <name>`.\nCommit the lockfile.', evidence: [said] });
  m.session(loading('use-pnpm'));
  await m.pass();
  return { m, merge: m.journal('pending').find(({ proposal }) => proposal?.kind === 'merge').id };
}

test('after any decisions and their undos, all is as it was', async () => {
  const { m, merge } = await withMergeProposed({ max_pending: 3 });
  writeFile(m.at('.claude/CLAUDE.md'), '# Mine\n');
  for (const name of ['push-after-commit', 'prices-in-cents', 'sort-imports', 'wait-for-hydration'])
    await m.queue({ name, title: name, body: name, status: name < 'q' ? 'pending' : 'scratch' });
  const ids = m.candidates().map(({ id }) => id);
  expect(ids).toContain(merge);
  const edits = fc.constantFrom({ body: 'Another body' }, { name: 'renamed' }, { tags: ['new'], title: 'Retitled' });
  const choice = fc.record(
    {
      form: fc.constantFrom('skill', 'rule', 'memory', 'command'),
      scope: fc.constantFrom('global', 'project', 'private'),
      edits,
    },
    { requiredKeys: [] },
  );
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.tuple(fc.constant(installCandidate), fc.oneof(choice, fc.constant({}))) },
    fc.tuple(fc.constant(rejectCandidate), fc.constant({ comment: 'no' })),
    fc.tuple(fc.constant(editCandidate), edits),
    fc.tuple(fc.constant(editLesson), fc.oneof(edits, fc.constant({ pinned: true }))),
    { weight: 2, arbitrary: fc.tuple(fc.constant(moveLesson), fc.constantFrom('archive', 'restore', 'delete')) },
    { weight: 2, arbitrary: fc.constant([undoDecision]) },
  );
  const standing = async () => (await m.call((store) => standingDecisions(store))).length;
  const made = new Set();
  const check = async (steps) => {
    const past = [];
    const undo = async () => {
      made.add((await m.call(undoDecision)).undone);
      expect(await seenOn(m)).toEqual(past.pop());
    };
    for (const [id, [action, argument]] of steps) {
      if (action === undoDecision) {
        if (past.length > 0) await undo();
        continue;
      }
      const [before, count] = [await seenOn(m), await standing()];
      await m
        .call(async (store, workspace) =>
          refillAfter(store, workspace, { ...action(store, workspace, id, argument), id }),
        )
        .catch((error) => expect(error).toBeInstanceOf(SkillmineError));
      if ((await standing()) > count) past.push(before);
    }
    while (past.length > 0) await undo();
  };
  const steps = fc.array(fc.tuple(fc.constantFrom(...ids), step), { minLength: 4, maxLength: 12 });
  await fc.assert(fc.asyncProperty(steps, check), { seed: 13, numRuns: 20, endOnFailure: true });
  expect([...made]).toEqual(expect.arrayContaining(['install', 'apply', 'reject', 'edit', 'archive', 'delete']));
});

test('undoing a merge gives back the old counts, and keeps what was mined meanwhile', async () => {
  const { m, merge } = await withMergeProposed();
  const before = await seenOn(m);
  await m.call(installCandidate, merge);
  expect(await m.call((store) => getCandidate(store, 'c1000').evidence)).toHaveLength(2);
  await m.call(reportEffects);
  await m.call(undoDecision);
  expect(await seenOn(m)).toEqual(before);

  await m.call(installCandidate, merge);
  await m.call((store) => {
    const grown = getCandidate(store, 'c1000');
    saveCandidates(store, [{ ...grown, evidence: [...grown.evidence, quote('pnpm again', 's3')] }]);
  });
  await m.call(undoDecision);
  const { evidence, occurrences } = await m.call((store) => getCandidate(store, 'c1000'));
  expect([evidence.map((each) => each.quote), occurrences]).toEqual([['no, pnpm here', 'pnpm again'], 2]);
});

test('install, undo, edit, install, undo leaves the edit, and one more undo takes that back', async () => {
  const m = createReviewer();
  const id = await m.queue();
  await m.call(installCandidate, id);
  await m.call(undoDecision);
  await m.call(editCandidate, id, { body: 'Check the totals.' });
  await m.call(installCandidate, id);
  await m.call(undoDecision);
  expect(m.candidates()).toMatchObject([{ body: 'Check the totals.', status: 'pending' }]);
  expect(m.journal('decisions').map(({ action }) => action)).toEqual(['install', 'undo', 'edit', 'install', 'undo']);
  expect(await m.call(undoDecision)).toMatchObject({ undone: 'edit' });
  expect(m.candidates()).toEqual([candidateFor(m.project)]);
});

test.each([
  ['an undo', (m) => m.call(undoDecision)],
  ['a restore', (m, id) => m.call(moveLesson, id, 'restore')],
])('an archived lesson has the same verdict and loads after %s', async (_, bringBack) => {
  const m = createTracker();
  const id = await m.install();
  m.sessions(6, loading('use-pnpm'));
  const kept = { verdict: 'holding', loaded: 6, sessions_since: 6 };
  expect(await m.effect()).toMatchObject(kept);
  await m.call(moveLesson, id, 'archive');
  m.wait(1);
  await bringBack(m, id);
  expect(await m.effect()).toMatchObject(kept);
});

test('loads that are not yet read when a skill is renamed still count', async () => {
  const m = createTracker();
  const id = await m.install();
  m.sessions(2, loading('use-pnpm'));
  await m.call(editLesson, id, { name: 'renamed' });
  m.session(loading('renamed'));
  expect(await m.effect()).toMatchObject({ name: 'renamed', loaded: 3 });
});

test.each(['.DS_Store', 'my-notes.txt'])('a skill with a %s beside it is archived and restored', async (stray) => {
  const m = createReviewer();
  const id = await m.queue();
  const { path } = await m.call(installCandidate, id);
  const beside = writeFile(join(path, '..', stray), 'x');
  await m.call(moveLesson, id, 'archive');
  await m.call(moveLesson, id, 'restore');
  expect([existsSync(path), read(beside)]).toEqual([true, 'x']);
});

test('a skill is not restored over one that has taken its place', async () => {
  const m = createReviewer();
  const id = await m.queue();
  const { path } = await m.call(installCandidate, id);
  await m.call(moveLesson, id, 'archive');
  writeFile(path, 'mine');
  await expect(m.call(moveLesson, id, 'restore')).rejects.toThrow('is taken');
});

test.each([
  ['before', editCandidate],
  ['after', editLesson],
])('a catalog skill that is edited %s its install keeps its other front matter', async (when, edit) => {
  const m = createExplorer();
  const others = 'allowed-tools: Read Grep # no shell\ndisable-model-invocation: true\nlicense: MIT\n';
  const original = `---\nname: pdf\ndescription: Reads PDFs.\n${others}---\n\n# PDF\n\nDo it well.\n`;
  m.publish('acme/skills', { 'pdf/SKILL.md': original });
  const { id } = await m.add('acme/skills', 'pdf');
  const install = () => m.call(installCandidate, id, { acknowledgeRisk: true });
  if (when === 'after') await install();
  await m.call(edit, id, { tags: ['docs'] }, { acknowledgeRisk: true });
  if (when === 'before') await install();
  const path = m.at('.claude/skills/pdf/SKILL.md');
  const tagged = original.replace(others, `${others}metadata:\n  tags: docs\n`);
  expect(read(path)).toBe(tagged);
  await m.call(editLesson, id, { title: 'Papers', body: '# PDF\n\nDo it better.' }, { acknowledgeRisk: true });
  expect(read(path)).toBe(tagged.replace('# PDF', '# Papers').replace('well', 'better'));
});

test.each([
  ['skill', false],
  ['skill', true],
  ['rule', false],
  ['rule', true],
])(
  'a %s with one copy edited and one missing is mended (keeping the edit: %s), and that is undone',
  async (form, keep) => {
    const m = createReviewer();
    const id = await m.queue();
    const { paths } = await m.call(installCandidate, id, { form });
    const written = read(paths[0]);
    const edited = written.replace('Run `pnpm add', 'Always run `pnpm add');
    writeFile(paths[0], edited);
    rmSync(paths[1]);
    const before = await seenOn(m);
    await m.call(mendLesson, id, { keep });
    expect(paths.map(read)).toEqual(keep ? [edited, edited] : [written, written]);
    expect((await seenOn(m)).lessons[0].targets.map(({ state }) => state)).toEqual(['intact', 'intact']);
    await m.call(undoDecision);
    expect(await seenOn(m)).toEqual(before);
  },
);

test('edits and verdicts are undone in their order, also on a rebuilt index', async () => {
  const m = createReviewer();
  const [first, second] = [await m.queue(), await m.queue({ name: 'second' })];
  await m.call(editCandidate, first, { body: 'One' });
  await m.call(rejectCandidate, second);
  await m.call(editCandidate, first, { body: 'Two' });
  await m.call(installCandidate, first);
  rmSync(join(m.paths.state, 'index.db'));
  for (const undone of ['install', 'edit', 'reject', 'edit'])
    expect(await m.call(undoDecision)).toMatchObject({ undone });
});

test('a freed place in the queue is filled at once, and undo gives it back', async () => {
  const m = createReviewer({ max_pending: 1 });
  const [first, next] = [await m.queue(), await m.queue({ name: 'next', status: 'scratch', surfaced: false })];
  const before = m.candidates();
  m.run('review', 'reject', first);
  expect(m.journal('pending')).toMatchObject([{ id: next }]);
  await m.call(undoDecision);
  expect(m.candidates()).toEqual(before);
});
