import { MAX_JUDGED_CHARS } from './value-shape.js';
/** A secret's place in a text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
  kind?: string | undefined;
}

/** One way of recognising secrets. It runs only where one of its triggers stands. */
export interface Rule {
  /** Literals, in which case matters. */
  triggers: readonly string[];
  /**
   * Adds the secrets around the trigger at `at` to `found`, and returns the offset before which it
   * is not to be called again. A rule reads a bounded stretch, or else returns the end of what it
   * read: this is what keeps redaction linear.
   */
  find(text: string, at: number, found: Span[]): number;
}

/** The secret is the last group of `form`, which has the flags `dy`. */
export function createGroupRule(
  triggers: string[],
  form: RegExp,
  isSecret: (head: string) => boolean,
  kind?: string,
): Rule {
  return {
    triggers,
    find(text, at, found) {
      const place = matchAt(form, text, at)?.indices?.at(-1);
      if (!place) return at;
      const [start, end] = place;
      if (isSecret(text.slice(start, Math.min(end, start + MAX_JUDGED_CHARS)))) found.push({ start, end, kind });
      return end;
    },
  };
}

/** Each lower-case word as it is, capitalised, and in capitals. */
export function spellings(...words: string[]): string[] {
  const capitalise = (word: string): string => word.replace(/[a-z]/, (first) => first.toUpperCase());
  return [...new Set(words.flatMap((word) => [word, capitalise(word), word.toUpperCase()]))];
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/**
 * The end of a sticky pattern's match, or `at` without one. The only unbounded patterns are of the
 * form `[class]*`, which V8 runs without growing its backtrack stack (unlike `{n,}` or a group).
 */
export function skip(sticky: RegExp, text: string, at: number): number {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : at;
}

export function readBefore(text: string, at: number, length: number): string {
  return text.slice(Math.max(0, at - length), at);
}

// A literal `\n`, `%3D` or a colour code ends in a letter or digit, yet is no part of the next word.
const WORD_START = /(?<![A-Za-z0-9])|(?<=\\[nrt]|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|%[\da-fA-F]{2}|\[[\d;]{0,20}[mK])/y;

export function startsWord(text: string, at: number): boolean {
  WORD_START.lastIndex = at;
  return WORD_START.test(text);
}
