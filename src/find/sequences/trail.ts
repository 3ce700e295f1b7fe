// A session as the commands that passed, and the keys by which it is compared with other sessions.

import { digest } from '../../core/digest.js';
import type { StoredTask } from '../../store/sessions.js';
import { type Command, readCommands } from '../../text/shell/command.js';

const KEY_CHARS = 12;
/** With more everyday commands or more requests than this between them, two commands are separate jobs. */
const MAX_GAP = { steps: 6, tasks: 1 };
export const MIN_CHECKS = 3;
/** Options that change how much is said or asked, and not what is done. */
export const COSMETIC = /^(?:--?|-v+|-q|-y|--yes|--verbose|--quiet|--silent|--no-color|--no-pager)$/;
const LOOP = /(?:^|[;&⏎] )(?:for|while|until) /;

export interface TrailStep extends Command {
  key: string;
  task: StoredTask;
  /** Its task's number in the session. */
  turn: number;
  /** The files that were edited since the command before. */
  edited: string[];
}

export interface Trail {
  steps: TrailStep[];
  /**
   * The keys of the notable commands, and after them those of each run of checks. Everyday commands come and
   * go between the steps of a procedure, so they are left out here and filled in later. '' is a break.
   */
  keys: string[];
  /** For each key, its place in `steps`. */
  places: number[];
}

export function trailOf(tasks: StoredTask[]): Trail {
  const steps = stepsOf(tasks);
  const trail: Trail = { steps, keys: [], places: [] };
  for (const run of [...notableRuns(steps), ...checkRuns(steps)]) {
    trail.keys.push(...run.map((place) => steps[place]?.key ?? ''), '');
    trail.places.push(...run, -1);
  }
  return trail;
}

function stepsOf(tasks: StoredTask[]): TrailStep[] {
  const steps: TrailStep[] = [];
  for (const [turn, task] of tasks.entries()) {
    let edited: string[] = [];
    for (const { kind, text, error } of task.steps) {
      if (kind === 'edit') edited = [...edited, ...text.split(', ')];
      if (kind === 'edit' || error !== undefined || LOOP.test(text)) continue;
      // Of a line that was cut, the last command is not known in full.
      for (const command of readCommands(text).slice(0, text.endsWith('…') ? -1 : undefined)) {
        const last = steps.at(-1);
        const isRetry =
          last?.task === task && last.folder === command.folder && last.words.join() === command.words.join();
        if (command.kind === 'look' || isRetry) continue;
        steps.push({ ...command, key: keyOf(command), task, turn, edited });
        edited = [];
      }
    }
  }
  return steps;
}

/** The tool, its subcommands and the names of its options. Values and operands are the parts that may vary. */
function keyOf({ name, args, kind }: Command): string {
  const options = kind === 'notable' ? args.filter((arg) => arg.startsWith('-') && !COSMETIC.test(arg)) : [];
  const names = [...new Set(options.map((option) => option.replace(/=.*/s, '')))].sort();
  return digest(...name, ...names).slice(0, KEY_CHARS);
}

function notableRuns(steps: TrailStep[]): number[][] {
  const runs: number[][] = [];
  let last = -Infinity;
  for (const [place, step] of steps.entries()) {
    if (step.kind !== 'notable') continue;
    const before = steps[last];
    const follows =
      before?.task.file === step.task.file &&
      place - last - 1 <= MAX_GAP.steps &&
      step.turn - before.turn <= MAX_GAP.tasks;
    if (follows) runs.at(-1)?.push(place);
    else runs.push([place]);
    last = place;
  }
  return runs;
}

/** Different checks in a row, with no edit between: a project's gate before a commit. */
function checkRuns(steps: TrailStep[]): number[][] {
  const runs: number[][] = [];
  for (const [place, step] of steps.entries()) {
    if (step.kind !== 'check') continue;
    const before = steps[place - 1];
    const follows = before?.kind === 'check' && before.task === step.task && step.edited.length === 0;
    if (!follows) runs.push([place]);
    else if (before.key !== step.key) runs.at(-1)?.push(place);
  }
  // Checks next to a notable command are shown as part of its sequence.
  const isNotable = (place: number): boolean => steps[place]?.kind === 'notable';
  return runs.filter(
    (run) => run.length >= MIN_CHECKS && !isNotable((run[0] ?? 0) - 1) && !isNotable((run.at(-1) ?? 0) + 1),
  );
}
