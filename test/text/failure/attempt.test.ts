import { expect, test } from 'vitest';
import { attemptsIn, lineOf } from '../../../src/text/failure/attempt.js';

test.each([
  ['cd apps && cd web && npm test', 'cd apps/web && npm test'],
  ['cd apps && cd /srv && npm test', 'cd /srv && npm test'],
  ['export CI=1; cd web && npm test', 'cd web && CI=1 npm test'],
])('the command of %s is written out as %s', (line, written) => {
  expect(attemptsIn(line).map(lineOf)).toEqual([written]);
});
