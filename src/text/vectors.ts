import { head } from './cut.js';
import type { LessonText } from './relation/profile.js';

/** Small embedding models take 512 tokens, and their servers refuse more. A CJK character can be a token. */
const EMBEDDED_CHARS = 400;

export const DEFAULT_MIN_COSINE = 0.86;

/** Two sentences whose vectors are this close ask for the same thing. It is lower than for lessons, which are longer. */
const SAME_SENSE = 0.75;

/** A meaning that sentences share in any words. The vector is that of the first to have it. */
export interface Sense {
  id: string;
  vector: Float32Array;
}

export function nearestSense(vector: Float32Array, senses: Sense[]): Sense | undefined {
  let best: { cosine: number; sense?: Sense } = { cosine: SAME_SENSE };
  for (const sense of senses) {
    const cosine = cosineOf(vector, sense.vector);
    if (cosine > best.cosine) best = { cosine, sense };
  }
  return best.sense;
}

export function embeddedText({ title, description, body }: LessonText): string {
  return head(`${title}\n${description}\n${body}`, EMBEDDED_CHARS);
}

/** Of two vectors of length 1. Vectors of different models have nothing in common. */
export function cosineOf(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  if (a.length === b.length) for (let at = 0; at < a.length; at += 1) sum += (a[at] as number) * (b[at] as number);
  return sum;
}
