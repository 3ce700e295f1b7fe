import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findOverlaps } from '../../../src/lessons/proposals/merge.js';
import { Projects } from '../../../src/read/project/projects.js';
import { cosine, weightsOf } from '../../../src/text/likeness.js';

test('it finds the pairs that comparing every pair finds', () => {
  const words = fc.uniqueArray(fc.integer({ min: 0, max: 9 }), { minLength: 1, maxLength: 9 });
  const agrees = fc.property(fc.array(words, { maxLength: 4 }), (sets) => {
    const lessons = sets.map((set, id) => ({ id, scope: 'global', title: '', description: '', body: set.join(' ') }));
    const share = (a, b) => cosine(weightsOf(a.join(' ')), weightsOf(b.join(' ')));
    const pairs = sets.flatMap((a, i) =>
      sets.flatMap((b, j) => (i < j && share(a, b) >= 0.77 ? [[i, j, expect.closeTo(share(a, b))]] : [])),
    );
    expect(findOverlaps(lessons, new Projects([])).sort()).toEqual(pairs.sort());
  });
  fc.assert(agrees, { seed: 9, numRuns: 500 });
});
