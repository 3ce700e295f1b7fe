// The commands with which the agent usually answered a theme.

import { groupBy } from '../../core/group.js';
import type { Step } from '../../core/moment.js';
import type { ThemeTurn } from '../../core/theme.js';
import { getTask, type StoredTask } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import { type Command, isInlineScript, readCommands } from '../../text/shell/command.js';
import { Parameters } from '../sequences/template.js';

/** A step is usual if it followed this share of the turns that any command followed. */
const USUAL_SHARE = 0.5;
const MIN_RUNS = 3;
const MAX_STEPS = 8;

/** The tasks that these turns opened. */
export function tasksAfter(store: Store, turns: ThemeTurn[]): StoredTask[] {
  return turns.flatMap(({ id }) => getTask(store, id) ?? []);
}

/** In their usual order, with a placeholder for each part that varied. */
export function usualSteps(tasks: StoredTask[]): string[] {
  const trails = tasks.map(commandsOf).filter((commands) => commands.length > 0);
  const runs = trails.flatMap((commands) =>
    commands.map((command, at) => ({ command, place: (at + 0.5) / commands.length })),
  );
  const parameters = new Parameters();
  return [...groupBy(runs, ({ command }) => command.name.join(' ')).values()]
    .filter(({ length }) => length >= Math.max(MIN_RUNS, USUAL_SHARE * trails.length))
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_STEPS)
    .map((group) => ({ group, place: group.reduce((sum, { place }) => sum + place, 0) / group.length }))
    .sort((a, b) => a.place - b.place)
    .map(({ group }) => parameters.write(commonestShape(group.map(({ command }) => command))));
}

/** The first run of each command that passed. */
function commandsOf({ steps }: StoredTask): Command[] {
  const commands = tellingCommands(steps.filter(({ error }) => !error));
  return [...groupBy(commands, ({ name }) => name.join(' ')).values()].flatMap((runs) => runs.slice(0, 1));
}

/** A template holds only what all its runs have, so one odd run would cost it an option such as --draft. */
function commonestShape(runs: Command[]): Command[] {
  const shapeOf = ({ args }: Command): string =>
    args
      .flatMap((arg) => /^--?[a-z-]+/.exec(arg) ?? [])
      .sort()
      .join();
  const [largest = []] = [...groupBy(runs, shapeOf).values()].sort((a, b) => b.length - a.length);
  return largest.length >= Math.max(MIN_RUNS, runs.length / 2) ? largest : runs;
}

/** Checks follow any edit, whatever was asked, so they tell of the request only where nothing was edited. */
export function tellingCommands(steps: Step[]): Command[] {
  const hasEdits = steps.some(({ kind }) => kind === 'edit');
  return steps
    .flatMap(({ kind, text }) => (kind === 'command' ? readCommands(text) : []))
    .filter((command) => !isInlineScript(command) && (command.kind !== 'check' || !hasEdits));
}
