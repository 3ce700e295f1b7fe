// The one tokeniser. All that compares, groups or searches texts starts from its terms.

import { stemmer as stemRussian } from '@orama/stemmers/russian';
import { stem as stemEnglish } from 'porter2';
import { memoize } from '../core/memoize.js';
import { COURTESIES, EVERYDAY_TERMS, PHRASES, STOP_WORDS, SYNONYMS } from './vocabulary.js';

/** Raise it when the terms of any text change. Whatever was stored of them is then worked out again. */
export const TERMS_VERSION = 2;

/** Snowball takes "international" down to "intern", as it does "internal". No true ending is longer than this. */
const MAX_ENDING_CHARS = 5;
const MAX_WORD_CHARS = 40;
const MAX_COURTESY_CHARS = 48;
const MAX_REMEMBERED = 50_000;
/** Thai, kana, Han and Hangul. These are ranges and not Unicode classes, which take a hook too long to compile. */
const UNSPACED = '\u0e00-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3';
const LETTERS = 'a-z0-9\u00df-\u00f6\u00f8-\u02af\u0300-\u060b\u0620-\u0963\u0966-\u0dff\u10a0-\u10ff\u1e00-\u1fff';
const RUN = new RegExp(`[${UNSPACED}]+|[${LETTERS}]+`, 'g');

// The word lists are read on first use, since the hooks around a tool call load this file and need none of them.
const listOf = memoize((words: string) => new Set(words.split(/\s+/)));
let synonyms: Map<string, string> | undefined;
const known = new Map<string, string>();
let segmenter: Intl.Segmenter | undefined;

/** In order and with repeats: lower case, stemmed, and without stop words. */
export function termsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => termOf(word) || []);
}

export function wordsOf(text: string): string[] {
  const lower = (/[^\0-~]/.test(text) ? text.normalize('NFKC') : text).toLowerCase();
  return (joinPhrases(lower).match(RUN) ?? []).flatMap((run) => (isUnspaced(run) ? splitUnspaced(run) : run));
}

/** Empty for a stop word. */
export function termOf(word: string): string {
  let term = known.get(word);
  if (term === undefined) {
    if (known.size >= MAX_REMEMBERED) known.clear();
    term = listOf(STOP_WORDS).has(word) ? '' : stemOf(plainFormOf(word));
    known.set(word, term);
  }
  return term;
}

export function isEveryday(term: string): boolean {
  return listOf(EVERYDAY_TERMS).has(term) || /^\d{1,2}$|^[a-z]$/.test(term);
}

/** "Thanks a lot", "ok, go ahead", "2": it holds nothing that could be learned. */
export function isCourtesy(text: string): boolean {
  if (text.length > MAX_COURTESY_CHARS) return false;
  const words =
    text
      .toLowerCase()
      .replace('no problem', '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const known = listOf(COURTESIES);
  // Chinese and Japanese write such words with nothing between them. Each is taken out, the longest first.
  const isMadeOf = (run: string): boolean => {
    const parts = isUnspaced(run) ? [...known].filter(isUnspaced).sort((a, b) => b.length - a.length) : [];
    return known.has(run) || parts.reduce((rest, word) => rest.replaceAll(word, ' '), run).trim() === '';
  };
  return /^\d$/.test(words.join(' ')) || words.every(isMadeOf);
}

/** The terms that tell one lesson from another. */
export function conceptsOf(text: string): string[] {
  return termsOf(text).filter((term) => !isEveryday(term) || /\d/.test(term));
}

export function isUnspaced(word: string): boolean {
  return word >= '\u3041' || (word >= '\u0e00' && word < '\u0f00');
}

/** For a text that is compared with one in spaced scripts only, which then need not wait for the dictionary. */
export function withoutUnspaced(text: string): string {
  return /[^\0-~]/.test(text) ? joinPhrases(text).replace(new RegExp(`[${UNSPACED}]+`, 'g'), ' ') : text;
}

function joinPhrases(text: string): string {
  return PHRASES.reduce((rest, [phrase, word]) => rest.replace(phrase, word), text);
}

/** Only these scripts need a dictionary, and loading it takes as long as all the rest of a hook. */
function splitUnspaced(run: string): string[] {
  // A Korean word is a stem of about two syllables, then particles.
  if (run >= '\uac00') return [run.slice(0, 2)];
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  // Japanese writes its grammar in hiragana.
  return Array.from(segmenter.segment(run), ({ segment }) => segment.replace(/[\u3041-\u3096]+/g, '')).filter(Boolean);
}

function plainFormOf(word: string): string {
  synonyms ??= new Map(
    SYNONYMS.split('\n').flatMap((line) =>
      line.split(' ').map((each, _, [first = each]): [string, string] => [each, first]),
    ),
  );
  const bases = [
    word,
    word.replace(/(?:s|ed|ing)$/, ''),
    word.replace(/(?:ed|ing)$/, 'e'),
    word.replace(/ie[sd]$/, 'y'),
  ];
  return bases.map((base) => synonyms?.get(base)).find(Boolean) ?? word;
}

function stemOf(word: string): string {
  if (word.length > MAX_WORD_CHARS || /\d/.test(word)) return word;
  if (/^[а-яё]+$/.test(word)) return stemRussian(word.replaceAll('ё', 'е'));
  if (!/^[a-z]+$/.test(word)) return word;
  // Snowball leaves the plural on an acronym, as in "PDFs".
  if (/^[^aeiouy]{2,}[^aeiouys]s$/.test(word)) return word.slice(0, -1);
  const [stem, least] = [stemEnglish(word), word.replace(/s$/, '').length - MAX_ENDING_CHARS];
  return stem.length < least ? word.slice(0, least) : stem;
}
