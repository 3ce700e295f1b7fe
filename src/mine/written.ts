// The lines of the user's own instructions that come nearest to what a prompt is about. No file is sent whole.

import { dirname } from 'node:path';
import type { Statement } from '../agents/instructions/lines.js';
import { bearingOn, wordingOf } from '../agents/instructions/wish.js';
import { type Heard, Instructions } from '../agents/instructions/written.js';
import type { Material } from '../core/material.js';
import type { Provenance } from '../core/moment.js';
import { sentencesOf } from '../text/clauses.js';
import { excerpt } from '../text/cut.js';
import type { Gate } from './backends/gate.js';
import type { Route } from './backends/routes.js';
import { answerFor } from './backends/routes.js';

/** The share of a prompt that these lines may take. */
export const WRITTEN_SHARE = 0.04;
const LINES_PER_SENTENCE = 2;
const LINE_CHARS = 200;
const CONTEXT_CHARS = 60;

/** Something that a person said to an agent, or a lesson that was drawn from it. */
export interface Topic {
  agent: string;
  from: Provenance;
  text: string;
}

const read = new WeakMap<Gate, Instructions>();

/** Whether a prompt about these moments could hold any line. */
export function hasWritten(moments: Heard[], gate: Gate, route: Route): boolean {
  const instructions = instructionsFor(gate, route);
  return instructions !== null && moments.some((moment) => instructions.at(moment).length > 0);
}

/** Nearest first, redacted, and only those that may take the route. */
export function writtenNear(topics: Topic[], gate: Gate, route: Route): { text: string; material: Material[] }[] {
  const instructions = instructionsFor(gate, route);
  const near = new Map<string, { statement: Statement; topic: Topic; weight: number }>();
  for (const topic of instructions ? topics : []) {
    const statements = instructions?.at({ ...topic.from, agent: topic.agent }) ?? [];
    for (const { text } of statements.length > 0 ? sentencesOf(topic.text) : []) {
      const wording = wordingOf(text);
      const ranked = statements
        .map((statement) => ({ statement, weight: bearingOn(wording, statement) }))
        .filter(({ weight }) => weight > 0)
        .sort((a, b) => b.weight - a.weight);
      for (const { statement, weight } of ranked.slice(0, LINES_PER_SENTENCE))
        near.set(statement.text, { statement, topic, weight: weight + (near.get(statement.text)?.weight ?? 0) });
    }
  }
  return [...near.values()]
    .sort((a, b) => b.weight - a.weight)
    .map(({ statement, topic }) => ({ text: describe(statement), material: [materialOfLine(statement, topic)] }))
    .filter(({ material }) => material.every((each) => gate.allows(route, each)));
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
function materialOfLine({ file, text, context }: Statement, { agent, from }: Topic): Material {
  return { text: [context, text], from: [from, { ...from, origin: agent, visited: [dirname(file)] }] };
}

function describe({ text, context }: Statement): string {
  const line = `- ${context && `(${excerpt(context, CONTEXT_CHARS)}) `}${excerpt(text, LINE_CHARS)}`;
  return line.replace(/<(\/?(?:excerpts|lessons))/gi, '‹$1');
}
