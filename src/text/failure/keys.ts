// When two failures are the same one. The list of mistakes and the hooks share this.
import { digest } from '../../core/digest.js';
import { type Attempt, bareValue, type Failed, firstLine, isPath, namedIn, suspectsOf, tokensOf } from './attempt.js';

const ID_CHARS = 8;
/** What a client adds after its first sentence is advice, and changes with its version. */
const AFTER_FIRST_SENTENCE = /(?<=\p{L}{2})\. \p{Lu}.*/u;
/** Each shell puts its own name and a line number before the same complaint. */
const NOISE = /^(?:(?:ba|z|da|k)?sh|eval|line)$|\d{4}|^[\da-f]{7,}$|@|REDACTED/;
const QUOTED = /(["'`])[^"'`]*\1|[‘“„«][^’”“»]*[’”“»]/g;

export interface Key {
  id: string;
  attempt: Attempt;
}

/**
 * `narrow` keys ignore paths and numbers. `wide` keys also ignore names, for an error that has another each time. An
 * error that names no word of its command says little alone, so it has a key for each command that may have given it.
 */
export function keysOf(failure: Failed): { narrow: Key[]; wide: Key[] } {
  const { tool, error } = failure;
  const sentence = firstLine(error).replace(AFTER_FIRST_SENTENCE, '');
  const suspects = suspectsOf(failure);
  const keys = (partsOf: (attempt: Attempt) => string[]): Key[] =>
    suspects.map((attempt) => ({ attempt, id: digest('mistake', ...partsOf(attempt)).slice(0, ID_CHARS) }));
  return {
    narrow: keys((attempt) => {
      const named = tool ? [] : namedIn(error, attempt);
      // A missing script, or a file that is looked for again and again, is a mistake of its own.
      const isSought = (word: string): boolean =>
        isPath(word) && (attempt.kind === 'look' || word === attempt.words[0]);
      const file = (tool ? fileOf(attempt) : named.find(isSought)) ?? '';
      return [patternOf(sentence, []), named.length > 0 ? '' : attempt.job, file.split(/[/\\=]/).at(-1) ?? ''];
    }),
    wide: keys(({ words, job }) => {
      const operands = words.filter((word) => !word.startsWith('-') && !job.split(' ').includes(word));
      const pattern = patternOf(sentence.replace(QUOTED, ' '), tokensOf(operands.map(bareValue).join(' ')));
      return [pattern, tool ? '' : job, 'wide'];
    }),
  };
}

export function fileOf({ words }: Attempt): string | undefined {
  return words.find((word) => /^\w*(?:path|file)=/i.test(word));
}

function patternOf(sentence: string, ignored: string[]): string {
  const words = tokensOf(sentence).filter((word) => !isPath(word) && !NOISE.test(word) && !ignored.includes(word));
  return [...new Set(words.map((word) => word.toLowerCase().replace(/\d+/g, '')).filter(Boolean))].sort().join(' ');
}
