// Which themes and mistakes the writer should see now. The ledger remembers how each stood when it was last shown.

import type { Candidate } from '../../core/candidate.js';
import { materialOfMoment } from '../../core/material.js';
import type { Place } from '../../core/moment.js';
import { countSessions } from '../../core/session-key.js';
import type { Theme, ThemeTurn } from '../../core/theme.js';
import { DAY_MS } from '../../core/time.js';
import { type Mistake, narrowedTo } from '../../find/mistakes/group.js';
import { MIN_SESSIONS } from '../../find/themes/by-words.js';
import { countSteps, tasksAfter } from '../../find/themes/steps.js';
import { refusedIn } from '../../find/themes/wordings.js';
import { hasStandingCue, readFeedback } from '../../read/segment/feedback.js';
import { attemptsAt, settledItems } from '../../store/backlog.js';
import type { Store } from '../../store/store.js';
import { conceptsOf } from '../../text/terms.js';
import type { Gate } from '../backends/gate.js';
import { allowsOrigin, type Route } from '../backends/routes.js';
import type { Item } from '../job.js';
import { coverOfMistake, isDismissed, mistakesOf, momentOfFailure } from '../mistakes.js';
import { coversOf } from '../themes.js';
import { type Paragraph, paragraphsNear, textsOf } from '../written.js';

const MARK = { theme: 'write:', mistake: 'mistake:' };

export interface DueTheme extends Item {
  /** With only the turns that may take the route. */
  theme: Theme;
  route: Route;
  cover: Candidate | undefined;
  /** The nearest paragraphs of the user's instructions. */
  near: Paragraph[];
}

export interface DueMistake extends Item {
  /** Counted from only the failures that may take the route. */
  mistake: Mistake;
  route: Route;
  cover: Candidate | undefined;
}

/** Those of most sessions first. */
export function listDue(themes: Theme[], routes: Route[], gate: Gate): (DueTheme | DueMistake)[] {
  const sessionsOf = (due: DueTheme | DueMistake): number => ('theme' in due ? due.theme : due.mistake).sessions;
  return [...dueThemes(themes, routes, gate), ...dueMistakes(routes, gate)].sort(
    (a, b) => sessionsOf(b) - sessionsOf(a),
  );
}

function dueThemes(themes: Theme[], routes: Route[], gate: Gate): DueTheme[] {
  const { store } = gate;
  const [marks, attempts] = [settledItems(store, MARK.theme).map((mark) => mark.split(':')), attemptsAt(store)];
  return themes.flatMap((whole): DueTheme[] => {
    if (whole.dismissed || whole.turns.some(({ waits }) => waits)) return [];
    const route = routeFor(whole.turns, routes);
    const turns = route ? whole.turns.filter((turn) => gate.allows(route, materialOfMoment(turn))) : [];
    const theme = { ...whole, turns, sessions: countSessions(turns) };
    const isWish = theme.kind === 'wish' && theme.sortedBy === 'model';
    if (!route || theme.sessions < (isWish ? 1 : MIN_SESSIONS)) return [];

    // A mark holds the theme's id, its sessions and last turn's time then, and the digests of the paragraphs shown.
    const own = marks.filter(([, id = '']) => theme.ids.includes(id));
    const [, , sessions = '0', until = '0'] =
      own.toSorted((a, b) => Number(b[3]) - Number(a[3]) || Number(b[2]) - Number(a[2]))[0] ?? [];
    const mark = `${MARK.theme}${theme.id}:${theme.sessions}:${timeOf(turns.at(-1))}`;
    const findNear = (): Paragraph[] => paragraphsNear(textsOf(theme), turns, gate, route);
    // The user's instructions may have come to say what an installed lesson does, or the opposite.
    const [nearest] = theme.lessons.length > 0 ? findNear() : [];
    const isUnseen = nearest !== undefined && !own.some((each) => each.includes(nearest.digest));
    if (!isUnseen && own.some((each) => each.slice(0, 4).join(':') === mark)) return [];
    const [cover] = coversOf(store, whole);
    if (cover?.status === 'rejected' || (cover?.edited && cover.status !== 'installed')) return [];
    const fresh = turns.filter((turn) => timeOf(turn) > Number(until));
    // Fewer sessions and no lesson mean that some were erased, and the lesson with them.
    const hasChanged = theme.sessions >= 2 * Number(sessions) || (!cover && theme.sessions < Number(sessions));
    if (!hasChanged && !isUnseen && !bringsNews(store, turns.slice(0, turns.length - fresh.length), fresh)) return [];
    // The loop lets a day's news gather before it has a lesson written again.
    const added = (fresh[0] ?? turns[0])?.added ?? 0;
    const near = findNear();
    const id = [mark, ...near.map(({ digest }) => digest)].join(':');
    return [{ id, ...attempts(id), added: added + (hasChanged ? 0 : DAY_MS), theme, route, cover, near }];
  });
}

/** Each is written once, and again when it has doubled. */
function dueMistakes(routes: Route[], gate: Gate): DueMistake[] {
  const { store, workspace } = gate;
  const [marks, attempts] = [settledItems(store, MARK.mistake).map((mark) => mark.split(':')), attemptsAt(store)];
  return mistakesOf(store, workspace).flatMap((whole): DueMistake[] => {
    const route = routeFor(whole.failures, routes);
    if (!route || !whole.isMendable || isDismissed(store, whole)) return [];
    const allowed = whole.failures.filter((failure) => gate.allows(route, materialOfMoment(momentOfFailure(failure))));
    const seen = marks.filter(([, id]) => id === whole.id).map(([, , sessions]) => Number(sessions));
    const sessions = countSessions(allowed);
    if (seen.some((then) => sessions < 2 * then && (then >= MIN_SESSIONS || sessions < MIN_SESSIONS))) return [];
    const [mistake, cover] = [narrowedTo(whole, allowed), coverOfMistake(store, whole)];
    if (!mistake || cover?.status === 'rejected' || cover?.edited) return [];
    const id = `${MARK.mistake}${whole.id}:${sessions}`;
    const last = allowed.at(-1);
    const added = last?.quietSince || Date.parse(last?.time ?? '') || 0;
    return [{ id, ...attempts(id), added, mistake, route, cover }];
  });
}

/** The route that takes most of these turns or failures. */
function routeFor(places: Place[], routes: Route[]): Route | undefined {
  const countOn = (route: Route): number => places.filter(({ origin }) => allowsOrigin(route, origin)).length;
  return routes.toSorted((a, b) => countOn(b) - countOn(a))[0];
}

/** Nearly every turn has some new word. It is news in two sessions, or in one if the user objects or lays down a rule. */
function bringsNews(store: Store, seen: ThemeTurn[], fresh: ThemeTurn[]): boolean {
  if (fresh.length === 0) return false;
  const stepsAfter = (turns: ThemeTurn[]): string[] =>
    countSteps(tasksAfter(store, turns), 1, Infinity).map(({ name }) => name);
  const known = new Set([...seen.flatMap(({ quote }) => conceptsOf(quote)), ...stepsAfter(seen)]);
  const news = fresh.filter((turn) =>
    [...conceptsOf(turn.quote), ...stepsAfter([turn])].some((each) => !known.has(each)),
  );
  const insists = (turn: ThemeTurn): boolean =>
    refusedIn(turn) !== '' || hasStandingCue(turn.quote) || readFeedback(turn.quote) === 'complaint';
  return countSessions(news) > 1 || news.some(insists);
}

function timeOf(turn: ThemeTurn | undefined): number {
  return Date.parse(turn?.time ?? '') || Math.floor(turn?.added ?? 0);
}
