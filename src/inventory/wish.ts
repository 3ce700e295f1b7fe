// Whether a statement in the user's instructions says what a lesson or a theme asks for.

import { readSentence } from '../text/clauses.js';
import type { Weights } from '../text/likeness.js';
import { weightOf } from '../text/meaning.js';
import { findObstacle } from '../text/relation/opposition.js';
import { type Profile, profileOf } from '../text/relation/profile.js';
import { termsOf } from '../text/terms.js';
import type { Statement } from './lines.js';

/** A wrong match hides a new lesson, and a missed one only offers an old one again. So nearly all must be there. */
const MIN_COVERED = 0.75;
/** A statement that is mostly about other things only mentions the wish. */
const MIN_ON_TOPIC = 0.25;
/** A heading tells what a line is about, but less surely than the line's own words. */
const CONTEXT_WEIGHT = 0.8;
/** The words that this share of a theme's turns have in common are what it asks for. */
const CORE_SHARE = 0.35;
const DEMANDS =
  /\b(?:always|never|must|should|required?|mandatory|important|critical|only|don'?t|do not|no|avoid|prefer|ensure|make sure|before|after|instead)\b|必须|不要|禁止|总是/i;

/** One way of putting a wish. */
export interface Wording {
  text: string;
  /** The terms that make it what it is. */
  core: Weights;
  /** Every term that goes with it. */
  known: ReadonlySet<string>;
}

/** `details` is what else its lesson says. */
export function wordingOf(text: string, details = ''): Wording {
  const terms = termsOf(text);
  const core = new Map(terms.map((term) => [term, weightOf(term)]));
  return { text, core, known: new Set([...terms, ...termsOf(details)]) };
}

/** What several turns have in common. `label` is the clearest of them. */
export function commonWording(label: string, quotes: string[]): Wording {
  const counts = new Map<string, number>();
  for (const term of quotes.flatMap((quote) => [...new Set(termsOf(quote))]))
    counts.set(term, (counts.get(term) ?? 0) + 1);
  const shared = [...counts].filter(
    ([, count]) => count >= Math.min(2, quotes.length) && count >= CORE_SHARE * quotes.length,
  );
  const core = new Map(shared.map(([term, count]) => [term, (weightOf(term) * count) / quotes.length]));
  return { text: label, core, known: new Set(counts.keys()) };
}

/** From 0, for no word in common, to 1. It does not see a "not". */
export function nearnessOf(wording: Wording, statement: Statement): number {
  return coveredBy(wording, statement) * onTopic(wording, statement) ** 0.25;
}

/** The statement that says it best, if any says it. One that demands it comes before one that only tells how. */
export function findSaying(wordings: Wording[], statements: Statement[]): Statement | undefined {
  const matches = wordings.flatMap((wording) =>
    statements
      .filter((statement) => says(statement, wording))
      .map((statement) => ({ statement, rank: nearnessOf(wording, statement) + Number(demands(statement)) })),
  );
  return matches.sort((a, b) => b.rank - a.rank)[0]?.statement;
}

function says(statement: Statement, wording: Wording): boolean {
  if (coveredBy(wording, statement) < MIN_COVERED) return false;
  const topic = onTopic(wording, statement);
  // One word in common is chance, unless the statement has hardly another.
  if (topic < (wording.core.size > 1 ? MIN_ON_TOPIC : MIN_COVERED)) return false;
  const isInstruction = demands(statement) || (!statement.isCode && readSentence(statement.text).clauses[0]?.isOrder);
  return (isInstruction || topic >= MIN_COVERED) && !findObstacle(asLesson(wording.text), asLesson(statement.text));
}

function demands({ text, context }: Statement): boolean {
  return DEMANDS.test(text) || DEMANDS.test(context);
}

function coveredBy({ core }: Wording, { terms, contextTerms }: Statement): number {
  let [found, all, own] = [0, 0, 0];
  for (const [term, weight] of core) {
    all += weight;
    if (terms.has(term)) own += weight;
    else if (contextTerms.has(term)) found += weight * CONTEXT_WEIGHT;
  }
  return own === 0 ? 0 : (own + found) / all;
}

function onTopic({ known }: Wording, { terms }: Statement): number {
  const weigh = (list: string[]): number => list.reduce((sum, term) => sum + weightOf(term), 0);
  return weigh([...terms].filter((term) => known.has(term))) / weigh([...terms]);
}

function asLesson(text: string): Profile {
  return profileOf({ name: '', title: text, description: '', body: text });
}
