// `termsOf` compiles Unicode classes for any text that is not ASCII, which takes longer than the rest of a hook.
// This gives the same terms for the common scripts without them.
import { termsOf } from '../text/terms.js';

const ACCENTED = '\u00df-\u00f6\u00f8-\u024f\u0430-\u045f';
const UNSPACED = '\u3041-\u3096\u30a1-\u30fa\u30fc\u4e00-\u9fff\uac00-\ud7a3';
const PUNCTUATION =
  '\u00a1\u00ab\u00bb\u00bf\u2000-\u206f\u2190-\u245f\u2500-\u2775\u3001\u3002\u3008-\u3011\u30fb\ufeff';

export function quickTermsOf(text: string): string[] {
  if (!/[^\t-~]/.test(text)) return termsOf(text);
  const lower = text.toLowerCase().normalize('NFKC');
  const withoutEmoji = lower.replace(/[\ud83d\ud83e][\udc00-\udfef]\ufe0f?/g, ' ');
  if (new RegExp(`[^\\0-~${ACCENTED}${UNSPACED}${PUNCTUATION}]`).test(withoutEmoji)) return termsOf(text);
  return (withoutEmoji.match(new RegExp(`[${UNSPACED}]+|[a-z0-9${ACCENTED}]+`, 'g')) ?? []).flatMap((run) => {
    if (run >= '\u3041') return run.length === 1 ? run : Array.from(run.slice(1), (char, at) => run[at] + char);
    // Stemming only shortens a word, and treats an accented letter as it does a digit.
    return termsOf(run.replace(/[^a-z]/g, '0')).map((stem) => run.slice(0, stem.length));
  });
}
