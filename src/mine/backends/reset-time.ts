import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/time.js';

const UNIT_MS: Record<string, number> = { d: DAY_MS, h: HOUR_MS, m: MINUTE_MS, s: 1000, ms: 1 };
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const EPOCH = /limit reached\|(\d{10})\b/i;
const DELAY = /(?:try again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+,? ?){1,4})/i;
const CLOCK =
  /(?:try again|resets?)(?: at| on)? (?:(?<month>[a-z]{3})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?,? (?:(?<year>\d{4}),? )?(?:at )?)?(?<hour>\d\d?)(?::(?<minute>\d\d))?\s?(?<half>[ap])m(?: \((?<zone>[\w/+-]+)\))?/i;

/**
 * When a limit ends, from the CLIs' wordings: "limit reached|1767225600", "try again in 2 days 3 hours",
 * "resets 3pm (Europe/Paris)" and "try again at Jan 5th, 2027 3:05 PM".
 */
export function findResetTime(text: string, now: number): number | undefined {
  const epoch = EPOCH.exec(text)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const parts = DELAY.exec(text)?.[1]?.matchAll(/(\d+(?:\.\d+)?) ?(ms|[dhms])/g) ?? [];
  const delay = [...parts].reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
  if (delay > 0) return now + Math.ceil(delay);
  const clock = CLOCK.exec(text)?.groups;
  return clock && readClock(clock, now);
}

function readClock(clock: Record<string, string | undefined>, now: number): number | undefined {
  const offset = findOffset(clock.zone, now);
  const today = new Date(now + offset);
  const month = clock.month ? MONTHS.indexOf(clock.month.toLowerCase()) : today.getUTCMonth();
  if (month < 0) return undefined;
  const hour = (Number(clock.hour) % 12) + (clock.half?.toLowerCase() === 'p' ? 12 : 0);
  const toTime = (years: number, days: number): number => {
    const year = Number(clock.year ?? today.getUTCFullYear() + years);
    const wall = Date.UTC(year, month, Number(clock.day ?? today.getUTCDate() + days), hour, Number(clock.minute ?? 0));
    return wall - findOffset(clock.zone, wall - offset);
  };
  // Seconds are left out, so a time in the current minute has not passed yet.
  const time = toTime(0, 0);
  if (time > now - MINUTE_MS) return time;
  if (!clock.month) return toTime(0, 1);
  return time > now - DAY_MS ? time : toTime(1, 0);
}

/** Milliseconds ahead of UTC. With no zone, or an unknown one, the CLI is taken to mean this machine's. */
function findOffset(timeZone: string | undefined, time: number): number {
  try {
    const wall = new Date(time).toLocaleString('sv-SE', { timeZone }).replace(' ', 'T');
    return Date.parse(`${wall}Z`) - Math.floor(time / 1000) * 1000;
  } catch {
    return -new Date(time).getTimezoneOffset() * MINUTE_MS;
  }
}
