import type { CheckTrial } from '../agents/checks/backtest.js';
import { ends } from '../text/cut.js';

const COMMAND_CHARS = 100;

/** A check in plain words, with what it would have stopped. */
export function describeTrial({ words, summary, warning, examples, fired }: CheckTrial, shown = Infinity): string[] {
  const listed = examples.slice(0, shown);
  return [
    `Check: ${words}`,
    summary,
    ...listed.map(({ time, command }) => `  ${time?.slice(0, 10) ?? 'undated   '}  ${ends(command, COMMAND_CHARS)}`),
    ...(fired > listed.length ? [`  and ${fired - listed.length} more`] : []),
    ...(warning ? [`Warning: ${warning}`] : []),
  ];
}
