import { excerpt } from '../cut.js';
import { conceptsOf } from '../terms.js';
import type { RiskFinding } from './lint.js';

const FORBIDS =
  /\b(?:never|do not|don['’]t|(?:must|should|may)(?: not|n['’]t)|avoid|forbidden|prohibited|not allowed)\b|^\W*no\b|❌|不要|禁止|никогда/i;
/** A prohibition stands if another holds this share of its words. */
const KEPT_SHARE = 0.7;
const SHOWN_CHARS = 200;

/** The prohibitions in `removed` that `added` no longer makes. `line` is where `removed` starts. */
export function findLifted(removed: string, added: string, line = 1): RiskFinding[] {
  const kept = new Set(prohibitionsIn(added).flatMap(({ text }) => conceptsOf(text)));
  return prohibitionsIn(removed).flatMap(({ text, at }): RiskFinding[] => {
    const words = conceptsOf(text.replace(FORBIDS, ''));
    if (kept.size > 0 && words.filter((word) => kept.has(word)).length >= KEPT_SHARE * words.length) return [];
    const why = 'The edit takes this prohibition away';
    return [{ label: 'lifts-prohibition', line: line + at, text: excerpt(text, SHOWN_CHARS), why }];
  });
}

/** The items of a list count if what leads up to it forbids. */
function prohibitionsIn(text: string): { text: string; at: number }[] {
  let isBanList = false;
  return text.split('\n').flatMap((line, at) => {
    const isItem = /^\s*(?:[-+*]|\d+[.)]) /.test(line);
    if (line.trim() && !isItem) isBanList = /^#|:\W*$/.test(line) && FORBIDS.test(line);
    const sentences = line.split(/(?<=[.!?;])\s+/);
    return sentences.filter((each) => (isBanList && isItem) || FORBIDS.test(each)).map((each) => ({ text: each, at }));
  });
}
