// Puts a theme into words: the user's own.

import type { ThemeTurn } from '../../core/theme.js';
import { hasStandingCue, readFeedback } from '../../read/segment/feedback.js';
import { readSentence, withoutChatter } from '../../text/clauses.js';
import { head, squeeze } from '../../text/cut.js';
import { cosine, type Weights, weightsOf } from '../../text/likeness.js';

const LABEL_CHARS = 80;
/** It says how the work is to be done, and names no job. */
const MANNER = /^(?:use|prefer|keep|be|only|avoid|follow|make sure|ensure)\b|^(?:用|使用|保持|记得|确保)/i;
/** A number, an address or a branch belongs to one occasion. */
const OF_ONE_TIME = /\d|\w\/\S*[-/]|:\/\//;
/** A mention, or a piece of a quotation. */
const FRAGMENT = /^[@"•]|^[^"]*"[^"]*$/;
const LAST_VALUE = /(?: (?:to|for|at|on|in))? (?:[#v]?\d[\w.]*|\S+:\/\/\S+)\??$/;
const SAME_LABEL = 0.9;
const MIN_WISH_SHARE = 0.5;

/** The wording that is most like all the others, of those that are plain orders and that no other theme has taken. */
export function labelOf(sample: ThemeTurn[], taken: string[] = []): string {
  const centre = centreOf(sample);
  const wordings = sample.flatMap(({ quote }) => {
    const { clauses } = readSentence(quote);

    const parts = quote.length > LABEL_CHARS || OF_ONE_TIME.test(quote) ? clauses.map(({ text }) => text) : [];
    return [quote, ...parts].map((text) => withoutChatter(text).replace(LAST_VALUE, ''));
  });
  const others = taken.map(weightsOf);
  const fit = (text: string): number => {
    const words = weightsOf(text);
    const { clauses, terms } = readSentence(text);
    const isPlain = clauses[0]?.isOrder && terms.length > 1 && text.length <= LABEL_CHARS && !OF_ONE_TIME.test(text);
    const isTaken = others.some((other) => cosine(other, words) >= SAME_LABEL);
    return isTaken ? 0 : cosine(words, centre) * (isPlain ? 1 : 0.7) * (FRAGMENT.test(text) ? 0.5 : 1);
  };
  const [best] = wordings.map((text) => ({ text, fit: fit(text) })).sort((a, b) => b.fit - a.fit);
  return head(best?.text ?? '', LABEL_CHARS);
}

/** A request is a routine job. A wish says how any job should be done, often as a complaint. */
export function kindOf(sample: ThemeTurn[]): 'request' | 'wish' {
  const wishes = sample.filter(({ id, task, quote }) => {
    const { clauses } = readSentence(quote);
    const interrupts = id !== task;
    return (
      interrupts ||
      hasStandingCue(quote) ||
      readFeedback(quote) === 'complaint' ||
      MANNER.test(withoutChatter(quote)) ||
      clauses.some(({ negated }) => negated.length > 0) ||
      (/\b(?:fail\w*|broken|miss\w+|forgot)\b/i.test(quote) && !/^fix\b/i.test(withoutChatter(quote)))
    );
  });
  return wishes.length >= MIN_WISH_SHARE * sample.length ? 'wish' : 'request';
}

/** Typical turns that differ from one another. Those that are worded alike are left out. */
export function variedExamples(sample: ThemeTurn[], limit: number): ThemeTurn[] {
  const centre = centreOf(sample);
  const waiting = sample.map((turn) => {
    const words = weightsOf(turn.quote);
    return { turn, words, typical: cosine(words, centre), novelty: 1 };
  });
  const chosen: ThemeTurn[] = [];
  while (chosen.length < limit) {
    const best = waiting.sort((a, b) => b.typical * b.novelty - a.typical * a.novelty).shift();
    if (!best) break;
    if (chosen.some(({ quote }) => squeeze(quote) === squeeze(best.turn.quote))) continue;
    chosen.push(best.turn);
    for (const each of waiting) each.novelty = Math.min(each.novelty, 1 - cosine(each.words, best.words) ** 2);
  }
  return chosen;
}

function centreOf(sample: ThemeTurn[]): Weights {
  const centre = new Map<string, number>();
  for (const { quote } of sample) {
    const words = weightsOf(quote);
    for (const [term, weight] of words) centre.set(term, (centre.get(term) ?? 0) + weight / Math.sqrt(words.size));
  }
  return centre;
}
