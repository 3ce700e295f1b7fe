import type { UserSaid } from '../../core/event.js';
import type { MomentLine } from '../../core/moment.js';
import { ends, excerpt, head, tail } from '../../text/cut.js';
import type { SegmentState } from './state.js';

// Context is kept small: every character of it crowds another turn out of the prompt.
const WORDS_CHARS = 600;
export const LAST_WORDS_CHARS = 120;
const LAST_ACTION_CHARS = 60;
const STOPPED_ACTION_CHARS = 140;
const NEXT_CHARS = 60;

interface Utterance {
  /** Redacted. */
  words: string;
  via: UserSaid['via'];
  /** Redacted. */
  question: string;
}

export function saidLines({ words, via, question }: Utterance, state: SegmentState): MomentLine[] {
  const lines: MomentLine[] = [];
  const before = question ? excerpt(question, LAST_WORDS_CHARS, tail) : state.lastWords;
  if (before) lines.push(['agent', before]);
  if ((state.lastAction || state.stopped) && via !== 'answer') {
    const [role, text] = state.lastAction ?? ['denied', 'its reply'];
    lines.push([state.stopped ? 'denied' : role, head(text, state.stopped ? STOPPED_ACTION_CHARS : LAST_ACTION_CHARS)]);
  }
  return [...lines, ['user', saidWords(words)]];
}

export function saidWords(words: string): string {
  return excerpt(words, WORDS_CHARS, ends);
}

export function nextLine(text: string): MomentLine {
  return ['then', head(text, NEXT_CHARS)];
}
