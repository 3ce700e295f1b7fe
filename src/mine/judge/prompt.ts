// What the judge, the rewrite and the replay have in common: one batched question about several lessons.

import type { Evidence } from '../../../state/generated/candidate.js';
import type { Candidate, Mined } from '../../core/candidate.js';
import { isMined } from '../../core/candidate.js';
import { asObject, isObject, type Json } from '../../core/json.js';
import { OWN_PROMPT_MARK } from '../../core/moment.js';
import { getCandidate } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { ends, excerpt } from '../../text/cut.js';
import type { Redact } from '../../text/redact/redact.js';
import { termsOf } from '../../text/terms.js';
import type { Gate } from '../backends/gate.js';
import type { Destination } from '../backends/routes.js';
import { closedObject, jsonValuesIn } from '../reply.js';

/** As many as a draft may quote. */
const MAX_EXCERPTS = 4;
const LEAST_LINE_CHARS = 40;
const TITLE_CHARS = 120;

export interface JudgeContext {
  gate: Gate;
  destination: Destination;
}

export function frame(sections: string[]): string {
  const text = sections.join('\n\n').replace(/<(\/?lessons)/gi, '‹$1');
  return `[${OWN_PROMPT_MARK}]\n<lessons>\n${text}\n</lessons>\nThe lessons end here. Reply with the JSON.`;
}

/** The characters that a prompt with these instructions has for its sections. */
export function roomFor(instructions: string, { gate }: JudgeContext): number {
  return gate.budget.promptChars() - `${instructions}\n\n${frame([])}`.length;
}

/** As many of the first items as fit. One that does not fit even alone is passed over. */
export function takeFitting<T extends { text: string }>(items: T[], room: number): T[] {
  let free = room;
  return items.filter(({ text }) => {
    const fits = text.length + 2 <= free;
    if (fits) free -= text.length + 2;
    return fits;
  });
}

/** Each field is one line, so that none can pose as another lesson. It is redacted again, since patterns get added. */
export function describeLesson(lesson: Candidate, chars: number, redact: Redact): string {
  const line = (text: string, limit: number): string => excerpt(redact(text), Math.ceil(limit), ends);
  return [
    `## lesson ${lesson.id} (${lesson.form === 'command' ? 'command' : lesson.category}, ${lesson.scope}, sessions: ${lesson.occurrences})`,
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

export function listSchema(key: string, fields: Json): Json {
  return closedObject({ [key]: { type: 'array', items: closedObject(fields) } });
}

/** The entries of `{key: [...]}` or of a bare list. Whole entries of a reply that was cut short count too. */
export function entriesIn(reply: string, key: string): Json[] {
  return jsonValuesIn(reply)
    .values.flatMap((value) => asObject(value)[key] ?? value)
    .filter(isObject);
}

/** The candidate as it is now, unless a person has decided on it or changed it while the call was out. */
export function stillAsAsked(store: Store, asked: Mined): Mined | undefined {
  const now = getCandidate(store, asked.id);
  if (!isMined(now)) return undefined;
  const isSame = now.body === asked.body && now.title === asked.title && now.edited === asked.edited;
  return isSame && now.status === 'scratch' && !now.merged_into ? now : undefined;
}
