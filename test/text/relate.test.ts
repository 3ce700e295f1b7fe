import { expect, test } from 'vitest';
import { readPairs, SETS } from '../../bench/eval/pairs.mjs';
import { relate } from '../../src/text/relation/relate.js';

const rule = (text) => ({ name: 'rule', title: text, description: text, body: text });
const both = (a, b, vouched) => [relate(a, b, 0.5, vouched), relate(b, a, 0.5, vouched)];

test.each([
  ['Use npm', 'Never use npm'],
  ['Use npm', 'Don’t use npm'],
  ['Use npm not pnpm', 'Use pnpm not npm'],
  ['Prefer npm over pnpm', 'Prefer pnpm over npm'],
  ['Replace moment with dayjs', 'Replace dayjs with moment'],
  ['Use tabs', 'Use spaces'],
  ['Use Node 20', 'Use Node 22'],
  ['Always push', 'Never push unless asked'],
  ['Enable strict mode', 'Disable strict mode'],
  ['Never skip the linter', 'Skip the linter'],
  ['Use semicolons', 'Semicolons are forbidden'],
  ['Write code with semicolons', 'Write code without semicolons'],
  ['Seed the database before migrating', 'Seed the database after migrating'],
  ['When testing, mock the clock', 'When testing never mock the clock'],
  ['使用 npm', '不要使用 npm'],
  ['用npm，别用pnpm', '用pnpm，别用npm'],
  ['npm を使う', 'npm を使わない'],
  ['npm을 사용한다', 'npm을 사용하지 마세요'],
  ['Используй npm', 'Никогда не используй npm'],
  ['Verwende npm', 'Verwende npm nicht'],
  ['Utilise npm', 'N’utilise pas npm'],
])('"%s" and "%s" are opposite, also under one name or with like embeddings', (a, b) => {
  expect(both(rule(a), rule(b), false)).toEqual(['opposite', 'opposite']);
  expect(both(rule(a), rule(b), true)).toEqual(['opposite', 'opposite']);
});

test.each([
  ['Use npm for installs.', 'Never use npm for installs.'],
  ['Use npm.', 'Use pnpm.'],
  ['Always squash commits when merging.', 'Do not squash commits when merging.'],
  ['Mock the database.', 'Never mock the database.'],
])('under one title, the bodies "%s" and "%s" are opposite', (a, b) => {
  const lesson = (body) => ({ name: 'team-policy', title: 'Team policy', description: 'What the team agreed.', body });
  expect(both(lesson(a), lesson(b), true)).toEqual(['opposite', 'opposite']);
});

test.each([
  ['Use pnpm, never npm', "Don't use npm; use pnpm"],
  ['Use pnpm instead of npm', 'Prefer pnpm over npm'],
  ['Ask before deleting files', 'Never delete files without asking'],
  ['Run the linter', 'Don’t forget to run the linter'],
  ['用 pnpm，不要用 npm', '别用 npm，请用 pnpm'],
  ['npm ではなく pnpm を使う', 'pnpm を使う。npm は使わない'],
])('"%s" and "%s" are the same', (a, b) => {
  expect(both({ ...rule(a), name: 'a' }, { ...rule(b), name: 'b' }, false)).toEqual(['same', 'same']);
});

test.each([
  ['Use dayjs for dates', 'Use luxon for dates'],
  ['Write comments', '不要写注释'],
])('"%s" and "%s" do not merge on the word of a name or an embedding', (a, b) => {
  expect(both(rule(a), rule(b), true)).not.toContain('same');
});

test('no labelled opposites merge, even when every pair is vouched for', () => {
  const opposites = SETS.flatMap(readPairs).filter(({ label }) => label === 'opposite');
  expect(opposites.length).toBeGreaterThan(50);
  expect(
    opposites.filter(({ a, b }) => both(a, b, true).includes('same')).map(({ a, b }) => [a.title, b.title]),
  ).toEqual([]);
});

test('the held-out pairs merge with a precision of 0.95 and a recall of 0.8', () => {
  const pairs = readPairs('held-out');
  const merged = pairs.filter(({ a, b }) => relate(a, b, 0.5) === 'same');
  const right = merged.filter(({ label }) => label === 'same').length;
  expect(right / merged.length).toBeGreaterThanOrEqual(0.95);
  expect(right / pairs.filter(({ label }) => label === 'same').length).toBeGreaterThanOrEqual(0.8);
});
