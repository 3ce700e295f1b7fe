// How much a word says. How rare it is among a handful of lessons says nothing, so fixed lists stand in for that.
import { quickTermsOf } from './words.js';

const EVERYDAY_WEIGHT = 0.35;

/** These two lists hold stems, as `termsOf` gives them. */
const FILLER = new Set(
  `about after again all also am because before could d did don each ever etc get got had he here just let lik ll look m
  mak may mor need never no not now off ok onc one onl other out over re s sam she som someth sur t tell thank thos too
  under unless up ve ver wan want wer wher who why without won would yes`.split(/\s+/),
);
export const EVERYDAY = new Set(
  `add app build call chang check class cod command config creat data edit error explain fail fil find first fix func
  function handl help issu keep key lin list local main messag method mov nam new open pag problem project put read
  remov repo run script see set show start stor string tak task test text thing tim try typ updat user valu way work
  writ branch context current default featur follow github implement json mod plan result review step`.split(/\s+/),
);

export function wordsOf(text: string): string[] {
  return quickTermsOf(text).filter((term) => !FILLER.has(term));
}

/** Joins what the index's light stemming keeps apart, such as "migrate" and "migration". */
export function rootOf(term: string): string {
  return term.length < 8 ? term : term.replace(/(?<=[ts])ion$|ment$/, '');
}

/** Scripts without spaces come as overlapping pairs, so one word may be several terms. */
export function isPair(term: string): boolean {
  return term >= '\u0e00' && /^[\u0e00-\u0e7f\u3040-\ud7ff]/.test(term);
}

export function weightOf(term: string): number {
  if (!isPair(term)) return EVERYDAY.has(term) || /^\d{1,2}$|^.$/.test(term) ? EVERYDAY_WEIGHT : 1;
  if (/[\u3040-\u309f的了是在个这我你把和吗]/.test(term)) return 0.1;
  if (/[\u0e00-\u0e7f\u30a0-\u30ff]/.test(term)) return 0.25;
  return 0.5;
}
