// Sentences and layout that several commands share.
import { MINUTE_MS } from '../core/time.js';
import type { Spend } from '../store/ledger.js';
import { excerpt, plural } from '../text/cut.js';

const TITLE_CHARS = 80;

export function alignColumns(rows: (string | number)[][]): string {
  const table = rows.map((row) => row.map(String));
  const widths = table[0]?.map((_, column) => table.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const align = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths?.[column] ?? 0)).join('  ');
  return table.map((row) => align(row).trimEnd()).join('\n');
}

export function titleCell(title: string): string {
  return excerpt(title, TITLE_CHARS);
}

export function nothingFound(roots: string[]): string {
  return [
    'No transcripts were found. skillmine looked in:',
    ...roots.map((root) => `  ${root}`),
    'To see it work on a bundled sample, run "skillmine --self-test" (in a checkout: npm start -- --self-test).',
  ].join('\n');
}

export function describeSpend({ calls, tokens, usd }: Spend): string {
  return `${plural(calls, 'call')} (${Math.round(tokens)} tokens, $${usd.toFixed(2)})`;
}

export function describeRepeat({ label, turns, sessions }: { label: string; turns: number; sessions: number }): string {
  return `${label}: ${plural(turns, 'time')} in ${plural(sessions, 'session')}`;
}

/** As 2026-03-01 14:05, in the user's zone. Intl would take longer to load than `--status` takes to run. */
export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toJSON()?.slice(0, 16).replace('T', ' ') ?? '';
}

export function localDay(time: string): string {
  return localTime(time).slice(0, 10);
}
