import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerpt } from '../../src/text/cut.js';

test('an excerpt is one line within its limit, with no control characters', () => {
  expect(excerpt(' a \r\n\n\tb\u001b[31m  c\u0007d\u2028e ', 99)).toBe('a ⏎ b c d ⏎ e');
  const isTidy = (text) => text.length <= 20 && !/[\p{Cc}\u2028\u2029]/u.test(text);
  fc.assert(fc.property(fc.string({ unit: 'binary-ascii', maxLength: 80 }), (text) => isTidy(excerpt(text, 20))));
});
