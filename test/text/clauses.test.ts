import { expect, test } from 'vitest';
import { readSentence } from '../../src/text/clauses.js';
import { authorOf } from '../../src/text/typed.js';

test.each([
  ['提交并推送', true],
  ['把多余的日志删了', true],
  ['we use pnpm here', true],
  ['登录页面太慢了', false],
  ['侧边栏样式不对', false],
  ['the lint is failing', false],
])('"%s" is an order: %s', (text, isOrder) => {
  expect(readSentence(text).clauses[0].isOrder).toBe(isOrder);
});

test('a conversation that a tool hands over is not the user’s, unless they ask something of it', () => {
  const conversation = `## User 1:\nship it\n\n## Assistant 1:\n${'It is shipped. '.repeat(40)}`;
  expect(
    [conversation, `=== LOG ===\n${conversation}`, `Why did it stop here?\n${conversation}`].map(authorOf),
  ).toEqual(['template', 'template', 'person']);
});
