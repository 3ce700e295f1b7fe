import type { UserSaid } from '../../core/event.js';
import type { MomentLine } from '../../core/moment.js';
import { ends, excerpt, head, tail } from '../../text/cut.js';
import { type Feedback, hasStandingCue } from './feedback.js';
import type { SegmentState } from './state.js';

// Context is kept small: every character of it crowds another turn out of the prompt.
const WORDS_CHARS = 600;
export const LAST_WORDS_CHARS = 120;
const LAST_ACTION_CHARS = 60;
const STOPPED_ACTION_CHARS = 140;
const NEXT_CHARS = 60;

const PRIORITY = { stopped: 90, midTurn: 76, followUp: 70, opener: 50, script: 10 };
const BONUS = { complaint: 8, standingCue: 8, oneWord: -22, chosenOption: -15 };

interface Utterance {
  /** Redacted. */
  words: string;
  via: UserSaid['via'];
  /** Redacted. */
  question: string;
  feedback: Feedback;
  /** It opens a headless run. */
  scripted: boolean;
}

export function saidLines({ words, via, question, scripted }: Utterance, state: SegmentState): MomentLine[] {
  const lines: MomentLine[] = [];
  const before = question ? excerpt(question, LAST_WORDS_CHARS, tail) : state.lastWords;
  if (before) lines.push(['agent', before]);
  if (state.lastAction && via !== 'answer') {
    const [role, text] = state.lastAction;
    lines.push([role, head(text, state.stopped ? STOPPED_ACTION_CHARS : LAST_ACTION_CHARS)]);
  }
  return [...lines, [scripted ? 'script' : 'user', saidWords(words)]];
}

export function saidWords(words: string): string {
  return excerpt(words, WORDS_CHARS, ends);
}

/**
 * The order rests on where the words stand in the session, and their wording only moves them a little. The steps are
 * few, so that most turns of a session stay together in one prompt.
 */
export function saidPriority(utterance: Utterance, state: SegmentState): number {
  if (utterance.scripted) return PRIORITY.script;
  const { words, via, feedback } = utterance;
  const bonuses = [
    feedback === 'complaint' ? BONUS.complaint : 0,
    words.length <= WORDS_CHARS && hasStandingCue(words) ? BONUS.standingCue : 0,
    /^\w+\W*$/.test(words) && !state.stopped ? BONUS.oneWord : 0,
    via === 'answer' && words.endsWith('(Recommended)') ? BONUS.chosenOption : 0,
  ];
  return bonuses.reduce((sum, bonus) => sum + bonus, basePriority(via, state));
}

export function nextLine(text: string): MomentLine {
  return ['then', head(text, NEXT_CHARS)];
}

function basePriority(via: UserSaid['via'], state: SegmentState): number {
  if (via === 'denial' || state.stopped) return PRIORITY.stopped;
  if (via === 'mid_turn') return PRIORITY.midTurn;
  return state.underway ? PRIORITY.followUp : PRIORITY.opener;
}
