// Chooses what a model is shown of a theme: a few varied turns, each with what came of it.

import { groupBy } from '../core/group.js';
import type { Material } from '../core/material.js';
import { materialOf, materialOfMoment, materialOfTask } from '../core/material.js';
import type { Moment } from '../core/moment.js';
import type { Theme, ThemeTurn } from '../core/theme.js';
import { wordsOfMoment } from '../core/theme.js';
import { coversOf } from '../find/themes/covers.js';
import { variedExamples } from '../find/themes/describe.js';
import { tellingCommands } from '../find/themes/steps.js';
import { knownProjects } from '../read/project/known.js';
import { readFeedback } from '../read/segment/feedback.js';
import type { BacklogMoment } from '../store/backlog.js';
import { hasWaitingTurn, nextTurnAfter, settledMoments } from '../store/backlog.js';
import { getTask } from '../store/sessions.js';
import { excerpt, squeeze } from '../text/cut.js';
import { likeness } from '../text/likeness.js';
import type { Gate } from './backends/gate.js';
import type { Route } from './backends/routes.js';
import type { ThemeView } from './layout.js';
import { prepare } from './layout.js';

const MIN_SESSIONS = 3;
const EXAMPLES = 5;
/** A longer turn is mostly about something else, and is shown by itself. */
const MAX_TURN_CHARS = 250;
const WORK = { commands: 5, commandChars: 90 };
const KNOWN_BODY_CHARS = 900;
/** The next turn often says how the job should have been done, if it is about the same thing. */
const MIN_FOLLOW_UP_LIKENESS = 0.15;

/** The sample of its theme holds only the turns that may take the route. */
export interface ThemeCase extends ThemeView {
  /** Stands in the ledger for this theme, at this size, on this route. */
  mark: string;
  /** Turns in the very words of an example. They count as evidence, and take no room. */
  twins: BacklogMoment[];
  material: Material[];
}

/** A theme is worth showing again each time that it has doubled. */
export function markOf({ id, sessions }: Theme, { origins }: Route): string {
  return `theme:${id}:${Math.floor(Math.log2(sessions / MIN_SESSIONS))}:${origins?.join() ?? ''}`;
}

/** Null if this route has too little of the theme, or nothing new, or the user has decided on its lesson. */
export function caseOf(theme: Theme, gate: Gate, route: Route, settledBy: number): ThemeCase | null {
  const { store, redact } = gate;
  const isAllowed = (moment: Moment): boolean => gate.allows(route, materialOfMoment(moment));
  const sample = theme.sample.filter(isAllowed);
  const moments = new Map(
    settledMoments(
      store,
      sample.map(({ id }) => id),
      settledBy,
    ).map((each) => [each.id, each]),
  );
  if (moments.size < MIN_SESSIONS || !hasWaitingTurn(store, theme.id, route.origins)) return null;
  const [cover] = coversOf(store, theme);
  if (cover && (cover.status === 'installed' || cover.status === 'rejected' || cover.edited)) return null;

  const material: Material[] = [];
  const withWork = (moment: BacklogMoment): BacklogMoment => {
    const task = getTask(store, moment.id);
    const commands = task && gate.allows(route, materialOfTask(task)) ? tellingCommands(task.steps) : [];
    if (!task || commands.length === 0) return moment;
    material.push(materialOfTask(task));
    const distinct = [
      ...groupBy(
        commands.filter(({ name }) => name.join(' ') !== 'git add'),
        ({ name }) => name.join(' '),
      ).values(),
    ].flatMap((runs) => runs.slice(-1));
    const ran = distinct.slice(0, WORK.commands).map(({ words }) => excerpt(words.join(' '), WORK.commandChars));
    return {
      ...moment,
      lines: [
        ...moment.lines.filter(([role]) => role !== 'then' && role !== 'agent'),
        ['then', `ran ${ran.join('; ')}`],
      ],
    };
  };
  const followUp = ({ id, quote }: ThemeTurn): BacklogMoment[] =>
    settledMoments(store, nextTurnAfter(store, id), settledBy).filter((next) => {
      const words = wordsOfMoment(next);
      return (
        isAllowed(next) &&
        words.length <= MAX_TURN_CHARS &&
        !moments.has(next.id) &&
        (readFeedback(words) === 'complaint' || likeness(words, quote) >= MIN_FOLLOW_UP_LIKENESS)
      );
    });
  const settled = sample.filter(({ id }) => moments.has(id));
  const short = settled.filter((turn) => wordsOfMoment(turn).length <= MAX_TURN_CHARS);
  const chosen = variedExamples(
    short.length >= MIN_SESSIONS ? short : settled,
    short.length >= MIN_SESSIONS ? EXAMPLES : MIN_SESSIONS,
  );
  const examples = chosen.map((turn) =>
    [withWork(moments.get(turn.id) as BacklogMoment), ...followUp(turn)].map((each) => prepare(each, redact)),
  );
  const shown = new Set(chosen.map((turn) => squeeze(wordsOfMoment(turn))));
  const twins = [...moments.values()].filter(
    (each) => !chosen.some(({ id }) => id === each.id) && shown.has(squeeze(wordsOfMoment(each))),
  );

  const isRewritten = cover && cover.source.backend !== 'rules' && gate.allows(route, materialOf(cover));
  if (isRewritten) material.push(materialOf(cover));
  return {
    theme: { ...theme, sample: sample.map((turn) => ({ ...prepare(turn, redact), quote: redact(turn.quote) })) },
    projects: new Set(sample.map(({ project }) => knownProjects(store.paths).idOf(project))).size,
    mark: markOf(theme, route),
    examples,
    twins: twins.map((each) => prepare(each, redact)),
    known: isRewritten ? `${redact(cover.key)}: ${excerpt(redact(cover.body), KNOWN_BODY_CHARS)}` : '',
    material: [...material, ...[...examples.flat(), ...twins].map(materialOfMoment)],
  };
}
