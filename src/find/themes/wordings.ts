// The ways in which the user has put a theme.

import { groupBy } from '../../core/group.js';
import type { Theme, ThemeTurn, Turn } from '../../core/theme.js';
import { hasStandingCue, readFeedback } from '../../read/segment/feedback.js';
import { readSentence, withoutChatter } from '../../text/clauses.js';
import { bannedIn } from '../../text/says.js';

/** It says how the work is to be done, and names no job. */
const MANNER = /^(?:use|prefer|keep|be|only|avoid|follow|make sure|ensure)\b|^(?:用|使用|保持|记得|确保)/i;

/** To report a failure is to wish that the agent had looked. */
const FAULT = /\b(?:fail\w*|broken|miss\w+|forgot)\b/i;

interface Wording<T> {
  text: string;
  /** Oldest first. */
  turns: T[];
}

/** The same for turns that must get the same answer. A refusal means nothing without what it refused. */
export function wordingKey(turn: Pick<Turn, 'words' | 'lines'>): string {
  return `${fold(turn.words)}\n${refusedIn(turn)}`;
}

/** What the agent was doing when the user stopped it, or ''. */
export function refusedIn({ lines }: Pick<Turn, 'lines'>): string {
  return lines.find(([role]) => role === 'denied')?.[1] ?? '';
}

/** The commonest first, and then the shortest, since that says least besides the theme. */
export function wordingsOf<T extends Pick<ThemeTurn, 'quote'>>(turns: T[]): Wording<T>[] {
  return [...groupBy(turns, ({ quote }) => fold(quote)).values()]
    .map((same) => ({ text: same.at(-1)?.quote ?? '', turns: same }))
    .sort((a, b) => b.turns.length - a.turns.length || a.text.length - b.text.length);
}

/** For a theme that no model has sorted. */
export function kindOf(label: string): Theme['kind'] {
  const { clauses } = readSentence(label);
  return statesRule(label) ||
    readFeedback(label) === 'complaint' ||
    (FAULT.test(label) && !clauses[0]?.terms.includes('fix'))
    ? 'wish'
    : 'request';
}

/** Whether these words can stand as a rule: they forbid something, or say how things are always to be done. */
export function statesRule(label: string): boolean {
  const sentence = readSentence(label);
  return bannedIn(sentence).size > 0 || hasStandingCue(label) || MANNER.test(withoutChatter(label));
}

/** Only case, spacing and a closing mark are ignored: "1.0" is not "10", and a question is no order. */
function fold(words: string): string {
  return words
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[ .!。！]+$/, '');
}
