// Chooses the lessons for one prompt, and lays them out within the budget.

import type { Lesson } from '../../state/generated/lesson.js';
import { renderPointer } from '../agents/forms/skill.js';
import { FORMS } from '../agents/forms/table.js';
import type { LessonsInForce } from '../store/in-force.js';
import type { Recallable } from '../store/lesson-search.js';
import { pastedLinesOf, type Sentence, sentencesOf } from '../text/clauses.js';
import { defuse, withoutContext, wrapContext } from '../text/context.js';
import { bestMatch, cuesOf, FITS, meaningOf } from '../text/meaning.js';
import { bannedIn } from '../text/says.js';
import { isEveryday, isUnspaced, withoutUnspaced } from '../text/terms.js';
import { authorOf } from '../text/typed.js';
import { isAllowedWith, skillsCalledIn } from './skill-limits.js';

const MAX_PROMPT_CHARS = 1200;
const OUTER_SENTENCES = 2;
const MAX_SEARCH_TERMS = 32;
/** Beside a lesson that fits well, one that fits far less is noise. */
const MIN_SHARE_OF_BEST = 0.5;
const MAX_SKILLS = 6;
const MEMORY_SHARE = 0.6;
/** Low enough that code and CJK, which take more tokens, stay within the budget. */
const BYTES_PER_TOKEN = 3;
/** Past 10,000, Claude Code and Codex show the model only a part of a hook's text. */
const MAX_BYTES = 9900;
const HEADING = 'The user approved these lessons from earlier sessions. Follow those that apply to this request.';

interface Fitting {
  lesson: Lesson;
  fit: number;
}

interface Recalled {
  lessons: Fitting[];
  /** The names of those that are skills. */
  named: string[];
  /** Empty if there are no lessons. */
  context: string;
  tokens: number;
}

interface RecallSetting {
  tokens: number;
  /** The ids of lessons that the session has had. */
  given: string[];
  /** The skills that the session has used. Asked for only if a memory is limited by skills. */
  skills(): string[];
}

/** Best first. */
export function findFitting(inForce: LessonsInForce, prompt: string): Fitting[] {
  const text = withoutContext(prompt);
  if (authorOf(text) !== 'person') return [];
  // What a long prompt asks for stands at its start or its end.
  const asked =
    text.length > MAX_PROMPT_CHARS
      ? `${text.slice(0, MAX_PROMPT_CHARS / 2)}\n${text.slice(-MAX_PROMPT_CHARS / 2)}`
      : text;
  const all = sentencesOf(asked);
  const sentences =
    all.length > 2 * OUTER_SENTENCES ? [...all.slice(0, OUTER_SENTENCES), ...all.slice(-OUTER_SENTENCES)] : all;
  const pasted = pastedLinesOf(asked);
  if (sentences.length + pasted.length === 0) return [];
  const isConfirmed = ({ lesson }: Fitting): number => Number(lesson.memory?.confidence === 'confirmed');
  return inForce
    .near(searchTerms([...sentences, ...pasted]))
    .map((lesson) => ({ lesson, fit: Math.max(Number(wasSaid(lesson, asked)), measureFit(lesson, sentences, pasted)) }))
    .filter(({ fit }) => fit >= FITS)
    .sort((a, b) => b.fit - a.fit || isConfirmed(b) - isConfirmed(a));
}

