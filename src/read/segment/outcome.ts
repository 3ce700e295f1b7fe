import type { Outcome } from '../../core/moment.js';
import { plural } from '../../text/cut.js';

/** What happened in a task, as far as it bears on the outcome. */
export interface Tally {
  toolCalls: number;
  toolErrors: number;
  /** Errors that a later command made good. They do not count against the task. */
  mendedErrors: number;
  /** The last run of tests, lint or build. `mended` is green after red. */
  checks: 'none' | 'red' | 'green' | 'mended';
  interruptions: number;
  denials: number;
  praise: number;
  complaints: number;
}

const NEUTRAL = 0.5;
const ERROR_RATE_WEIGHT = 0.4;
const PER_POSITIVE = 0.12;
const PER_NEGATIVE = 0.18;
const MAX_SIGNALS = 3;
const SUCCESS_FROM = 0.62;
const FAILURE_UP_TO = 0.4;
const CHECK_REASONS = {
  none: '',
  red: 'checks were left failing',
  green: 'checks passed',
  mended: 'checks turned green',
};

export function emptyTally(): Tally {
  return {
    toolCalls: 0,
    toolErrors: 0,
    mendedErrors: 0,
    checks: 'none',
    interruptions: 0,
    denials: 0,
    praise: 0,
    complaints: 0,
  };
}

export function measureOutcome(tally: Tally): { measured: number; outcome: Outcome; reason: string } {
  const errorRate = Math.min(1, Math.max(0, tally.toolErrors - tally.mendedErrors) / Math.max(1, tally.toolCalls));
  const fromChecks = { none: 0, red: 0, green: 1, mended: 2 }[tally.checks];
  const positive = Math.min(MAX_SIGNALS, tally.praise + fromChecks);
  const negative = Math.min(
    MAX_SIGNALS,
    tally.complaints + tally.interruptions + tally.denials + Number(tally.checks === 'red'),
  );
  const raw = NEUTRAL - ERROR_RATE_WEIGHT * errorRate + PER_POSITIVE * positive - PER_NEGATIVE * negative;
  const measured = Math.round(Math.min(1, Math.max(0, raw)) * 1000) / 1000;
  return { measured, outcome: bandOf(measured), reason: explain(tally) };
}

export function bandOf(measured: number): Outcome {
  if (measured >= SUCCESS_FROM) return 'success';
  return measured <= FAILURE_UP_TO ? 'failure' : 'meh';
}

function explain(tally: Tally): string {
  const reasons = [
    tally.complaints > 0 && 'the user complained',
    tally.praise > 0 && 'the user was pleased',
    CHECK_REASONS[tally.checks],
    tally.interruptions > 0 && plural(tally.interruptions, 'interruption'),
    tally.denials > 0 && plural(tally.denials, 'denied call'),
    tally.toolErrors > 0 && `${tally.toolErrors} of ${plural(tally.toolCalls, 'tool call')} failed`,
  ];
  return reasons.filter(Boolean).join('; ') || 'no signal either way';
}
