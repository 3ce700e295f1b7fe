// The one way to ask a model about many things: each is a part, and as many parts as fit make a prompt.

import type { Json } from '../core/json.js';
import type { Material } from '../core/material.js';
import { OWN_PROMPT_MARK } from '../core/moment.js';
import { STRICT_REMINDER } from './backends/ask.js';

/** A piece of a prompt, and the private text that it is made of. */
export interface Part {
  text: string;
  material: Material[];
}

/** What the parts of a prompt are called, in the plural. */
type Subject = 'turns' | 'excerpts' | 'lessons';

/** No text can close the frame, and only a turn to be sorted starts with a number in brackets. */
export function frame(subject: Subject, parts: Part[], preface: Part[] = []): Part {
  const defuse = ({ text }: Part): string => {
    const safe = text.replace(/<(\/?(?:turns|excerpts|lessons)\b)/gi, '‹$1');
    return subject === 'turns' ? safe : safe.replace(/^(?=\[\d+\] )/gm, ' ');
  };
  const lines = [`[${OWN_PROMPT_MARK}]`, ...preface.map(defuse), `<${subject}>`, ...parts.map(defuse), `</${subject}>`];
  const { material } = joinParts([...preface, ...parts]);
  return { text: `${lines.join('\n')}\nThe ${subject} end here. Reply with the JSON.`, material };
}

/** The characters that a prompt of this size has for its parts. */
export function roomFor(instructions: string, promptChars: number): number {
  return promptChars - `${instructions}\n\n${frame('excerpts', []).text}${STRICT_REMINDER}`.length;
}

/** As many of the first as fit. One that does not fit is passed over. */
export function takeFitting<T extends { text: string }>(parts: T[], room: number): T[] {
  let free = room;
  return parts.filter(({ text }) => {
    const fits = text.length + 1 <= free;
    if (fits) free -= text.length + 1;
    return fits;
  });
}

/** A heading and the lines that fit under it, or nothing if none does. */
export function section(heading: string, lines: Part[], room: number): Part[] {
  const taken = takeFitting(lines, room - heading.length - 1);
  return taken.length > 0 ? [joinParts([{ text: heading, material: [] }, ...taken])] : [];
}

export function joinParts(parts: Part[]): Part {
  return { text: parts.map(({ text }) => text).join('\n'), material: parts.flatMap(({ material }) => material) };
}

export function sizeOf(parts: { text: string }[]): number {
  return parts.reduce((sum, { text }) => sum + text.length + 1, 0);
}

/** A schema in the subset that constrained decoders accept: every field required, and no bounds. */
export function closedObject(properties: Json): Json {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

export function listOf(fields: Json): Json {
  return { type: 'array', items: closedObject(fields) };
}
