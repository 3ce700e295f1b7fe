import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { rejectCandidate } from '../../../src/lessons/review/reject.js';
import { undoDecision } from '../../../src/lessons/review/undo.js';
import { Gate } from '../../../src/mine/backends/gate.js';
import { scoreInStore } from '../../../src/mine/score/score.js';
import { surfaceCandidates } from '../../../src/mine/score/surface.js';
import { backgroundFor } from '../../../src/mine/write/background.js';
import { candidateFor, createReviewer } from '../../support/review.js';
import { writeFile } from '../../support/scratch.js';

test('decisions move the scores of their like, within bounds, until they are undone', async () => {
  const m = createReviewer();
  const taste = (changes = {}) =>
    m.call((store) => scoreInStore(store, candidateFor('', { id: 'new', ...changes })).score.parts['utility.taste']);
  await m.call(installCandidate, await m.queue());
  expect(await taste()).toBe(0.008);
  await m.call(undoDecision);
  expect(await taste()).toBe(0);
  for (let count = 0; count < 18; count += 1) await m.call(rejectCandidate, await m.queue());
  expect([await taste(), await taste({ category: 'domain', tags: [] })]).toEqual([-0.135, 0]);
});

test('a comment reaches later prompts, redacted, and only where its candidate may go', async () => {
  const m = createReviewer({ redact_patterns: ['hush'] });
  await m.call(rejectCandidate, await m.queue(), { comment: 'too obvious,\nhush' });
  const background = (origins) =>
    m.call((store, workspace) =>
      backgroundFor([], 1200, new Gate(store, workspace), { backend: 'http', origins })
        .map(({ text }) => `${text}\n`)
        .join(''),
    );
  expect(await background(['claude_code'])).toContain('- rejected use-pnpm: too obvious, ⏎ [REDACTED]\n');
  expect(await background(['codex'])).toBe('');
  m.configure({ exclude_projects: ['shop'] });
  expect(await background(null)).toBe('');
});

test.each([
  ['of the same name', '.claude/skills/use-pnpm', 'Anything'],
  [
    'under another name',
    '.agents/skills/team/packages',
    '\ufeff---\r\ndescription: Use when: adding a dependency. Install packages with pnpm.\r\n---\r\n# Use pnpm\r\nRun `pnpm add`.',
  ],
  ['in the project', 'café shop/.claude/skills/use-pnpm', 'Anything'],
])("the user's own skill %s keeps its repeat in scratch while it is there", async (_, folder, text) => {
  const m = createReviewer();
  const path = writeFile(m.at(folder, 'SKILL.md'), text);
  const id = await m.queue({ status: 'scratch' });
  const other = await m.queue({
    status: 'scratch',
    name: 'sign-tags',
    title: 'Sign tags',
    description: 'For releases.',
    body: 'Sign them.',
  });
  const surface = async () => {
    return m.call((store, workspace) => surfaceCandidates(store, workspace).map((each) => each.id));
  };
  expect(await surface()).toEqual([other]);
  expect(m.run('review', 'show', id).json().held).toBe(`you already have ${path}`);
  rmSync(path);
  expect(await surface()).toEqual([id]);
});