export function recall(fitting: Fitting[], prompt: string, setting: RecallSetting): Recalled {
  let inUse: string[] | undefined;
  const skillsInUse = (): string[] =>
    (inUse ??= [...skillNamesOf(fitting), ...skillsCalledIn(prompt), ...setting.skills()]);
  const allowed = fitting.filter(({ lesson }) => isAllowedWith(lesson, prompt, skillsInUse));
  const least = (allowed[0]?.fit ?? 0) * MIN_SHARE_OF_BEST;
  const wanted = allowed.filter(({ lesson, fit }) => fit >= least && !setting.given.includes(lesson.id));
  // The agent can load a skill by itself, so memories get the room first.
  const memories = wanted.filter(({ lesson }) => FORMS[lesson.form].load !== 'named');
  const skills = wanted.filter((item) => !memories.includes(item)).slice(0, MAX_SKILLS);
  const whole = (lesson: Lesson): string => (FORMS[lesson.form].recall ?? renderPointer)(lesson);

  const room = Math.min(setting.tokens * BYTES_PER_TOKEN, MAX_BYTES) - Buffer.byteLength(wrapContext(HEADING));
  const entries = new Map<Fitting, string>();
  let used = 0;
  const fill = (items: Fitting[], limit: number, render: (lesson: Lesson) => string): void => {
    for (const item of items.filter((each) => !entries.has(each))) {
      const entry = `\n\n${defuse(render(item.lesson)).trim()}`;
      if (used + Buffer.byteLength(entry) > limit) continue;
      used += Buffer.byteLength(entry);
      entries.set(item, entry);
    }
  };
  // What one kind leaves of its share goes to the other. No lesson is cut: half a procedure misleads.
  fill(memories, room * MEMORY_SHARE, whole);
  fill(skills, room, whole);
  fill(memories, room, whole);
  fill([...skills, ...memories], room, renderPointer);

  const lessons = wanted.filter((item) => entries.has(item));
  const context = lessons.length > 0 ? wrapContext(HEADING + lessons.map((item) => entries.get(item)).join('')) : '';
  return {
    lessons,
    named: skillNamesOf(lessons),
    context,
    tokens: Math.ceil(Buffer.byteLength(context) / BYTES_PER_TOKEN),
  };
}

function skillNamesOf(items: Fitting[]): string[] {
  return items.filter(({ lesson }) => FORMS[lesson.form].load === 'named').map(({ lesson }) => lesson.name);
}

function wasSaid({ said = [] }: Lesson, prompt: string): boolean {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s.!⏎]+/g, '');
  return said.some((text) => plain(text) === plain(prompt));
}

function measureFit(
  { name, title, trigger, tags, description, said, cues = [], memory = {} }: Recallable,
  sentences: Sentence[],
  pasted: Sentence[],
): number {
  const { symptom = '' } = memory;
  const isSpaced = !sentences.some(({ terms }) => terms.some(isUnspaced));
  const read = (texts: string[] = []): string[] => (isSpaced ? texts.map(withoutUnspaced) : texts);
  const meaning = meaningOf({
    titles: read([title, name, trigger, symptom, ...tags]),
    details: read([description]),
    said: read(said),
  });
  // A pasted error asks for nothing, but it may be what the lesson is about.
  const fault =
    pasted.length > 0 &&
    meaningOf({
      titles: [
        symptom,
        ...[title, trigger, description].filter((text) => /[Ee]rror|ERR|[Ff]ail|\bE[A-Z]{4}/.test(text)),
      ],
    });
  const fitOf = (sentence: Sentence): number => {
    const { fit, terms } = bestMatch(meaning, sentence);
    const best = Math.max(fit, cues.length > 0 && cuesOf(sentence).some((cue) => cues.includes(cue)) ? FITS : 0);
    return best >= FITS && forbids(sentence, terms, [title, description, ...(said ?? [])]) ? 0 : best;
  };
  return Math.max(0, ...sentences.map(fitOf), ...pasted.map((line) => (fault ? bestMatch(fault, line).fit : 0)));
}

/** "Do not commit this" must not bring the steps for a commit. A lesson that forbids the same still fits. */
function forbids(sentence: Sentence, terms: string[], lesson: string[]): boolean {
  const banned = terms.filter((term) => bannedIn(sentence).has(term));
  const isShared = (own: Sentence): boolean => banned.some((term) => bannedIn(own).has(term));
  return (
    banned.length > 0 && sentence.clauses.some(({ isOrder }) => isOrder) && !lesson.flatMap(sentencesOf).some(isShared)
  );
}

/** The terms worth looking up: telling ones before everyday ones, and from both ends inwards. */
function searchTerms(sentences: Sentence[]): string[] {
  const terms = sentences.flatMap((sentence) => sentence.terms);
  const inwards = terms.map((_, at) => terms[at % 2 ? terms.length - (at + 1) / 2 : at / 2] as string);
  return [...new Set(inwards)].sort((a, b) => Number(isEveryday(a)) - Number(isEveryday(b))).slice(0, MAX_SEARCH_TERMS);
}
