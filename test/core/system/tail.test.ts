import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesFromEnd } from '../../../src/core/system/tail.js';
import { scratchDir, writeFile } from '../../support/scratch.js';

test('lines of any length come whole, and the last one first', () => {
  const path = join(scratchDir(), 'log');
  const length = fc.oneof(fc.nat(5), fc.integer({ min: 21_840, max: 21_850 }), fc.nat(100_000));
  fc.assert(
    fc.property(fc.array(length, { maxLength: 8 }), (lengths) => {
      const lines = lengths.map((each, at) => (each > 0 ? `${at}${'字'.repeat(each)}` : ''));
      writeFile(path, lines.join('\n'));
      expect([...linesFromEnd(path, Infinity)]).toEqual(lines.filter(Boolean).reverse());
    }),
  );
});

test('nothing before the limit is read, and nothing of what is no file', () => {
  const folder = scratchDir();
  expect([...linesFromEnd(writeFile(join(folder, 'log'), 'one\ntwo\nthree\n'), 8)]).toEqual(['three', 'o']);
  for (const path of ['', folder, join(folder, 'gone')]) expect([...linesFromEnd(path, 8)]).toEqual([]);
});
