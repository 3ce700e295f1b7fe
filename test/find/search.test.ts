import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRecurrences } from '../../src/find/sequences/search.js';

test('the search agrees with counting every run of keys', () => {
  const session = fc.oneof(fc.subarray([...'abcdefg']), fc.shuffledSubarray([...'abcd']));
  const sorted = (run) => [...run].sort().join('');
  fc.assert(
    fc.property(fc.array(session, { maxLength: 12 }), (lists) => {
      const texts = lists.map((keys) => keys.join(''));
      const count = (run) => texts.filter((text) => text.includes(run)).length;
      const runs = texts.flatMap((text) =>
        [...text].flatMap((_, from) => [...text.slice(from)].map((_, n) => text.slice(from, from + n + 1))),
      );
      const frequent = [...new Set(runs)].filter((run) => count(run) >= 3);
      const longest = frequent.filter((run) => !frequent.some((other) => other !== run && other.includes(run)));
      const found = findRecurrences(
        lists.map((keys, id) => ({ id, keys })),
        3,
      );
      expect(found.map(({ keys }) => sorted(keys)).sort()).toEqual([...new Set(longest.map(sorted))].sort());
      for (const { keys, starts } of found) expect(starts).toHaveLength(count(keys.join('')));
    }),
    { seed: 4, numRuns: 300 },
  );
});
