// One candidate on the screen. Risks and warnings come last, so that they stay in view when the card is long.

import type { InstallPreview } from '../lessons/review/preview.js';
import type { CandidateView } from '../lessons/review/queue.js';
import { excerpt, plural } from '../text/cut.js';
import { describeDoubts, describeMemory, describeSource } from './candidate-text.js';
import { describeText, remarksOn } from './lesson-text.js';
import { say } from './output.js';
import { titleCell } from './wording.js';

const SHOWN_QUOTES = 3;
const QUOTE_CHARS = 300;
const MAX_RULE_WIDTH = 100;
/** The fields of a memory that the previewed text holds. */
const IN_THE_TEXT = ['symptom', 'root_cause', 'fix', 'verification'];

export function showCard(candidate: CandidateView, preview: InstallPreview, position: string): void {
  const { title, kind, category, occurrences, score, evidence } = candidate;
  const width = Math.min(process.stdout.columns || 80, MAX_RULE_WIDTH);
  say(`\n${`── ${position} `.padEnd(width, '─')}`, 'dim');
  say(titleCell(title), 'bold');
  const facts = [kind === 'proposal' ? kind : category, occurrences > 0 && plural(occurrences, 'session')];
  say(`${[...facts, score && `score ${score.composite.toFixed(2)}`].filter(Boolean).join(' · ')}\n`, 'dim');
  if (candidate.written_note) say(`${candidate.written_note}\n`, 'yellow');
  for (const { quote, agent, project, time } of evidence.slice(0, SHOWN_QUOTES)) {
    say(`  “${excerpt(quote, QUOTE_CHARS)}”`, 'cyan');
    say(`   ${excerpt([agent, project, time?.slice(0, 10)].filter(Boolean).join(' · '), QUOTE_CHARS)}`, 'dim');
  }
  if (evidence.length > SHOWN_QUOTES) say(`   and ${evidence.length - SHOWN_QUOTES} more under details`, 'dim');
  say(`\n${describeText(preview)}\n`);
  for (const field of describeMemory(candidate, IN_THE_TEXT)) say(field);
  for (const remark of remarksOn(preview, [...describeSource(candidate), ...describeDoubts(candidate)])) say(...remark);
}
