// What recall makes of a prompt.
import { EVERYDAY, isPair, rootOf, weightOf, wordsOf } from './vocabulary.js';

const IDENTIFIER_BONUS = 0.6;
/** Each doubling of a passage beyond this many terms costs fit, since it holds more words by chance. */
const PLAIN_REQUEST_TERMS = 7;
const PAIRS_IN_A_WORD = 2;
const COST_OF_DOUBLING = 0.45;
const COST_OF_BEING_A_PART = 0.2;

export interface Query {
  /** In order, with repeats. The next two have an entry for each. */
  terms: string[];
  roots: string[];
  weights: number[];
  /** Ranges of `terms`: the whole prompt, and its first and last sentence, where the request in a long one stands. */
  passages: { start: number; end: number; cost: number }[];
}

export function queryOf(prompt: string): Query {
  // An address is made of words that the user did not choose.
  const text = prompt.replace(/\bhttps?:\/\/\S+/g, ' ').trim();
  const terms = wordsOf(text);
  // Words such as EADDRINUSE or parseArgs mean one thing only.
  const identifiers = new Set(wordsOf(text.match(/\b(?:[A-Z]{7,}|[a-z]{2,}[A-Z][a-z]{2,})\b/g)?.join(' ') ?? ''));
  const passage = (start: number, end: number): Query['passages'][number] => {
    const words = terms.slice(start, end).reduce((sum, term) => sum + (isPair(term) ? 1 / PAIRS_IN_A_WORD : 1), 0);
    const doublings = Math.max(0, Math.log2(words / PLAIN_REQUEST_TERMS));
    return { start, end, cost: doublings * COST_OF_DOUBLING + (end - start < terms.length ? COST_OF_BEING_A_PART : 0) };
  };
  const sentences = text.split(/\n|[.!?] |[。！？]/).filter((sentence) => sentence.trim());
  const outermost = sentences.length > 1 ? [sentences[0], sentences.at(-1)] : [];
  const [first = 0, last = 0] = outermost.map((sentence = '') => wordsOf(sentence).length);
  return {
    terms,
    roots: terms.map(rootOf),
    weights: terms.map((term) => weightOf(term) + (identifiers.has(term) ? IDENTIFIER_BONUS : 0)),
    passages: [passage(0, terms.length), passage(0, first), passage(terms.length - last, terms.length)],
  };
}

/** The terms worth looking up: telling ones before everyday ones, and from both ends inwards. */
export function searchTerms({ terms }: Query, limit: number): string[] {
  const inwards = terms.map((_, at) => terms[at % 2 ? terms.length - (at + 1) / 2 : at / 2] as string);
  return [...new Set(inwards)].sort((a, b) => Number(EVERYDAY.has(a)) - Number(EVERYDAY.has(b))).slice(0, limit);
}
