// Code, not the model, decides where a quote is from.

import type { Evidence } from '../../../state/generated/candidate.js';
import type { Draft } from '../../../state/generated/draft.js';
import { uniqueBy } from '../../core/group.js';
import { quoteAt } from '../../core/material.js';
import { type Moment, type MomentLine, type Role, renderLines } from '../../core/moment.js';
import { sessionKey } from '../../core/session-key.js';
import { ends, head, squeeze } from '../../text/cut.js';
import { termsOf } from '../../text/terms.js';
import { seenText } from './grounding.js';

const MAX_QUOTES = 12;
const QUOTE_CHARS = 600;
const CONTEXT_CHARS = 3000;
/** In bytes, so that a CJK character counts as about a syllable. */
const DISTINCTIVE_BYTES = 12;
const SHORT_PHRASE_BYTES = 6;
const ROLE_LABEL = /^\W*(?:USER|SCRIPT|ASKED|TASK|AGENT|RAN|DENIED|FAILED|PASSED|EDITED|THEN)(?: \([^)]*\))?:\s*/;
const VOICES: Partial<Record<Role, Evidence['voice']>> = { user: 'user', asked: 'user', script: 'script' };
const COMMAND_ROLES: Role[] = ['ran', 'failed', 'passed'];
/** A command that is less than this share of a person's message is part of a paste, and not something that they said. */
const SAID_SHARE = 0.15;
/** A name: text in code, or a word with a digit, an underscore, or a capital that does not open its sentence. */
const NAME = /`[^`\n]+`|(?<=[\p{L},] )\p{Lu}[\p{L}\p{N}_]+|\b\w*(?:[a-z][A-Z]|[A-Z]{2}|_|[a-z]\d)\w*/gu;
const MIN_NAME_CHARS = 4;

interface Hit {
  moment: Moment;
  line: MomentLine;
}

export interface Verified {
  evidence: Evidence[];
  /** Quotes that are in none of the moments. */
  missing: number;
}

/** Returns a function that finds a draft's quotes among the moments of its call. */
export function createVerifier(moments: Moment[]): (quotes: string[]) => Verified {
  const lines = moments.flatMap((moment) => moment.lines.map((line) => ({ moment, line, letters: squeeze(line[1]) })));
  const locate = (quote: string): Hit[] => {
    const parts = quote
      .split(/…|\.{3}/)
      .map(squeeze)
      .filter(Boolean);
    const hits = lines.filter(
      ({ letters }) => containsInOrder(letters, parts) && isDistinctive(quote, parts.join(''), letters),
    );
    // An agent that repeats the user's words adds no evidence.
    const said: Hit[] = hits.filter(({ line }) => VOICES[line[0]] === 'user');
    const ran = hits.filter(({ line }) => COMMAND_ROLES.includes(line[0]));
    const meant = ran.length > 0 ? said.filter(({ line }) => quote.length >= line[1].length * SAID_SHARE) : said;
    // A request stands in its own moment and in its task's digest, and counts once.
    const own = meant.filter(
      ({ line, moment }) => line[0] === 'user' || !meant.some((other) => other.moment.id === moment.task),
    );
    return own.length > 0 ? own : hits.filter((hit) => !said.includes(hit));
  };

  return (quotes) => {
    const verified: Verified = { evidence: [], missing: 0 };
    for (const quote of quotes.slice(0, MAX_QUOTES)) {
      // A quote may run over several of a moment's lines, which are found one by one.
      const pieces = quote.split(/\s(?=[A-Z]{3,6}: )/).map((piece) => piece.replace(ROLE_LABEL, '').trim());
      const whole = quote.replace(ROLE_LABEL, '').trim();
      const found = (locate(whole).length > 0 ? [whole] : pieces).flatMap((piece) =>
        locate(piece).map((hit) => toEvidence(piece, hit)),
      );
      if (found.length === 0) verified.missing += 1;
      verified.evidence.push(...found);
    }
    return { ...verified, evidence: mergeEvidence([], verified.evidence) };
  };
}

/** Adds what is new. A second quote from one moment is kept unless it overlaps the first. */
export function mergeEvidence(known: Evidence[], added: Evidence[]): Evidence[] {
  const merged = [...known];
  for (const entry of added) {
    const isKnown = merged.some(
      (other) => other.moment === entry.moment && other.voice === entry.voice && overlap(other, entry),
    );
    if (!isKnown) merged.push(entry);
  }
  return merged;
}

export function overlap(a: Evidence, b: Evidence): boolean {
  return a.quote.includes(b.quote) || b.quote.includes(a.quote);
}

function containsInOrder(letters: string, parts: string[]): boolean {
  let position = 0;
  for (const part of parts) {
    const found = letters.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return parts.length > 0;
}

/** "the" is in every moment and proves nothing, but "use pnpm" is a whole lesson. */
function isDistinctive(quote: string, letters: string, lineLetters: string): boolean {
  const size = Buffer.byteLength(letters);
  if (size >= DISTINCTIVE_BYTES || letters.length * 2 >= lineLetters.length) return true;
  return size >= SHORT_PHRASE_BYTES && /\S\s+\S/.test(quote);
}

function toEvidence(quote: string, { moment, line: [role, text] }: Hit): Evidence {
  return {
    // What is stored is always the transcript's text, never the model's spelling of it.
    ...quoteAt(moment, ends(text.includes(quote) ? quote : text, QUOTE_CHARS)),
    moment: moment.id,
    voice: VOICES[role] ?? 'agent',
    context: head(renderLines(moment.lines), CONTEXT_CHARS),
  };
}

/**
 * A model sees many sessions at once, and may write of one that it does not quote. These are the moments, one for
 * each session, that hold a name which the draft uses and its own evidence lacks.
 */
export function borrowedFrom(
  { title, description, trigger, body }: Draft,
  evidence: Evidence[],
  moments: Moment[],
): Moment[] {
  const own = new Set(termsOf(seenText(evidence)));
  const names = termsOf([title, description, trigger, body].join('\n').match(NAME)?.join(' ') ?? '');
  const strange = new Set(names.filter((term) => term.length >= MIN_NAME_CHARS && !own.has(term)));
  if (strange.size === 0) return [];
  const lenders = moments.filter(({ lines }) =>
    lines.some(([, text]) => termsOf(text).some((term) => strange.has(term))),
  );
  return uniqueBy(lenders, sessionKey);
}
