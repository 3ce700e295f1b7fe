// Turns a recurrence into the lines of a moment.

import { groupBy } from '../../core/group.js';
import type { MomentLine } from '../../core/moment.js';
import type { StoredTask } from '../../store/sessions.js';
import { excerpt } from '../../text/cut.js';
import { align } from './align.js';
import { MAX_STEPS } from './search.js';
import { Parameters } from './template.js';
import { MIN_CHECKS, type Trail, type TrailStep } from './trail.js';

const LINE_CHARS = 300;
const MAX_EDITED = 3;
/** How far before and after the notable commands everyday ones are looked for. */
const REACH = 3;
/** Above every other kind of work, since it is known to recur. A gate of checks is often in the project's docs. */
const PRIORITY = { notable: 56, checks: 36 };
const GOES_ON = 'more steps may follow';

/** One session's run: the places in its trail of the commands that were matched. */
export interface Run {
  trail: Trail;
  places: number[];
}

export interface Sequence {
  lines: MomentLine[];
  priority: number;
  /** For each session, the task in which it started. */
  tasks: StoredTask[];
  /** Of all the tasks involved, the one that was active last. */
  latest: StoredTask;
}

/** Null if too little is left to call a sequence. */
export function describeSequence(runs: Run[], minSessions: number): Sequence | null {
  const core = runs[0]?.places.length ?? 0;
  const notable = stepAt(runs[0] as Run, 0).kind === 'notable';
  if (!notable && core < MIN_CHECKS) return null;
  let kept = runs;
  let columns = columnsOf(runs, notable);
  if (columns.length < 2) {
    kept = withCommonestNeighbour(runs);
    if (kept.length < minSessions) return null;
    columns = columnsOf(kept, notable);
  }
  if (columns.length < 2) return null;

  const parameters = new Parameters();
  const lines = columns.flatMap((column): MomentLine[] => {
    const edited = column.map((step) => step.edited).reduce((a, b) => a.filter((file) => b.includes(file)));
    const ran: MomentLine = ['ran', excerpt(parameters.write(column), LINE_CHARS)];
    return edited.length > 0 ? [['edited', [...new Set(edited)].slice(0, MAX_EDITED).join(', ')], ran] : [ran];
  });
  if (core === MAX_STEPS) lines.push(['then', GOES_ON]);
  return {
    lines,
    priority: (notable ? PRIORITY.notable : PRIORITY.checks) + columns.length,
    tasks: kept.map((run) => stepAt(run, 0).task),
    latest: columns.flat().reduce((a, b) => (b.task.quietSince > a.task.quietSince ? b : a)).task,
  };
}

/** Each step with its command in every session: the matched ones, and the everyday ones that all ran in the same gap. */
function columnsOf(runs: Run[], fill: boolean): TrailStep[][] {
  const core = runs[0]?.places.length ?? 0;
  const columns: TrailStep[][] = [];
  let room = fill ? MAX_STEPS - core : 0;
  for (let index = 0; index <= core; index += 1) {
    const gaps = runs.map((run) => gapBefore(run, index));
    const places = align(gaps.map((gap) => gap.map((step) => step.key)));
    const shared = (places[0] ?? [])
      .slice(0, room)
      .map((_, nth) => gaps.flatMap((gap, run) => gap[places[run]?.[nth] ?? 0] ?? []));
    room -= shared.length;
    columns.push(...shared);
    if (index < core) columns.push(runs.map((run) => stepAt(run, index)));
  }
  return columns;
}

function gapBefore({ trail: { steps }, places }: Run, index: number): TrailStep[] {
  const [from, to] = [places[index - 1], places[index]];
  if (from !== undefined && to !== undefined) return steps.slice(from + 1, to);
  const edge = from ?? to ?? 0;
  const outward =
    from === undefined
      ? steps.slice(Math.max(0, edge - REACH), edge).reverse()
      : steps.slice(edge + 1, edge + 1 + REACH);
  const end = outward.findIndex((step) => step.kind === 'notable' || step.task !== steps[edge]?.task);
  const near = end < 0 ? outward : outward.slice(0, end);
  return from === undefined ? near.reverse() : near;
}

/** One notable command is a sequence only in the sessions that ran the same command next to it. */
function withCommonestNeighbour(runs: Run[]): Run[] {
  const neighbours = runs.flatMap((run) =>
    [0, 1].flatMap((side) =>
      [...new Set(gapBefore(run, side).map((step) => step.key))].map((key) => ({ run, key: `${side}${key}` })),
    ),
  );
  const [commonest = []] = [...groupBy(neighbours, ({ key }) => key).values()].sort((a, b) => b.length - a.length);
  return commonest.map(({ run }) => run);
}

function stepAt({ trail, places }: Run, index: number): TrailStep {
  return trail.steps[places[index] ?? 0] as TrailStep;
}
