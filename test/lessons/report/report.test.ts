import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportEffects } from '../../../src/lessons/report/report.js';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { undoDecision } from '../../../src/lessons/review/undo.js';
import { codexSession, draft } from '../../support/records.js';
import { editLesson, moveLesson } from '../../support/review.js';
import { createTracker, loading } from '../../support/track.js';

/** A lesson that a model mined from two of three sessions. After it, only the rules mine. */
async function learn(choice = {}, options = {}) {
  const tracker = createTracker();
  tracker.useModel({ candidates: [draft()] });
  tracker.sessions(2, 'No, use pnpm', options);
  tracker.session(undefined, options);
  await tracker.pass();
  const [{ id }] = tracker.candidates();
  tracker.wait(1);
  await tracker.call(installCandidate, id, choice);
  tracker.configure({ mining_backend: 'rules' });
  return { tracker, id };
}

test('a new lesson is too early, and its quotes count as before', async () => {
  const { tracker } = await learn();
  expect(await tracker.effect()).toMatchObject({
    name: 'use-pnpm-for-installs',
    loaded: 0,
    corrections_before: 2,
    sessions_before: 3,
    corrections_since: 0,
    sessions_since: 0,
    verdict: 'too early',
  });
});

test('a skill that five sessions left alone is never loaded', async () => {
  const { tracker } = await learn();
  tracker.sessions(4, loading('another-skill'));
  expect((await tracker.effect()).verdict).toBe('too early');
  tracker.session();
  expect(await tracker.effect()).toMatchObject({ sessions_since: 5, verdict: 'never loaded' });
});

test('loads, loads through a plugin and injections add up, with the outcome of each task', async () => {
  const { tracker, id } = await learn();
  const load = loading('use-pnpm-for-installs');
  tracker.session((builders) => [load(builders), builders.agent('Added.'), builders.user('Perfect, thanks')]);
  tracker.inject(id, tracker.session(loading('team:use-pnpm-for-installs')));
  const [first, second] = tracker.sessions(3);
  tracker.inject(id, first);
  tracker.inject(id, second, 'guard');
  const effect = await tracker.effect();
  expect(effect).toMatchObject({ loaded: 4, skill_loads: 2, injections: 2, guard_blocks: 1, verdict: 'holding' });
  expect(effect.outcomes).toEqual({ success: 1, meh: 2, failure: 0 });
  expect(effect.timeline.map(({ since_install, loaded, corrections }) => [since_install, loaded, corrections])).toEqual(
    [
      [false, 0, 2],
      [false, 0, 0],
      [true, 4, 0],
    ],
  );
});

test('a rule counts each session as a load, and so is never "never loaded"', async () => {
  const { tracker } = await learn({ form: 'rule' });
  tracker.sessions(5);
  expect(await tracker.effect()).toMatchObject({ loaded: 5, outcomes: { meh: 5 }, verdict: 'holding' });
});

test('the same words count with no model, once for a session', async () => {
  const { tracker } = await learn();
  tracker.session(({ user, agent }) => [
    agent('npm it is'),
    user('I told you: use pnpm!'),
    agent('Oh'),
    user('use pnpm'),
  ]);
  tracker.session('How does pnpm store packages?');
  expect(await tracker.effect()).toMatchObject({ corrections_since: 1, sessions_since: 2, verdict: 'still corrected' });
});

test('other words count when the model names the lesson again', async () => {
  const { tracker } = await learn();
  tracker.useModel({ candidates: [draft({ evidence: ['wrong package manager once more'] })] });
  tracker.session('That is the wrong package manager once more');
  expect(await tracker.effect()).toMatchObject({ corrections_before: 2, corrections_since: 1 });
});

test('old words that are mined after the install count as before', async () => {
  const { tracker } = await learn();
  tracker.useModel({ candidates: [draft()] });
  tracker.session('use pnpm', { timestamp: '2025-03-01T12:00:00+09:00' });
  expect(await tracker.effect()).toMatchObject({ corrections_before: 3, corrections_since: 0, verdict: 'too early' });
});

test('words with no time go by the time of their file', async () => {
  const { tracker } = await learn({}, { timestamp: undefined });
  tracker.session('use pnpm', { timestamp: undefined });
  const { file, time } = tracker.session('use pnpm', { timestamp: undefined });
  utimesSync(file, time / 1000, time / 1000);
  expect(await tracker.effect()).toMatchObject({ corrections_before: 3, corrections_since: 1, sessions_since: 1 });
});

test('sessions that wait to be sorted cannot show that a lesson holds', async () => {
  const { tracker } = await learn({ form: 'rule' });
  tracker.useModel([]);
  tracker.sessions(6, 'use pnpm');
  await tracker.pass({ readOnly: true });
  expect((await tracker.call(reportEffects))[0]).toMatchObject({
    sessions_since: 6,
    sessions_unmined: 6,
    verdict: 'too early',
  });
});

test('a lesson of one project counts that project alone', async () => {
  const { tracker } = await learn({ scope: 'project' });
  tracker.session('use pnpm', { cwd: '/work/other' });
  tracker.session();
  expect(await tracker.effect()).toMatchObject({ corrections_since: 0, sessions_since: 1 });
});

test('a project that is excluded later leaves the counts', async () => {
  const { tracker } = await learn();
  tracker.session('use pnpm', { cwd: '/work/other' });
  expect((await tracker.effect()).corrections_since).toBe(1);
  tracker.configure({ exclude_projects: ['/work/other'] });
  expect(await tracker.effect()).toMatchObject({ corrections_since: 0, sessions_since: 0 });
});

