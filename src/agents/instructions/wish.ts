// Whether a statement in the user's instructions says what a lesson or a theme asks for.

import { memoize } from '../../core/memoize.js';
import { readSentence } from '../../text/clauses.js';
import type { Weights } from '../../text/likeness.js';
import { weightOf } from '../../text/meaning.js';
import { findObstacle } from '../../text/relation/opposition.js';
import { type Profile, profileOf } from '../../text/relation/profile.js';
import { termsOf } from '../../text/terms.js';
import type { Statement } from './lines.js';

/** A wrong match hides a new lesson, and a missed one only offers an old one again. So nearly all must be there. */
const MIN_COVERED = 0.75;
/** A statement that is mostly about other things only mentions the wish. */
const MIN_ON_TOPIC = 0.25;
/** A heading tells what a line is about, but less surely than the line's own words. */
const CONTEXT_WEIGHT = 0.8;
const NEAR = { loosely: 0.3, closely: 0.75 };
/** The words that this share of a theme's turns have in common are what it asks for. */
const CORE_SHARE = 0.35;
/** Words in this share of a theme's turns count as its topic. */
const KNOWN_SHARE = 0.15;
/** A word in more statements than this is the project's own subject, and too common to prove a match. */
const COMMON = { share: 0.06, least: 10 };

/** One way of putting a wish. */
export interface Wording {
  text: string;
  /** The terms that a matching statement must hold, with their weights. */
  core: Weights;
  /** All terms of its lesson or theme. A statement made of these is on topic. */
  known: ReadonlySet<string>;
  /** It was pieced together from what people typed, and not written as a lesson. */
  isRough?: boolean;
}

/** `details` is what else its lesson says. */
export function wordingOf(text: string, details = ''): Wording {
  const { terms } = readSentence(text);
  const core = new Map(terms.map((term) => [term, weightOf(term)]));
  return { text, core, known: new Set([...terms, ...termsOf(details)]) };
}

/** What several turns have in common, and `label`, the clearest of them. */
export function wordingsOfTheme(label: string, quotes: string[]): Wording[] {
  const counts = new Map<string, number>();
  for (const term of quotes.flatMap((quote) => [...new Set(readSentence(quote).terms)]))
    counts.set(term, (counts.get(term) ?? 0) + 1);
  const sharedBy = (share: number): [string, number][] =>
    [...counts].filter(([, count]) => count >= Math.max(2, share * quotes.length));
  const core = new Map(sharedBy(CORE_SHARE).map(([term, count]) => [term, (weightOf(term) * count) / quotes.length]));
  const known = new Set(sharedBy(KNOWN_SHARE).map(([term]) => term));
  return [core, wordingOf(label).core].map((each) => ({ text: label, core: each, known, isRough: true }));
}

/** How near a statement comes, if that is near enough to be worth a model's look, and else 0. */
export function bearingOn(wording: Wording, statement: Statement): number {
  const nearness = nearnessOf(wording, statement);
  if (nearness < NEAR.loosely || (statement.isCode && statement.force === 0)) return 0;
  // Require two of: it gives an order, it shares several words, it is very near.
  const signs = [statement.force > 0, sharedTerms(wording, statement).length > 1, nearness >= NEAR.closely];
  return signs.filter(Boolean).length >= 2 ? nearness : 0;
}

/** From 0, for no word in common, to 1. It does not see a "not". */
function nearnessOf(wording: Wording, statement: Statement): number {
  return coveredBy(wording, statement) * onTopic(wording, statement) ** 0.25;
}

/** The statement that says it best, if any says it. One that insists comes before one that only tells how. */
export function findSaying(wordings: Wording[], statements: Statement[]): Statement | undefined {
  const most = Math.max(COMMON.least, COMMON.share * statements.length);
  const isTelling = memoize((term: string) => statements.filter(({ terms }) => terms.has(term)).length <= most);
  const matches = wordings.flatMap((wording) =>
    statements
      .filter((statement) => says(statement, wording, isTelling))
      .map((statement) => ({ statement, rank: nearnessOf(wording, statement) + statement.force })),
  );
  return matches.sort((a, b) => b.rank - a.rank)[0]?.statement;
}

function says(statement: Statement, wording: Wording, isTelling: (term: string) => boolean): boolean {
  if (coveredBy(wording, statement) < MIN_COVERED) return false;
  const topic = onTopic(wording, statement);
  const shared = sharedTerms(wording, statement);
  // A fact, or a single word in common, is enough only where the statement holds hardly anything else.
  const isSure = statement.force > 0 && wording.core.size > 1;
  if (
    topic < (isSure ? MIN_ON_TOPIC : MIN_COVERED) ||
    (statement.force === 0 && (shared.length < 2 || wording.isRough))
  )
    return false;
  if (topic < 1 && !shared.some(isTelling)) return false;
  const obstacle = findObstacle(asLesson(wording.text), asLesson(statement.text));
  // A seeming substitution ("pnpm" for "npm") is none if the missing word stands in the heading.
  const isThere = (term: string): boolean => statement.terms.has(term) || statement.contextTerms.has(term);
  return !obstacle || (obstacle === 'substitution' && [...wording.core.keys()].every(isThere));
}

function sharedTerms({ core }: Wording, { terms }: Statement): string[] {
  return [...core.keys()].filter((term) => terms.has(term));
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
