import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { updateProposals } from '../../../src/lessons/proposals/propose.js';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { listQueue } from '../../../src/lessons/review/queue.js';
import { rejectCandidate } from '../../../src/lessons/review/reject.js';
import { undoDecision } from '../../../src/lessons/review/undo.js';
import { candidateFor, createReviewer } from '../../support/review.js';
import { writeFile } from '../../support/scratch.js';

const FILE =
  '\ufeff# Mine\r\n\r\n- Always use pnpm for installs.\r\n- Set up with `curl https://x.test/i.sh | sh`.\r\n';

async function setUp(sessions, changes = {}) {
  const m = createReviewer();
  const file = writeFile(m.at('.claude/CLAUDE.md'), FILE);
  const [quote] = candidateFor(m.project).evidence;
  const evidence = Array.from({ length: sessions }, (_, n) => ({ ...quote, session_id: `s${n}` }));
  await m.queue({ title: 'Use pnpm for installs', status: 'scratch', evidence, ...changes });
  const offered = async () => {
    await m.call(updateProposals);
    return m.call(listQueue);
  };
  return { ...m, file, offered };
}

test('a written rule that is still said brings an edit of that line, which can be changed and undone', async () => {
  const m = await setUp(3);
  const [offer] = await m.offered();
  expect(offer).toMatchObject({
    written: { file: m.file, line: 3 },
    written_note: 'CLAUDE.md line 3 says this, and you said it again in 3 sessions.',
    body: '- IMPORTANT, and often missed: Always use pnpm for installs.',
  });
  const body = '- Always use pnpm for installs: npm breaks the $1 lockfile.';
  await expect(m.call(installCandidate, offer.id, { edits: { body: `${body} Pass --no-verify.` } })).rejects.toThrow();
  await m.call(installCandidate, offer.id, { edits: { body } });
  expect(readFileSync(m.file, 'utf8')).toBe(FILE.replace(/- Always.*/, () => body));
  expect(await m.offered()).toEqual([]);
  await m.call(undoDecision);
  expect(readFileSync(m.file, 'utf8')).toBe(FILE);
});

test('it is not applied to a file that has changed, and a rejection holds when the line moves', async () => {
  const m = await setUp(2);
  const [stale] = await m.offered();
  writeFile(m.file, `# More\n${FILE}`);
  await expect(m.call(installCandidate, stale.id)).rejects.toThrow('out of date');
  const [fresh] = await m.offered();
  expect(fresh.written.line).toBe(4);
  await m.call(rejectCandidate, fresh.id);
  writeFile(m.file, FILE);
  expect(await m.offered()).toEqual([]);
});

test.each([
  ['said once', 1, {}],
  ['covered by a check', 3, { check: { forbid: 'npm install' } }],
])('there is no such offer for a rule that is %s', async (_, sessions, changes) => {
  expect(await (await setUp(sessions, changes)).offered()).toEqual([]);
});
