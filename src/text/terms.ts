const STOP_WORDS = new Set(
  `a an and any are as at be been but by can do does for from has have how i if in into is it its me my of on or our
   so than that the their them then there these they this to us use used using was we were what when which while will
   with you your should must always please`.split(/\s+/),
);
/** Scripts that are written without spaces between words. */
const UNSPACED = '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}';

let patterns: { word: RegExp; unspaced: RegExp } | undefined;

/** The words of a text, for search and comparison: lower case, stemmed lightly, CJK as overlapping pairs. */
export function termsOf(text: string): string[] {
  const lower = text.toLowerCase();
  // Unicode classes take milliseconds to compile, which plain ASCII need not pay.
  if (!/[^\t-~]/.test(lower)) return (lower.match(/[a-z0-9]+/g) ?? []).flatMap(wordTerms);
  patterns ??= {
    word: new RegExp(`(?:(?=\\p{L})[${UNSPACED}]\\p{M}*)+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}]\\p{M}*)+`, 'gu'),
    unspaced: new RegExp(`^[${UNSPACED}]`, 'u'),
  };
  const { word, unspaced } = patterns;
  return (lower.normalize('NFKC').match(word) ?? []).flatMap((run) =>
    unspaced.test(run) ? pairsOf(run) : wordTerms(run),
  );
}

function wordTerms(word: string): string[] {
  if (STOP_WORDS.has(word)) return [];
  if (word.length <= 3) return [word];
  const stem = word.replace(/(?<=...)(?:ies|ing|ed|es|(?<!s)s|e|y)$/, '');
  return [stem.length > 3 ? stem.replace(/([b-df-hj-np-tv-z])\1$/, '$1') : stem];
}

function pairsOf(run: string): string[] {
  const chars = [...run];
  return chars.length === 1 ? chars : chars.slice(1).map((char, index) => chars[index] + char);
}
