// The agent's work as the writer is shown it: substantial tasks and command sequences, the best first.

import { materialOfMoment } from '../../core/material.js';
import { type MomentLine, redactLines, renderLines } from '../../core/moment.js';
import { knownProjects } from '../../read/project/known.js';
import { lastPart } from '../../read/project/paths.js';
import { type BacklogMoment, waitingWork } from '../../store/backlog.js';
import { ends, excerpt } from '../../text/cut.js';
import { readCommands } from '../../text/shell/command.js';
import type { Gate } from '../backends/gate.js';
import { isSuspect, nextToTry } from '../job.js';
import type { Part } from '../prompt.js';
import type { Planning } from '../sort/job.js';

/** Enough to fill a prompt, and to find the tasks that are like those in it. */
const MOMENTS_CONSIDERED = 1000;
/** A task is not cut below this to fill a gap. */
const MIN_TASK_CHARS = 1200;
const PROJECT_NAME_CHARS = 32;

export interface Work {
  parts: Part[];
  /** As they are shown: redacted again, since the user may have added a pattern, and cut to fit. */
  moments: BacklogMoment[];
  /** Those, and the tasks that did the same as one of them. */
  items: BacklogMoment[];
}

/** `isShared`: the prompt holds other things, which a moment that makes calls fail must not hold up. */
export function packWork({ gate, route, settledBy, taken }: Planning, room: number, isShared: boolean): Work | null {
  const waiting = waitingWork(gate.store, { origins: route.origins, settledBy, limit: MOMENTS_CONSIDERED }).filter(
    (moment) =>
      !taken.has(moment.id) && !(isShared && isSuspect(moment)) && gate.allows(route, materialOfMoment(moment)),
  );
  const work: Work = { parts: [], moments: [], items: [] };
  const shown = new Set<string>();
  let free = room;
  for (const each of nextToTry(waiting)) {
    const routine = each.kind === 'procedure' && !isSuspect(each) ? routineOf(each) : each.id;
    if (!shown.has(routine)) {
      const limit = Math.min(
        gate.workspace.config.max_segment_chars,
        Math.max(free, isShared || shown.size > 0 ? MIN_TASK_CHARS : 0),
      );
      const moment = cutToFit(each, limit - 1, gate);
      const text = render(moment, gate);
      if (text.length >= free) continue;
      free -= text.length + 1;
      shown.add(routine);
      work.parts.push({ text, material: [materialOfMoment(moment)] });
      work.moments.push(moment);
    }
    work.items.push(each);
  }
  return work.items.length > 0 ? work : null;
}

function render({ kind, sessions, outcome, project, lines }: BacklogMoment, { redact, store }: Gate): string {
  const name = excerpt(redact(lastPart(knownProjects(store.paths).idOf(project))), PROJECT_NAME_CHARS) || 'no project';
  const what =
    kind === 'sequence'
      ? `a sequence run in ${sessions} sessions; <name> marks what varied`
      : `${kind}; the task's outcome, roughly: ${outcome}`;
  return `\n## In ${name} (${what})\n${renderLines(lines)}`;
}

/** Drops lines from the middle, and then shortens the one that is left. */
function cutToFit(moment: BacklogMoment, limit: number, gate: Gate): BacklogMoment {
  const kept = moment.kind === 'procedure' ? condense(moment.lines) : moment.lines;
  const cut = { ...moment, lines: redactLines(kept, gate.redact) };
  while (render(cut, gate).length > limit && cut.lines.length > 1) cut.lines.splice(cut.lines.length >> 1, 1);
  const excess = render(cut, gate).length - limit;
  if (excess > 0) cut.lines = cut.lines.map(([role, text]) => [role, ends(text, Math.max(8, text.length - excess))]);
  return cut;
}

/** Drops polling and other looks, a command that passed before, and all runs of edits but the first. */
function condense(lines: MomentLine[]): MomentLine[] {
  const seen = new Set<string>();
  return lines.filter(([role, text]) => {
    if (role === 'failed') seen.clear();
    if (role !== 'ran' && role !== 'edited') return true;
    const acting = role === 'ran' ? readCommands(text).filter(({ kind }) => kind !== 'look') : [];
    const key = role === 'edited' ? role : acting.map(({ words }) => words.join(' ')).join();
    return key !== '' && seen.size < seen.add(key).size;
  });
}

/**
 * The same for two tasks of a project that ran the same uncommon commands. Editing, checking and committing are
 * done in most tasks.
 */
function routineOf({ project, lines }: BacklogMoment): string {
  const commands = lines.flatMap(([role, text]) => (role === 'ran' ? readCommands(text) : []));
  const names = commands.flatMap(({ kind, name }) => (kind === 'notable' ? name.join(' ') : []));
  return [project.id, ...[...new Set(names)].sort()].join('\n');
}
