import { expect, test } from 'vitest';
import { sentencesOf } from '../../src/text/clauses.js';
import { asksFor } from '../../src/text/says.js';
import { isEveryday, termsOf } from '../../src/text/terms.js';

const repeats = (title, quote, message) => sentencesOf(message).some(asksFor({ titles: [title], said: [quote] }).test);

test.each([
  ['Use pnpm', 'use pnpm', 'USE PNPM!!'],
  ['Use pnpm', 'No, use pnpm', 'Ugh, I told you to use pnpm. Then run the tests.'],
  ['Use pnpm', 'use pnpm', 'no use pnpm'],
  ['Use pnpm', 'no, pnpm here', 'No! pnpm, please'],
  ['Use pnpm', 'use pnpm', "Don't use npm, use pnpm"],
  ['Use pnpm', 'use pnpm', "why didn't you use pnpm?"],
  ['Use pnpm', 'use pnpm', "don't forget to use `pnpm`"],
  ['Use pnpm', 'We use pnpm here, not npm', 'please use pnpm, never npm'],
  ['Never force push', "don't force push", 'Never force-push.'],
  ['Push after committing', "You didn't push why?", 'you did not push, why?'],
  ['Sign every commit', 'Fix the footer. Always sign your commits.', 'Sign your commits'],
  ['提交前运行测试', '提交前先运行测试', '又忘了，提交前先运行测试。'],
  ['Réponds en français', 'réponds en français', 'Non, re\u0301ponds en français'],
])('for "%s", "%s" is repeated by "%s"', (title, quote, message) => {
  expect(repeats(title, quote, message)).toBe(true);
});

test.each([
  ['Use pnpm', 'use pnpm', 'How does pnpm work?'],
  ['Use pnpm', 'use pnpm', 'Should we use pnpm?'],
  ['Use pnpm', 'use pnpm', 'Why do we use pnpm?'],
  ['Use pnpm', 'use pnpm', "Don't use pnpm in this one"],
  ['Use pnpm', 'use pnpm', 'stop using pnpm'],
  ['Use pnpm', 'use pnpm', 'Thanks for using pnpm'],
  ['Use pnpm', 'use pnpm', 'Which tool did you use? pnpm is slow today.'],
  ['Use pnpm', 'use pnpm, not npm', 'use npm, not pnpm'],
  ['Use pnpm', "no, that's wrong", "no, that's wrong"],
  ['Use pnpm', 'pnpm', 'pnpm crashed'],
  ['Never force push', "don't force push", 'force push it'],
  ['Sign every commit', 'Fix the footer. Always sign your commits.', 'Fix the footer'],
  ['使用中文注释', '使用中文注释', '不要使用中文注释'],
])('for "%s", "%s" is not repeated by "%s"', (title, quote, message) => {
  expect(repeats(title, quote, message)).toBe(false);
});

test('words that only begin alike stay apart, and forms of one word do not', () => {
  expect(termsOf('international')).not.toEqual(termsOf('internal'));
  expect(termsOf('migrations pull request миграцию')).toEqual(termsOf('Migrating PRs миграции'));
});

test('a pasted log asks for nothing', () => {
  const typed =
    'why is this red?\n--- FAIL: TestCart (0.2s)\n    cart_test.go:19: want 3\n```\nrun the linter\n```\nfix the totals';
  expect(sentencesOf(typed).map(({ text }) => text)).toEqual(['why is this red?', 'fix the totals']);
});

test('everyday words are known in any form, and the words of a subject are not among them', () => {
  const everyday = `applied changes codebase continuing created different ensure examples issues repositories tried
    updating files errors rules tasks users 代码 文件 修改 修复 继续 运行 检查`;
  expect(termsOf(everyday).filter((term) => !isEveryday(term))).toEqual([]);
  expect(termsOf('lint commit migration pnpm 测试').filter(isEveryday)).toEqual([]);
});
