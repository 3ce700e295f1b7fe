import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPlainlyRoutine, isRoutine, parseCommands } from '../../../src/text/shell/parse.js';

test('the shortcut for routine commands never disagrees with the parser', () => {
  const word = fc.constantFrom('make', 'ls', '|', '||', '&&', ';', '\n', '"a;b"', '>', '$(x)', '#', '-n', '<<E', '\\');
  const line = fc
    .tuple(fc.constantFrom('cat', 'git log', 'sed'), fc.array(word))
    .map((parts) => parts.flat().join(' '));
  fc.assert(
    fc.property(line, (text) => !isPlainlyRoutine(text) || parseCommands(text).every(isRoutine)),
    { numRuns: 2000 },
  );
  expect(['rg total src | head', 'ls && make'].map(isPlainlyRoutine)).toEqual([true, false]);
});