test('a change of text starts the verdict again, and neither a pin nor an undone change does', async () => {
  const { tracker, id } = await learn();
  tracker.session('use pnpm');
  await tracker.call(editLesson, id, { pinned: true });
  expect((await tracker.effect()).verdict).toBe('still corrected');
  await tracker.call(editLesson, id, { body: 'Only ever pnpm.' });
  expect(await tracker.effect()).toMatchObject({ corrections_since: 1, verdict: 'too early' });
  await tracker.call(undoDecision);
  expect((await tracker.effect()).verdict).toBe('still corrected');
});

test('one correction long ago does not decide the verdict for ever', async () => {
  const { tracker } = await learn({ form: 'rule' });
  tracker.session('use pnpm');
  tracker.sessions(20);
  expect((await tracker.effect()).verdict).toBe('still corrected');
  tracker.wait(400);
  const effect = await tracker.effect();
  expect(effect).toMatchObject({ corrections_since: 1, verdict: 'holding' });
  expect(effect.timeline.length).toBeLessThanOrEqual(12);
});

test('the report outlives both the transcripts and the index', async () => {
  const { tracker, id } = await learn();
  tracker.inject(id, tracker.session(loading('use-pnpm-for-installs')));
  tracker.sessions(2, 'use pnpm');
  const effect = await tracker.effect();
  const lines = tracker.journal('observations').length;
  expect(effect).toMatchObject({ loaded: 2, corrections_since: 2, sessions_since: 3 });
  rmSync(tracker.at('.claude/projects'), { recursive: true });
  for (const name of readdirSync(tracker.paths.state))
    if (name.startsWith('index.db')) rmSync(join(tracker.paths.state, name));
  const said = effect.said.map((turn) => ({ ...turn, quote: expect.any(String) }));
  expect(await tracker.effect()).toEqual({ ...effect, said });
  expect(tracker.journal('observations')).toHaveLength(lines);
});

test('the command prints an array of the active lessons', async () => {
  const tracker = createTracker();
  expect(tracker.run('report', '--json').json()).toEqual([]);
  const id = await tracker.install();
  expect(tracker.run('report').json()).toMatchObject([{ name: 'use-pnpm', loaded: 0, verdict: 'too early' }]);
  expect(tracker.run('report', 'nothing').status).toBe(1);
  await tracker.call(moveLesson, id, 'archive');
  expect(await tracker.call(reportEffects)).toEqual([]);
});

const WISH = {
  title: 'Group changes into meaningful commits',
  said: ['can we group the changes into meaningful commits?'],
};

test('other words count with no model, and each turn that was counted is listed', async () => {
  const tracker = createTracker();
  tracker.session('make meaningful commits please');
  await tracker.install({ name: 'meaningful-commits', ...WISH }, { form: 'rule' });
  const turns = ['do meaningful commits as you go', 'split that into meaningful commits'];
  for (const words of [...turns, 'is the last commit pushed?', '/meaningful-commits with meaningful commits'])
    tracker.session(words);
  const effect = await tracker.effect();
  expect(effect).toMatchObject({
    verdict: 'still corrected',
    corrections_since: 2,
    sessions_since: 4,
    rate_since: 0.5,
  });
  expect(effect.said.map(({ quote }) => quote)).toEqual(
    expect.arrayContaining(['make meaningful commits please', ...turns]),
  );
  const [later] = tracker.run('report', '--since', effect.said.at(-1).time).json();
  expect(later).toMatchObject({
    corrections_before: 0,
    corrections_since: 1,
    sessions_since: 3,
    said: [{ quote: turns[1] }],
  });
});

test('what was rarely said holds only once it would have been said again', async () => {
  const tracker = createTracker();
  tracker.sessions(5);
  await tracker.install({}, { form: 'rule' });
  tracker.sessions(6);
  expect(await tracker.effect()).toMatchObject({
    verdict: 'too early',
    reason: expect.stringContaining('1 of 5, so it takes 10'),
  });
  tracker.sessions(6);
  expect(await tracker.effect()).toMatchObject({ verdict: 'holding' });
});

test('scripts’ sessions, other agents’ sessions and time in the archive do not count', async () => {
  const tracker = createTracker();
  const id = await tracker.install({}, { form: 'rule', agents: ['claude_code'] });
  tracker.session();
  tracker.session(undefined, { entrypoint: 'sdk-cli' });
  const codex = codexSession({ cwd: tracker.project });
  const timestamp = new Date(tracker.wait(1)).toISOString();
  tracker.writeCodex(
    codex.id,
    [codex.meta(), codex.user('No, use pnpm'), codex.agent('Done.')].flat().map((line) => ({ ...line, timestamp })),
  );
  tracker.wait(1);
  await tracker.call(moveLesson, id, 'archive');
  tracker.session('No, use pnpm');
  await tracker.call(moveLesson, id, 'restore');
  tracker.session();
  expect(await tracker.effect()).toMatchObject({ loaded: 2, sessions_since: 2, corrections_since: 0 });
});

test('a project’s lesson that is said in another project brings a proposal to widen it', async () => {
  const tracker = createTracker();
  await tracker.install({}, { form: 'rule', scope: 'project' });
  tracker.session('again, use pnpm', { cwd: '/work/blog' });
  await tracker.pass();
  const [{ id, proposal }] = tracker.journal('pending');
  expect(proposal.kind).toBe('widen');
  expect(tracker.run('review', 'install', id).status).toBe(0);
  const { scope, targets } = tracker.journal('lessons').at(-1);
  expect([scope, targets.some(({ path }) => path.startsWith(tracker.project))]).toEqual(['global', false]);
});
