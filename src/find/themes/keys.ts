// A theme is marked by keys: two words that stand near each other in a clause, one word that is a whole request, the
// command with which the agent answered a short request, or the sense that an embedding model found in a sentence.

import { digest } from '../../core/digest.js';
import type { StoredTurn } from '../../store/turns.js';
import { type Clause, unpackSentences } from '../../text/clauses.js';
import { isEveryday } from '../../text/terms.js';

/** "Address the open review comments" has "address comments" in it. */
const PAIR_SPAN = 3;
/** Words that tell or wonder may still be a request, but less often. */
const NOT_AN_ORDER = 0.5;
/** The longer a turn, the less any one thing in it is what the user came to say. */
const LENGTH_EXPONENT = -0.4;
/** After a longer request, the agent's commands are the means to something else. */
const MAX_TERMS_FOR_ACTION = 6;
const ACTION_CLARITY = 0.3;
/** A small model finds pasted lines alike as readily as requests, so a sense counts for less than shared words. */
const SENSE_CLARITY = 0.4;
const DIGEST_CHARS = 10;

/** Stands among the actions of a turn after which the agent edited files. */
export const EDITED = 'edit';
/** The first part of an action's key. No term is spelt so. */
export const ACTION = '$';

/** The first part of a sense's key. */
export const SENSE = '~';

export type Weigh = (term: string) => number;

/** One place where a key stands. `clarity`, up to 1, is higher the more the turn says this and nothing else. */
export type OnKey = (first: string, second: string, sentence: number, clarity: number) => void;

/** Two terms come in the order of the alphabet. A key of one word has '' for its second. */
export function eachKey(turn: Pick<StoredTurn, 'sentences' | 'actions' | 'senses'>, weigh: Weigh, onKey: OnKey): void {
  const sentences = unpackSentences(turn.sentences);
  const length = sentences.reduce((sum, { terms }) => sum + terms.length, 0);
  const brevity = length ** LENGTH_EXPONENT;
  for (const [index, sentence] of sentences.entries()) {
    // "Use pnpm, not npm" asks for one word too.
    const wanted = sentence.terms.length - sentence.clauses.reduce((sum, { negated }) => sum + negated.length, 0);
    const word = sentence.clauses.find(({ isOrder }) => isOrder)?.terms[0];
    if (word && (sentence.terms.length === 1 || (wanted === 1 && word === sentence.terms[0])) && !isEveryday(word))
      onKey(word, '', index, brevity);
    for (const { terms, isOrder } of joinShort(sentence.clauses)) {
      const scale = (brevity * (isOrder ? 1 : NOT_AN_ORDER)) / terms.reduce((sum, term) => sum + weigh(term), 0);
      for (const [at, a] of terms.entries()) {
        for (const b of terms.slice(at + 1, at + 1 + PAIR_SPAN)) {
          if (a === b || (isEveryday(a) && isEveryday(b))) continue;
          if (a < b) onKey(a, b, index, scale * (weigh(a) + weigh(b)));
          else onKey(b, a, index, scale * (weigh(a) + weigh(b)));
        }
      }
    }
  }
  for (const [index, sense] of turn.senses?.split(' ').entries() ?? [])
    if (sense) onKey(SENSE, sense, index, brevity * SENSE_CLARITY);
  const action = turn.actions.slice(turn.actions.lastIndexOf('\n') + 1);
  if (!action || action === EDITED || length > MAX_TERMS_FOR_ACTION) return;
  const order = sentences.findLastIndex(({ clauses }) =>
    clauses.some(({ isOrder, terms }) => isOrder && !terms.every(isEveryday)),
  );
  if (order >= 0) onKey(ACTION, action, order, ACTION_CLARITY);
}

export function keyOf(first: string, second: string): string {
  return `${first}\t${second}`;
}

/** Keys are stored as digests, so that no word is left in them for `forget` to find. */
export function digestOfKey(key: string): string {
  return digest(key).slice(0, DIGEST_CHARS);
}

/** "Commit and push" is one request, though it has two clauses. */
function joinShort(clauses: Clause[]): Pick<Clause, 'terms' | 'isOrder'>[] {
  const joined: Pick<Clause, 'terms' | 'isOrder'>[] = [];
  for (const [at, { terms, isOrder }] of clauses.entries()) {
    const last = clauses[at - 1]?.terms.length === 1 ? joined.pop() : undefined;
    joined.push(last ? { terms: [...last.terms, ...terms], isOrder: last.isOrder || isOrder } : { terms, isOrder });
  }
  return joined;
}
