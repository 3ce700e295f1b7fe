import type { UserSaid } from '../../core/event.js';
import type { MomentLine, Outcome, Step } from '../../core/moment.js';
import { ends, excerpt, head, tail } from '../../text/cut.js';
import type { OpenTask, SegmentState } from './state.js';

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

const REQUEST_CHARS = 300;
const STEP_CHARS = 200;
const ERROR_CHARS = 100;
const PRIORITY = { base: 14, perProgram: 2, maxPrograms: 8, success: 8, meh: 0, failure: -2 };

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

/** The digest of a substantial task. */
export function procedure(task: OpenTask, outcome: Outcome): { lines: MomentLine[]; priority: number } {
  const lines: MomentLine[] = task.request ? [[task.asked ? 'asked' : 'task', ends(task.request, REQUEST_CHARS)]] : [];
  lines.push(...task.steps.map(stepLine));
  if (task.closingWords) lines.push(['agent', task.closingWords]);
  // Varied commands make a procedure. Reading and editing alone do not.
  const commands = task.steps.filter((step) => step.kind === 'command');
  const programs = new Set(commands.map((step) => step.text.split(' ', 2).join(' '))).size;
  const variety = PRIORITY.perProgram * Math.min(programs, PRIORITY.maxPrograms);
  return { lines, priority: PRIORITY.base + variety + PRIORITY[outcome] };
}

function stepLine(step: Step): MomentLine {
  const text = head(step.text, STEP_CHARS);
  if (step.error) return ['failed', `${text} → ${head(step.error, ERROR_CHARS)}`];
  return [step.kind === 'edit' ? 'edited' : 'ran', text];
}
