// What the judge, the rewrite and the replay have in common: one batched question about several lessons.

import type { Evidence } from '../../../state/generated/candidate.js';
import { type Candidate, isMined, type Mined } from '../../core/candidate.js';
import type { Json } from '../../core/json.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { ends, excerpt } from '../../text/cut.js';
import type { Redact } from '../../text/redact/redact.js';
import { termsOf } from '../../text/terms.js';
import { ask } from '../backends/ask.js';
import type { Gate, Sent } from '../backends/gate.js';
import type { Destination } from '../backends/routes.js';
import { closedObject, frame, listOf, type Part, roomFor, sizeOf, takeFitting } from '../prompt.js';
import { entriesIn, readReply } from '../reply.js';

/** As many as a draft may quote. */
const MAX_EXCERPTS = 4;
const LEAST_LINE_CHARS = 40;
const TITLE_CHARS = 120;

export interface JudgeContext {
  gate: Gate;
  destination: Destination;
}

export interface LessonPart extends Part {
  lesson: Mined;
}

interface LessonQuestion<Answer> {
  purpose: string;
  instructions: string;
  /** The reply's list, and the fields that each entry has besides the lesson's id. */
  key: string;
  fields: Json;
  /** A reply may leave out every lesson. */
  mayBeEmpty?: boolean;
  preface?: Part[];
  parts: LessonPart[];
  /** From the entries for one lesson. */
  read(entries: Json[], lesson: Mined): Answer | undefined;
  /** Not called for a lesson that a person has decided on or changed while the call was out. */
  apply(lesson: Mined, answer: Answer): void;
}

/** Asks about as many of the lessons as fit one prompt. `asked` is null if none does. */
export async function askAboutLessons<Answer>(
  { purpose, instructions, key, fields, preface = [], mayBeEmpty, parts, read, apply }: LessonQuestion<Answer>,
  { gate, destination }: JudgeContext,
): Promise<{ asked: Sent | null; shown: string[] }> {
  const fitting = takeFitting(parts, roomFor(instructions, gate.budget.promptChars()) - sizeOf(preface));
  const shown = fitting.map(({ lesson }) => lesson.id);
  if (shown.length === 0) return { asked: null, shown };
  const { text: input, material } = frame('lessons', [...preface, ...fitting]);
  const parse = (text: string): [Mined, Answer][] | null => {
    const reply = readReply(text, key);
    const answers = fitting.flatMap(({ lesson }): [Mined, Answer][] => {
      const own = entriesIn(reply, key).filter(({ id }) => String(id) === lesson.id);
      const answer = read(own, lesson);
      return answer === undefined ? [] : [[lesson, answer]];
    });
    return answers.length > 0 || (mayBeEmpty && reply.lists[key]) ? answers : null;
  };
  const accept = (answers: [Mined, Answer][]): void => {
    for (const [lesson, answer] of answers) {
      const current = stillAsAsked(gate.store, lesson);
      if (current) apply(current, answer);
    }
  };
  const schema = closedObject({ [key]: listOf({ id: { type: 'string', enum: shown }, ...fields }) });
  const question = { purpose, instructions, input, material, schema, moments: [], optional: true, parse, accept };
  return { asked: await ask(destination, question, gate), shown };
}

/** Each field is one line, so that none can pose as another lesson. It is redacted again, since patterns get added. */
export function describeLesson(lesson: Candidate, chars: number, redact: Redact): string {
  const line = (text: string, limit: number): string => excerpt(redact(text), Math.ceil(limit), ends);
  return [
    `\n## lesson ${lesson.id} (${lesson.form === 'command' ? 'command' : lesson.category}, ${lesson.scope}, sessions: ${lesson.occurrences})`,
    `title: ${line(lesson.title, TITLE_CHARS)}`,
    `description: ${line(lesson.description, chars * 0.25)}`,
    `body: ${line(lesson.body, chars * 0.75)}`,
  ].join('\n');
}

/** As much of the excerpts as fits: the quoted lines first, then those that say most about the lesson's body. */
export function describeEvidence({ evidence, body }: Candidate, chars: number, redact: Redact): string {
  const rank = (entry: Evidence, index: number): number =>
    2 * Number(evidence.findIndex(({ quote }) => quote === entry.quote) === index) + Number(entry.voice === 'user');
  const ranked = evidence.map((entry, index) => ({ entry, rank: rank(entry, index) })).sort((a, b) => b.rank - a.rank);
  const moments = [...new Set(ranked.map(({ entry }) => entry.moment))].slice(0, MAX_EXCERPTS);
  const words = new Set(termsOf(body));
  let free = chars;
  return moments
    .map((moment, index) => {
      const entries = evidence.filter((entry) => entry.moment === moment);
      const text = `excerpt: ${chooseLines(entries, words, Math.floor(free / (moments.length - index)), redact)}`;
      free -= text.length;
      return text;
    })
    .join('\n');
}

function chooseLines(entries: Evidence[], words: Set<string>, chars: number, redact: Redact): string {
  const quotes = entries.map(({ quote }) => redact(quote));
  const bare = entries.map(({ voice = 'agent' }, index) => `${voice.toUpperCase()}: ${quotes[index]}`);
  const all = entries[0]?.context ? redact(entries[0].context).split('\n') : [];
  const lines = [...all, ...bare.filter((_, index) => !all.some((line) => line.includes(quotes[index] ?? '')))].map(
    (line) => {
      const quote = quotes.find((each) => line.includes(each));
      const shared = new Set(termsOf(line).filter((term) => words.has(term))).size;
      // A line that is too long for its share is cut down to its label and its quote.
      const text = quote && line.length > chars / quotes.length ? `${line.split(': ', 1)[0]}: …${quote}…` : line;
      return {
        text: excerpt(text, Math.max(LEAST_LINE_CHARS, Math.floor(chars / (quote ? quotes.length : 2))), ends),
        worth: quote ? 1e6 : shared,
      };
    },
  );
  const chosen = takeFitting(
    [...lines].sort((a, b) => b.worth - a.worth),
    Math.max(chars, LEAST_LINE_CHARS + 2),
  );
  return lines
    .filter((line) => chosen.includes(line))
    .map(({ text }) => text)
    .join(' ¶ ');
}

function stillAsAsked(store: Store, asked: Mined): Mined | undefined {
  const now = getCandidate(store, asked.id);
  if (!isMined(now)) return undefined;
  const isSame = now.body === asked.body && now.title === asked.title && now.edited === asked.edited;
  return isSame && now.status === 'scratch' && !now.merged_into ? now : undefined;
}
