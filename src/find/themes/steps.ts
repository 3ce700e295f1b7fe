// The commands with which the agent answered a theme.

import { groupBy, largestGroups } from '../../core/group.js';
import type { Step } from '../../core/moment.js';
import { getTask, type StoredTask } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import { type Command, isInlineScript, readCommands } from '../../text/shell/command.js';
import { Parameters } from '../sequences/template.js';

/** A step is usual if it followed this share of the turns. */
const USUAL_SHARE = 0.5;
const MIN_RUNS = 3;
const MAX_STEPS = 8;
/** The latest turns show how the job is done now. */
const MAX_TASKS = 60;

interface CountedStep {
  name: string;
  /** Its first run in each task, in the order of the tasks. */
  runs: { task: StoredTask; command: Command; step: Step }[];
}

/** The tasks that the latest of these turns opened. */
export function tasksAfter(store: Store, turns: { id: string }[]): StoredTask[] {
  return turns.slice(-MAX_TASKS).flatMap(({ id }) => getTask(store, id) ?? []);
}

/** The commonest of the commands that passed in at least `least` of the tasks, in their usual order. */
export function countSteps(tasks: StoredTask[], least: number, most: number): CountedStep[] {
  const runs = tasks.flatMap((task) => {
    const passed = task.steps.flatMap((step) =>
      step.kind === 'command' && !step.error ? readCommands(step.text).map((command) => ({ task, command, step })) : [],
    );
    const named = groupBy(
      passed.filter(({ command }) => !isInlineScript(command)),
      ({ command }) => command.name.join(' '),
    );
    return [...named].flatMap(([name, [run]], at) => (run ? { ...run, name, place: (at + 0.5) / named.size } : []));
  });
  const placeOf = (same: typeof runs): number => same.reduce((sum, { place }) => sum + place, 0) / same.length;
  return largestGroups(runs, ({ name }) => name)
    .filter(({ length }) => length >= least)
    .slice(0, most)
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((same) => ({ name: same[0]?.name ?? '', runs: same }));
}

/** With a placeholder for each part that varied. */
export function usualSteps(tasks: StoredTask[]): string[] {
  const least = Math.max(MIN_RUNS, USUAL_SHARE * tasks.length);
  // Checks follow any edit, whatever was asked, so they tell of the request only where nothing was edited.
  const isTelling = ({ task, command }: CountedStep['runs'][number]): boolean =>
    command.kind !== 'check' || !task.steps.some(({ kind }) => kind === 'edit');
  const parameters = new Parameters();
  return countSteps(tasks, least, MAX_STEPS)
    .map(({ runs }) => runs.filter(isTelling).map(({ command }) => command))
    .filter(({ length }) => length >= least)
    .map((runs) => parameters.write(commonestShape(runs)));
}

/** A template holds only what all its runs have, so one odd run would cost it an option such as --draft. */
function commonestShape(runs: Command[]): Command[] {
  const shapeOf = ({ args }: Command): string =>
    args
      .flatMap((arg) => /^--?[a-z-]+/.exec(arg) ?? [])
      .sort()
      .join();
  const [largest = []] = largestGroups(runs, shapeOf);
  return largest.length >= Math.max(MIN_RUNS, runs.length / 2) ? largest : runs;
}
