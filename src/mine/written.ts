// What an agent is told already, as far as a prompt may show it: lessons, and paragraphs of the user's own instructions.

import { basename, dirname } from 'node:path';
import type { Lesson } from '../../state/generated/lesson.js';
import { wiredIn } from '../agents/connect/wired.js';
import type { Statement } from '../agents/instructions/lines.js';
import { Instructions, nearestStatements } from '../agents/instructions/written.js';
import { LOCAL_ORIGIN } from '../core/adapter.js';
import type { Agent } from '../core/agent.js';
import { textFieldsOf } from '../core/candidate.js';
import { digest } from '../core/digest.js';
import { groupBy } from '../core/group.js';
import type { Material } from '../core/material.js';
import { materialOf } from '../core/material.js';
import type { Place, Provenance } from '../core/moment.js';
import { findCause } from '../find/mistakes/cause.js';
import type { Mistake } from '../find/mistakes/group.js';
import { getCandidate } from '../store/candidates.js';
import { excerpt } from '../text/cut.js';
import type { Gate } from './backends/gate.js';
import type { Route } from './backends/routes.js';
import { answerFor } from './backends/routes.js';
import type { Part } from './prompt.js';

/** No file is sent whole. */
const PARAGRAPHS = 3;
const CONTEXT_CHARS = 60;

export interface Paragraph extends Part {
  file: string;
  /** The headings that it stands under. */
  context: string;
  digest: string;
}

const read = new WeakMap<Gate, Instructions>();

/** The nearest to these texts, of what the agent was told at most of these places. Only those that may take the route. */
export function paragraphsNear(texts: string[], places: Place[], gate: Gate, route: Route): Paragraph[] {
  const instructions = instructionsFor(gate, route);
  const told = groupBy(places, (place) => instructions?.at(place) ?? []);
  const [[statements, [place] = []] = []] = [...told].sort((a, b) => b[1].length - a[1].length);
  if (!statements || !place) return [];
  const near = groupBy(nearestStatements(texts, statements), ({ paragraph }) => paragraph);
  return [...near.values()]
    .flatMap(([statement]) => (statement ? paragraphOf(statement, place) : []))
    .slice(0, PARAGRAPHS)
    .filter(({ material }) => material.every((each) => gate.allows(route, each)));
}

/** The paragraph that asks for what fails, if it may take the route. */
export function paragraphCausing(mistake: Mistake, gate: Gate, route: Route): Paragraph | undefined {
  const instructions = instructionsFor(gate, route);
  const cause = instructions && findCause(mistake, instructions);
  const paragraph = cause ? paragraphOf(cause.statement, cause.place) : undefined;
  return paragraph?.material.every((each) => gate.allows(route, each)) ? paragraph : undefined;
}

/** The model calls each by its place in the list. */
export function showParagraphs(paragraphs: Paragraph[]): Part[] {
  return paragraphs.map(({ file, context, text, material }, at) => ({
    text: `\n## P${at + 1}, from ${basename(file)}${context && ` (${excerpt(context, CONTEXT_CHARS)})`}\n${text}`,
    material,
  }));
}

/** An installed lesson may go to a vendor whose agent loads it, whoever's sessions it was drawn from. */
export function materialOfLesson(lesson: Lesson, { store, workspace }: Gate, { origins }: Route): Material {
  const { id, agents = [], targets, project_id, project_path, scope } = lesson;
  const candidate = getCandidate(store, id);
  const loads = (agent: Agent): boolean =>
    targets.length > 0 ? agents.includes(agent.name) : wiredIn(workspace, agent).length > 0;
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
function instructionsFor(gate: Gate, route: Route): Instructions | null {
  const { store, workspace, redact } = gate;
  if (!workspace.config.send_instructions) return null;
  if (answerFor(workspace, route.backend) === 'limited') return null;
  if (!read.has(gate)) read.set(gate, new Instructions(store, workspace, redact));
  return read.get(gate) as Instructions;
}

/** Its origin is the agent that loads it, so under `auto` it goes only to a vendor that gets it anyway. */
function paragraphOf({ file, paragraph: text, context }: Statement, place: Place): Paragraph {
  const from = [
    { ...place, visited: [] },
    { ...place, origin: place.agent, visited: [dirname(file)] },
  ];
  return { text, file, context, digest: digest(text), material: [{ text: [basename(file), context, text], from }] };
}
