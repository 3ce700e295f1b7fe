// What an agent is told already, as far as a prompt may show it: lessons, and paragraphs of the user's own instructions.

import { basename, dirname } from 'node:path';
import type { Lesson } from '../../state/generated/lesson.js';
import { isConnected } from '../agents/connect/wired.js';
import type { OwnFile } from '../agents/instructions/editable.js';
import type { Statement } from '../agents/instructions/lines.js';
import { Instructions, nearestStatements } from '../agents/instructions/written.js';
import { LOCAL_ORIGIN } from '../core/adapter.js';
import type { Agent } from '../core/agent.js';
import { textFieldsOf } from '../core/candidate.js';
import { digest } from '../core/digest.js';
import { firstOfEach, groupBy } from '../core/group.js';
import { type Material, materialOf } from '../core/material.js';
import type { Place, Provenance } from '../core/moment.js';
import { countSessions } from '../core/session-key.js';
import type { Theme, ThemeTurn } from '../core/theme.js';
import { findCause } from '../find/mistakes/cause.js';
import type { Mistake } from '../find/mistakes/group.js';
import { wordingsOf } from '../find/themes/wordings.js';
import { getCandidate } from '../store/candidates.js';
import { calledAround } from '../store/sessions.js';
import type { Store } from '../store/store.js';
import { excerpt } from '../text/cut.js';
import type { Gate } from './backends/gate.js';
import { answerFor, type Route } from './backends/routes.js';
import type { Part } from './prompt.js';

/** No file is sent whole. */
const PARAGRAPHS = 3;
const CONTEXT_CHARS = 60;
const WORDINGS_COMPARED = 12;
const MAX_CALLED = 2;
/** A theme goes with a command if this share of its sessions, and two at least, have the two together. */
const CALLED_SHARE = 0.2;

export interface Paragraph extends Part {
  file: string;
  /** The headings that it stands under. */
  context: string;
  digest: string;
  /** Null if it may not be edited. */
  own: OwnFile | null;
}

const read = new WeakMap<Gate, Instructions>();

/** The nearest to these texts, of what the agent was told at most of these places. Only those that may take the route. */
export function paragraphsNear(texts: string[], places: Place[], gate: Gate, route: Route): Paragraph[] {
  const instructions = sendableInstructions(gate, route);
  const told = groupBy(places, (place) => instructions?.at(place) ?? []);
  const [[statements, [place] = []] = []] = [...told].sort((a, b) => b[1].length - a[1].length);
  return statements && place ? paragraphsOf(nearestStatements(texts, statements), place, gate, route) : [];
}

/** Of each of the user's commands that a theme goes with: the nearest paragraphs, and the last, after which a step can go. */
export function paragraphsCalled(theme: Theme, gate: Gate, route: Route): Paragraph[] {
  return calledWith(gate.store, theme).flatMap(({ name, place }) => {
    const all = sendableInstructions(gate, route)?.inNamed(name, place) ?? [];
    const chosen = [...all.slice(-1), ...nearestStatements(textsOf(theme), all)];
    return paragraphsOf(chosen, place, gate, route);
  });
}

/** The commands and skills that a theme's turns call or follow, the commonest first. */
export function calledWith(store: Store, theme: Theme): { name: string; sessions: number; place: ThemeTurn }[] {
  const calls = theme.turns.flatMap((place) => calledAround(store, place.task).map((name) => ({ name, place })));
  return [...groupBy(calls, ({ name }) => name)]
    .map(([name, same]) => ({ name, places: same.map(({ place }) => place) }))
    .map(({ name, places }) => ({ name, sessions: countSessions(places), place: places.at(-1) as ThemeTurn }))
    .filter(({ sessions }) => sessions >= Math.max(2, CALLED_SHARE * theme.sessions))
    .sort((a, b) => b.sessions - a.sessions)
    .slice(0, MAX_CALLED);
}

/** What a theme is compared by. */
export function textsOf({ label, turns }: Theme): string[] {
  const said = wordingsOf(turns).slice(0, WORDINGS_COMPARED);
  return [label, ...said.map(({ text }) => text)];
}

/** The paragraph that asks for what fails, if it may take the route. */
export function paragraphCausing(mistake: Mistake, gate: Gate, route: Route): Paragraph | undefined {
  const instructions = sendableInstructions(gate, route);
  const cause = instructions && findCause(mistake, instructions);
  return cause ? paragraphsOf([cause.statement], cause.place, gate, route)[0] : undefined;
}

/** The model calls each by its place in the list. */
export function showParagraphs(paragraphs: Paragraph[]): Part[] {
  return paragraphs.map(({ file, context, text, material, own }, at) => ({
    text: `\n## P${at + 1}, from ${shortName(file)}${context && ` (${excerpt(context, CONTEXT_CHARS)})`}${own ? '' : ', read-only'}\n${text}`,
    material,
  }));
}

/** An installed lesson may go to a vendor whose agent loads it, whoever's sessions it was drawn from. */
export function materialOfLesson(lesson: Lesson, { store, workspace }: Gate, { origins }: Route): Material {
  const { id, agents = [], targets, project_id, project_path, scope } = lesson;
  const candidate = getCandidate(store, id);
  const loads = (agent: Agent): boolean =>
    targets.length > 0 ? agents.includes(agent.name) : isConnected(workspace, agent);
  const loader = workspace.agents.find((agent) => origins?.includes(agent.name) && loads(agent))?.name;
  const drawn = candidate?.evidence.length ? materialOf(candidate) : { from: [], withheld: candidate?.withheld };
  const home = { origin: LOCAL_ORIGIN, session: '', visited: [], file: '', time: null };
  const own =
    scope === 'global' && drawn.from.length > 0 ? [] : [{ ...home, project: { id: project_id, path: project_path } }];
  const origin = (place: Provenance): string =>
    loader ?? (place.session || !drawn.from[0] ? place : drawn.from[0]).origin;
  const from = [...drawn.from, ...own].map((place) => ({ ...place, origin: origin(place) }));
  return { text: textFieldsOf(lesson), from, withheld: drawn.withheld === true };
}

/** Each file is redacted whole, since a secret may span its lines. */
function sendableInstructions(gate: Gate, route: Route): Instructions | null {
  const { store, workspace, redact } = gate;
  if (!workspace.config.send_instructions) return null;
  if (answerFor(workspace, route.backend) === 'limited') return null;
  if (!read.has(gate)) read.set(gate, new Instructions(store, workspace, redact));
  return read.get(gate) as Instructions;
}

function shortName(file: string): string {
  return basename(file) === 'SKILL.md' ? `${basename(dirname(file))}/SKILL.md` : basename(file);
}

/** The first few. Their origin is the agent that loads them, so under `auto` they go only to a vendor that gets them anyway. */
function paragraphsOf(statements: Statement[], place: Place, gate: Gate, route: Route): Paragraph[] {
  return firstOfEach(statements, ({ paragraph }) => paragraph)
    .slice(0, PARAGRAPHS)
    .map((statement) => {
      const { file, paragraph: text, context } = statement;
      const from = [
        { ...place, visited: [] },
        { ...place, origin: place.agent, visited: [dirname(file)] },
      ];
      const own = sendableInstructions(gate, route)?.ownFile(statement, place) ?? null;
      const material = [{ text: [shortName(file), context, text], from }];
      return { text, file, context, own, digest: digest(text), material };
    })
    .filter(({ material }) => material.every((each) => gate.allows(route, each)));
}
