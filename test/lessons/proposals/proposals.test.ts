import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeInstalled, describePreview } from '../../../src/cli/lesson-text.js';
import { installCandidate, previewInstall } from '../../../src/lessons/review/install.js';
import { rejectCandidate } from '../../../src/lessons/review/reject.js';
import { undoDecision } from '../../../src/lessons/review/undo.js';
import { countCandidates } from '../../../src/store/candidates.js';
import { decisionsSince } from '../../../src/store/dashboard.js';
import { forget } from '../../../src/store/forget.js';
import { draft } from '../../support/records.js';
import { editLesson } from '../../support/review.js';
import { createTracker, loading } from '../../support/track.js';

const read = (path) => readFileSync(path, 'utf8');

async function pending(tracker) {
  await tracker.pass();
  return tracker.journal('pending').filter(({ proposal }) => proposal);
}

/** A skill that was not loaded where the user had to say it again. */
async function corrected() {
  const tracker = createTracker();
  const id = await tracker.install();
  const correct = () => tracker.session((b) => [b.run('npm i dayjs'), b.user('No, pnpm here')]);
  const session = correct();
  const [proposal] = await pending(tracker);
  return { tracker, id, proposal, correct, session, file: tracker.at('.claude/skills/use-pnpm/SKILL.md') };
}

test('a proposal is made once, waits for approval and can be undone', async () => {
  const { tracker, proposal, file } = await corrected();
  const before = read(file);
  const lines = tracker.journal('candidates').length;
  tracker.wait(2);
  expect(await pending(tracker)).toEqual([proposal]);
  expect(tracker.journal('candidates')).toHaveLength(lines);

  const preview = await tracker.call(previewInstall, proposal.id);
  expect(preview.text).toContain('+ rule');
  await tracker.call(installCandidate, proposal.id, { previewed: preview.digest });
  expect(existsSync(file)).toBe(false);
  await expect(tracker.call(installCandidate, proposal.id)).rejects.toThrow('applied already');
  expect(await pending(tracker)).toEqual([]);
  await tracker.call(undoDecision);
  expect(read(file)).toBe(before);
  expect(await pending(tracker)).toMatchObject([{ id: proposal.id }]);
});

test('no text is invented for a lesson that was loaded, and corrected all the same', async () => {
  const tracker = createTracker();
  await tracker.install();
  tracker.session((b) => [loading('use-pnpm')(b), b.run('npm i dayjs'), b.user('No, pnpm here')]);
  expect(await pending(tracker)).toEqual([]);
  expect(await tracker.effect()).toMatchObject({ verdict: 'still corrected' });
});

test('a rejected proposal comes back only with new evidence', async () => {
  const { tracker, proposal, correct } = await corrected();
  correct();
  expect(await pending(tracker)).toMatchObject([{ id: proposal.id }]);
  await tracker.call(rejectCandidate, proposal.id);
  expect(await pending(tracker)).toEqual([]);
  correct();
  expect(await pending(tracker)).toMatchObject([{ proposal: { kind: 'make_rule' } }]);
});

test('a proposal whose target has changed is refused, and then withdrawn', async () => {
  const { tracker, proposal, file } = await corrected();
  appendFileSync(file, 'My own line.\n');
  await expect(tracker.call(installCandidate, proposal.id)).rejects.toThrow('out of date');
  expect(await pending(tracker)).toEqual([]);
  expect(tracker.candidates().find(({ id }) => id === proposal.id).proposal.withdrawn).toContain('edited');
});

test('a proposal holds nothing of the session, and goes when that is forgotten', async () => {
  const { tracker, session } = await corrected();
  expect(tracker.journal('pending')[0].body).not.toMatch(/dayjs|pnpm here/);
  await tracker.call(forget, { kind: 'session', value: session.id });
  expect(await pending(tracker)).toEqual([]);
  expect(tracker.stored()).not.toContain('npm i dayjs');
});

test('a preference that is never loaded can become a rule', async () => {
  const tracker = createTracker();
  await tracker.install();
  tracker.sessions(5);
  const [{ id }] = await pending(tracker);
  await tracker.call(installCandidate, id);
  expect(existsSync(tracker.at('.claude/skills/use-pnpm'))).toBe(false);
  expect(read(tracker.at('.codex/AGENTS.md'))).toContain('pnpm add');
  expect(await tracker.effect()).toMatchObject({ form: 'rule', verdict: 'too early' });
});

