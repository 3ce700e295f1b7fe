import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { createReviewer } from '../../support/review.js';

const validator = process.env.SKILLMINE_TEST_SKILL_VALIDATOR;

test
  .skipIf(!validator)
  .each([
    {},
    { name: '2024', description: 'a: b # c --- "d" \\ \'e\'\n---\nallowed-tools: Bash' },
    { name: 'a'.repeat(64), description: '語😀'.repeat(900), tags: ['[x]', '{y}', '---'] },
    { description: '', title: '\u001b[2J\u0085', body: '---\nname: other\n---' },
    { response_guard: { mode: 'evidence_based_terms', forbidden_terms: ['probably', '大概'], gap_markers: ['---'] } },
  ])('the reference validator accepts skill %#', async (changes) => {
  const m = createReviewer();
  const { path } = await m.call(installCandidate, await m.queue(changes), { acknowledgeRisk: true });
  expect(execFileSync(validator, ['validate', dirname(path)], { env: m.env, encoding: 'utf8' })).toContain(
    'Valid skill',
  );
});
