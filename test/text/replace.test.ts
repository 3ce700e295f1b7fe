import { expect, test } from 'vitest';
import { replaceIn } from '../../src/text/replace.js';
import { findLifted } from '../../src/text/risk/lifted.js';

test.each([
  ['a\n\nX\n\nb\n', 'a\n\nb\n'],
  ['a\n\nX\n', 'a\n'],
  ['\ufeffX\r\n\r\nb', '\ufeffb'],
  ['- a\n  - X\n- b\n', '- a\n- b\n'],
  ['- a\n- X\n\nb\n', '- a\n\nb\n'],
  ['a X\nb\n', 'a \nb\n'],
])('deleting X from %j leaves no gap', (text, rest) => expect(replaceIn(text, 'X', '')).toBe(rest));

test.each([
  ['Never push to main.', 'Push to main.', 1],
  ['Never push to main.', 'Never skip a test.', 1],
  ['Do not:\n- push to main\n- skip tests', 'Do not:\n- skip tests', 1],
  ['Never push to main. Use npm.', 'Use pnpm. Do not push to main or to a tag.', 0],
  ['Use npm.', '', 0],
])('from %j to %j, %i prohibitions go', (old, added, count) => expect(findLifted(old, added)).toHaveLength(count));
