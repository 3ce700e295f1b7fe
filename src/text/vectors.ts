import { head } from './cut.js';
import type { Compared } from './relation/profile.js';

/** Small embedding models take 512 tokens, and their servers refuse more. A CJK character can be a token. */
const EMBEDDED_CHARS = 400;

export const DEFAULT_MIN_COSINE = 0.86;

export function embeddedText({ title, description, body }: Compared): string {
  return head(`${title}\n${description}\n${body}`, EMBEDDED_CHARS);
}

/** Of two vectors of length 1. Vectors of different models have nothing in common. */
export function cosineOf(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  if (a.length === b.length) for (let at = 0; at < a.length; at += 1) sum += (a[at] as number) * (b[at] as number);
  return sum;
}
