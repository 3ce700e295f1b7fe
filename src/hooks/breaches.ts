// Checks a reply against the response guards.
import type { ResponseGuard } from '../../state/generated/candidate.js';
import type { Breach } from '../../state/generated/session.js';
import type { Guarded } from '../store/in-force.js';
import { holdsTerm } from './terms-in-text.js';

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}|~{3,})(.*)$/;
/** A full stop ends a sentence only before a space, so that a file's name does not. */
const SENTENCE_END = /\n|(?<=[.!?])(?<!\b(?:e\.g|i\.e)\.) |(?<=[。！？])/;

export function findBreaches(guards: Guarded[], reply: string): Breach[] {
  const lines = comparable(withoutCode(reply));
  const prose = lines.replace(/\s+/g, ' ');
  return guards.flatMap(({ id, guard }) => {
    const terms = termsUsed(guard, lines, prose);
    return terms.length > 0 ? { id, terms } : [];
  });
}

/** `prose` is `lines` without its line breaks, since a phrase may be wrapped. */
function termsUsed(guard: ResponseGuard, lines: string, prose: string): string[] {
  const { forbidden_terms: forbidden = [], strict_terms: strict = [] } = guard;
  const holds = (text: string, term: string): boolean => holdsTerm(text, comparable(term).trim());
  const used = [...new Set([...forbidden, ...strict])].filter((term) => holds(prose, term));
  if (guard.mode === 'forbidden_terms' || used.length === 0) return used;
  const { gap_markers: gaps = [], evidence_markers: evidence = [] } = guard;
  const unexcused = lines
    .split(SENTENCE_END)
    .filter((sentence) => ![gaps, evidence].every((markers) => markers.some((marker) => holds(sentence, marker))))
    .join(' ');
  return used.filter((term) =>
    holds(strict.some((each) => comparable(each) === comparable(term)) ? prose : unexcused, term),
  );
}

function withoutCode(reply: string): string {
  let fence = '';
  const lines = reply.split(/\r?\n/).map((line) => {
    const [, marks = '', rest = ''] = FENCE.exec(line.slice(0, 200)) ?? [];
    const wasInside = fence !== '';
    if (!fence && marks && !rest.includes('`')) fence = marks;
    else if (fence && marks.startsWith(fence) && !rest.trim()) fence = '';
    // Replace a code span with a placeholder, so that the words on either side do not form a phrase.
    return wasInside || fence ? '' : line.replace(/(?<!`)(`{1,8})(?!`).*?(?<!`)\1(?!`)/g, '\ufffc');
  });
  return lines.join('\n');
}

function comparable(text: string): string {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[^\S\n]+/g, ' ');
}
