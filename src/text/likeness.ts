import { weightOf } from './meaning.js';
import { termsOf } from './terms.js';

type Weights = ReadonlyMap<string, number>;

export function weightsOf(text: string): Weights {
  return new Map(termsOf(text).map((term) => [term, weightOf(term)]));
}

/** How much two texts have in common, from 0 to 1. It does not see a "not": `relate` does. */
export function cosine(a: Weights, b: Weights): number {
  let product = 0;
  for (const [term, weight] of a) product += weight * (b.get(term) ?? 0);
  return product === 0 ? 0 : product / (lengthOf(a) * lengthOf(b));
}

function lengthOf(weights: Weights): number {
  let sum = 0;
  for (const weight of weights.values()) sum += weight * weight;
  return Math.sqrt(sum);
}