test('lessons that overlap are merged with no line lost, and opposites are not', async () => {
  const tracker = createTracker();
  await tracker.install();
  tracker.wait(1);
  await tracker.install({ name: 'pnpm-too', body: 'Run `pnpm add <name>`.\nCommit the lockfile.' });
  await tracker.install({ name: 'no-pnpm', title: 'Never use pnpm', body: 'Never run `pnpm add <name>`.' });
  const proposals = await pending(tracker);
  expect(proposals.map(({ title }) => title)).toEqual(['Merge pnpm-too into use-pnpm']);
  const { path } = await tracker.call(installCandidate, proposals[0].id);
  expect(read(path)).toContain('Run `pnpm add <name>`.\n\nCommit the lockfile.\n');
  expect(existsSync(tracker.at('.claude/skills/pnpm-too'))).toBe(false);
  expect(await pending(tracker)).toEqual([]);
  await tracker.call(undoDecision);
  expect(existsSync(tracker.at('.claude/skills/pnpm-too'))).toBe(true);
});

test('an unused lesson is offered for archiving after its grace period, unless it is pinned', async () => {
  const tracker = createTracker();
  const id = await tracker.install({ category: 'domain' }, { form: 'memory' });
  tracker.sessions(10);
  tracker.wait(13);
  expect(await pending(tracker)).toEqual([]);
  tracker.wait(17);
  const [proposal] = await pending(tracker);
  await tracker.call(editLesson, id, { pinned: true });
  await expect(tracker.call(installCandidate, proposal.id)).rejects.toThrow('pinned');
  expect(await pending(tracker)).toEqual([]);
  await tracker.call(editLesson, id, { pinned: false });
  await tracker.call(installCandidate, (await pending(tracker))[0].id);
  expect(await tracker.effect()).toBeUndefined();
});

test('a prompt names the installed lesson first and no proposal, and a repeat counts for the lesson', async () => {
  const { tracker, proposal, correct } = await corrected();
  await tracker.queue({ name: 'near', title: 'Date library dayjs', body: 'No npm here for a date library, dayjs.' });
  await tracker.call(rejectCandidate, proposal.id, { comment: 'too wordy' });
  tracker.useModel({ candidates: [draft({ name: 'use-pnpm', evidence: ['No, pnpm here'] })] });
  correct();
  expect((await tracker.effect()).corrections_since).toBe(2);
  const [prompt] = tracker.prompts();
  expect(prompt).toMatch(/Known themes.*\n- use-pnpm /);
  expect(prompt).not.toMatch(/proposal|too wordy/);
});

test('the commands list, refuse and apply a proposal like any candidate', async () => {
  const { tracker, proposal } = await corrected();
  const file = tracker.at('.claude/CLAUDE.md');
  expect(tracker.run('review', 'list').json()).toMatchObject([{ id: proposal.id, risk: [] }]);
  expect(tracker.run('review', 'install', proposal.id, '--as', 'memory').status).toBe(2);
  const done = tracker.run('review', 'install', proposal.id).json();
  expect(done).toMatchObject({ ok: true, action: 'install', name: 'use-pnpm', path: file, risk: [] });
});

test.each([
  ['skill', '.claude/skills/use-pnpm/SKILL.md', 'file', '(removed)'],
  ['rule', '.claude/CLAUDE.md', 'entry', '(its entry is removed)'],
])('a merge names the %s that it removes, and is not told or counted as an install', async (form, file, kind, note) => {
  const tracker = createTracker();
  const choice = { form, agents: ['claude_code'] };
  await tracker.install({ name: 'pnpm-first', body: 'Run `pnpm add <name>`.\nCommit the lockfile.' }, choice);
  tracker.wait(1);
  await tracker.install({}, choice);
  const [{ id, title }] = await pending(tracker);
  const preview = await tracker.call(previewInstall, id);
  expect(preview.removed).toEqual([{ kind, path: tracker.at(file) }]);
  expect(describePreview(preview)).toContain(`${tracker.at(file)} ${note}`);
  const done = await tracker.call(installCandidate, id, { previewed: preview.digest });
  expect(describeInstalled(done).split('\n')[0]).toBe(`Applied: ${title}.`);
  const statuses = tracker.candidates().map(({ status }) => status);
  expect(statuses.filter((status) => status === 'installed')).toHaveLength(2);
  expect(await tracker.call(countCandidates)).toMatchObject({ installed: 1, decided: 2 });
});

test('a dismissed proposal counts as a rejection on the dashboard', async () => {
  const { tracker, proposal } = await corrected();
  await tracker.call(rejectCandidate, proposal.id);
  const verdicts = await tracker.call((store) => decisionsSince(store, ''));
  expect(verdicts.map(({ verdict }) => verdict).sort()).toEqual(['approved', 'rejected']);
});
