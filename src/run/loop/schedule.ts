import cron from 'node-cron';
import type { Config } from '../../../state/generated/config.js';

export interface Schedule {
  description: string;
  /** When the pass after one at `now` is due, in milliseconds since the epoch. */
  next(now: number): number;
  stop(): void;
}

/** `schedule` wins over `seconds`, which wins over `interval_seconds`. `onTime` is called when cron fires. */
export function startSchedule(config: Config, seconds: number | undefined, onTime: () => void): Schedule {
  if (config.schedule === null) {
    const interval = seconds ?? config.interval_seconds;
    return { description: `every ${interval} s`, next: (now) => now + interval * 1000, stop: () => undefined };
  }
  // A run that was slept through is no fault: the loop sees by the clock that it is due.
  const task = cron.schedule(config.schedule, onTime, { suppressMissedWarning: true });
  return {
    description: `on the schedule "${config.schedule}"`,
    next: () => task.getNextRun()?.getTime() ?? Infinity,
    stop: () => void task.destroy(),
  };
}
