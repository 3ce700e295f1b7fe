// The digest of a substantial task.
import type { Config } from '../../../state/generated/config.js';
import type { MomentLine, Outcome, Step } from '../../core/moment.js';
import { ends, head } from '../../text/cut.js';
import type { OpenTask } from './state.js';

const REQUEST_CHARS = 300;
const STEP_CHARS = 200;
const ERROR_CHARS = 100;
const PRIORITY = { base: 14, perProgram: 2, maxPrograms: 8, success: 8, meh: 0, failure: -2 };

export function isSubstantial(task: OpenTask, config: Config): boolean {
  return task.tally.toolCalls >= config.min_tool_calls && task.chars >= config.min_segment_chars;
}

export function procedure(task: OpenTask, outcome: Outcome): { lines: MomentLine[]; priority: number } {
  const lines: MomentLine[] = task.request ? [[task.asked ? 'asked' : 'task', ends(task.request, REQUEST_CHARS)]] : [];
  lines.push(...task.steps.map((step) => stepLine(step, STEP_CHARS)));
  if (task.closingWords) lines.push(['agent', task.closingWords]);
  // Varied commands make a procedure. Reading and editing alone do not.
  const commands = task.steps.filter((step) => step.kind === 'command');
  const programs = new Set(commands.map((step) => step.text.split(' ', 2).join(' '))).size;
  const variety = PRIORITY.perProgram * Math.min(programs, PRIORITY.maxPrograms);
  return { lines, priority: PRIORITY.base + variety + PRIORITY[outcome] };
}

function stepLine(step: Step, limit: number): MomentLine {
  const text = head(step.text, limit);
  if (step.error) return ['failed', `${text} → ${head(step.error, ERROR_CHARS)}`];
  return [step.kind === 'edit' ? 'edited' : 'ran', text];
}
