// Recognises a correction with no model: the user says again, in nearly the same words, what a lesson quotes.
import type { Lesson } from '../../state/generated/lesson.js';
import { groupBy } from '../model/group.js';
import { termsOf } from '../text/terms.js';

const NOT = 'not';
const NEGATION = /\b(?:do ?n['’]?t|do not|never|no longer|stop|avoid|instead of|rather than)\b|n['’]t\b/g;
/** What people put before a correction, the more so the second time. */
const LEAD_IN =
  /^(?:\W*(?:(?:no|nope|stop|wait)(?=\s*[^\w\s])|(?:ugh|hey|again|remember|as i said|i (?:already )?(?:told you|said)(?: to)?)\b))+/;
const FILLER = new Set('a an the please always just only here again we you should must to'.split(' '));
const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])|⏎/;
const CLAUSE_END = /[,;:，；、]|\s[-–—]+\s|\bbut\b/;
const QUESTION = /[?？]\s*$/;
const REPROACH = /\bwhy\b.*\byou\b|\b(?:can|could|would|will) you\b/i;
/** In scripts without spaces, the ban is glued to what it bans. */
const GLUED_NEGATION = /^(?:不要|不用|不.|别.|禁止)$/;
const MIN_TITLE_WORDS = 2;
/** A quote that shares no word with its lesson, as in another language, must be long enough to be telling. */
const MIN_UNRELATED_WORDS = 5;

export interface Phrase {
  lesson: Lesson;
  words: string[];
  isQuestion: boolean;
}

interface Word {
  text: string;
  /** An earlier word of its clause turns it round. */
  negated: boolean;
  asked: boolean;
}

/** A quote counts as a whole, and so does each of its sentences that holds half of the lesson's title. */
export function phrasesOf(lesson: Lesson, quotes: string[]): Phrase[] {
  const own = new Set(termsOf([lesson.title, lesson.description, lesson.body].join('\n')));
  const title = new Set(termsOf(lesson.title));
  const statesTitle = (sentence: string): boolean =>
    new Set(termsOf(sentence).filter((term) => title.has(term))).size >= Math.max(MIN_TITLE_WORDS, title.size / 2);
  const texts = quotes.flatMap((quote) => [quote, ...quote.split(SENTENCE_END).filter(statesTitle)]);
  const phrases = texts.flatMap((text) => {
    const words = wordsOf(text).map((word) => word.text);
    const isRelated = words.some((word) => word !== NOT && own.has(word));
    const isTelling = isRelated || words.length >= MIN_UNRELATED_WORDS;
    return isTelling ? [{ lesson, words, isQuestion: /[?？]/.test(text) }] : [];
  });
  return [...new Map(phrases.map((phrase) => [phrase.words.join(' '), phrase])).values()];
}

/** Returns a function that gives the lessons that a message repeats. Its cost hardly grows with their number. */
export function createMatcher(phrases: Phrase[]): (message: string) => Lesson[] {
  const byWords = groupBy(phrases, ({ words }) => words.join(' '));
  const starts = groupBy(
    phrases.filter(({ words }) => words.length > 1),
    ({ words }) => `${words[0]} ${words[1]}`,
  );
  const lengths = new Map(
    [...starts].map(([start, group]) => [start, new Set(group.map(({ words }) => words.length))]),
  );
  return (message) => {
    const words = wordsOf(message);
    const texts = words.map((word) => word.text);
    // "No, pnpm here" comes to one word, which tells only if the message holds no other.
    if (words.length === 1)
      return words[0]?.asked ? [] : (byWords.get(texts.join(' ')) ?? []).map(({ lesson }) => lesson);
    const found = new Set<Lesson>();
    for (const [index, { text, negated, asked }] of words.entries()) {
      if (negated) continue;
      for (const length of lengths.get(`${text} ${texts[index + 1]}`) ?? []) {
        for (const phrase of byWords.get(texts.slice(index, index + length).join(' ')) ?? [])
          if (!asked || phrase.isQuestion) found.add(phrase.lesson);
      }
    }
    return [...found];
  };
}

function wordsOf(message: string): Word[] {
  return message.split(SENTENCE_END).flatMap((sentence) => {
    const asked = QUESTION.test(sentence) && !REPROACH.test(sentence);
    const plain = sentence.toLowerCase().replace(LEAD_IN, '').replace(NEGATION, ` ${NOT} `);
    return plain.split(CLAUSE_END).flatMap((clause) => {
      const texts = clause.split(/[\0-/:-@[-`{-~]+/).flatMap(readWord);
      const turn = texts.findIndex((text) => text === NOT || GLUED_NEGATION.test(text));
      // "Why didn't you use pnpm?" asks for it.
      const isTurned = turn >= 0 && !/\bwhy\b.*\bnot\b|\bnot +forget\b/.test(clause);
      return texts.map((text, index) => ({ text, negated: isTurned && index > turn, asked }));
    });
  });
}

/** Search drops words such as "use", without which "use pnpm" would be any mention of pnpm. */
function readWord(word: string): string[] {
  if (!word || FILLER.has(word)) return [];
  const terms = termsOf(word);
  return terms.length > 0 || !/^[a-z]+$/.test(word) ? terms : [word];
}
