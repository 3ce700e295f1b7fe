import { expect, test } from 'vitest';
import { findResetTime } from '../../../src/mine/backends/reset-time.js';

const NOW = Date.parse('2026-12-30T16:00:20Z');

test.each([
  ['Claude AI usage limit reached|1798700400', '2026-12-31T07:00:00Z'],
  ['Try again in 2 days 3 hours 5 minutes.', '2027-01-01T19:05:20Z'],
  ['Please try again in 1m2.5s.', '2026-12-30T16:01:22.500Z'],
  ['try again in 20ms', '2026-12-30T16:00:20.020Z'],
  ['resets 6pm (Europe/Paris)', '2026-12-30T17:00:00Z'],
  ['resets 12:30am (Asia/Tokyo)', '2026-12-31T15:30:00Z'],
  ['resets 4pm (UTC)', '2026-12-30T16:00:00Z'],
  ['resets Jan 2, 9am (America/New_York)', '2027-01-02T14:00:00Z'],
  ['resets Apr 2 at 9am (America/New_York)', '2027-04-02T13:00:00Z'],
  ['or try again at Jan 5th, 2027 3:05 PM.', '2027-01-05T15:05:00'],
  ['resets Jan 5, 3pm (Nowhere/Known)', '2027-01-05T15:00:00'],
])('"%s" means %s', (text, time) => {
  expect(findResetTime(text, NOW)).toBe(Date.parse(time));
});

test('a notice with no time gives none', () => {
  expect(findResetTime('Try again later, or in a while.', NOW)).toBeUndefined();
});
