// Which mistakes the writer should see now, and what it is shown of each.

import type { Candidate } from '../../core/candidate.js';
import { groupBy } from '../../core/group.js';
import { materialOfMoment } from '../../core/material.js';
import type { Moment } from '../../core/moment.js';
import { renderLines } from '../../core/moment.js';
import { countSessions } from '../../core/session-key.js';
import { MIN_SESSIONS, type Mistake, narrowedTo } from '../../find/mistakes/group.js';
import { attemptsAt, settledItems } from '../../store/backlog.js';
import { plural } from '../../text/cut.js';
import type { Gate } from '../backends/gate.js';
import { allowsOrigin, type Route } from '../backends/routes.js';
import type { Item } from '../job.js';
import { coverOfMistake, isDismissed, mistakesOf, momentOfFailure } from '../mistakes.js';
import { type Part, takeFitting } from '../prompt.js';

const MARK = 'mistake:';
const EXAMPLES = 5;
const EXAMPLES_CHARS = 1600;

export interface DueMistake extends Item {
  /** Counted from only the failures that may take the route. */
  mistake: Mistake;
  route: Route;
  cover: Candidate | undefined;
}

/** Each is written once, and again when it has doubled. It goes to the route that takes most of its failures. */
export function dueMistakes(routes: Route[], gate: Gate): DueMistake[] {
  const { store, workspace } = gate;
  const [marks, attempts] = [settledItems(store, MARK).map((mark) => mark.split(':')), attemptsAt(store)];
  return mistakesOf(store, workspace).flatMap((whole): DueMistake[] => {
    const countOn = (route: Route): number => whole.failures.filter(({ origin }) => allowsOrigin(route, origin)).length;
    const [route] = routes.toSorted((a, b) => countOn(b) - countOn(a));
    if (!route || !whole.isMendable || isDismissed(store, whole)) return [];
    const allowed = whole.failures.filter((failure) => gate.allows(route, materialOfMoment(momentOfFailure(failure))));
    const seen = marks.filter(([, id]) => id === whole.id).map(([, , sessions]) => Number(sessions));
    const sessions = countSessions(allowed);
    if (seen.some((then) => sessions < 2 * then && (then >= MIN_SESSIONS || sessions < MIN_SESSIONS))) return [];
    const [mistake, cover] = [narrowedTo(whole, allowed), coverOfMistake(store, whole)];
    if (!mistake || cover?.status === 'rejected' || cover?.edited) return [];
    const id = `${MARK}${whole.id}:${sessions}`;
    const last = allowed.at(-1);
    return [
      { id, ...attempts(id), added: last?.quietSince || Date.parse(last?.time ?? '') || 0, mistake, route, cover },
    ];
  });
}

export function describeMistake(mistake: Mistake, room: number, { redact }: Gate): Part & { moments: Moment[] } {
  const { failures, sessions, command, fix, isSafeguard } = mistake;
  const distinct = [
    ...groupBy([...(fix ? [fix.example] : []), ...failures.toReversed()], ({ command }) => command).values(),
  ];
  const examples = distinct
    .slice(0, EXAMPLES)
    .flatMap(([failure]) => (failure ? momentOfFailure(failure, redact) : []));
  const fitting = takeFitting(
    examples.map((moment) => ({ moment, text: renderLines(moment.lines) })),
    Math.min(room, EXAMPLES_CHARS),
  );
  const counts = [
    `${command} failed ${plural(failures.length, 'time')} in ${plural(sessions, 'session')}.`,
    isSafeguard
      ? 'A safeguard refused it.'
      : fix
        ? `What passed next, ${plural(fix.times, 'time')}: ${fix.line}`
        : 'No one fix followed.',
  ];
  return {
    text: [redact(counts.join(' ')), ...fitting.map(({ text }) => text)].join('\n'),
    material: failures.map((failure) => materialOfMoment(momentOfFailure(failure))),
    moments: fitting.map(({ moment }) => moment),
  };
}
