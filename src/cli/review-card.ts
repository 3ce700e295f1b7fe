// One candidate on the screen. Risks and warnings come last, so that they stay in view when the card is long.

import { styleText } from 'node:util';
import type { InstallPreview } from '../lessons/review/preview.js';
import type { CandidateView } from '../lessons/review/queue.js';
import { excerpt, plural } from '../text/cut.js';
import { describeDoubts, describeFinding, describeMemory, describeSource, titleCell } from './candidate-text.js';
import { describeTrial } from './check-text.js';
import { describeText } from './lesson-text.js';
import { inert } from './output.js';

const SHOWN_QUOTES = 3;
const QUOTE_CHARS = 300;
const MAX_RULE_WIDTH = 100;
/** The fields of a memory that the previewed text holds. */
const IN_THE_TEXT = ['symptom', 'root_cause', 'fix', 'verification'];
const KEYS = ['install', 'edit', 'reject', 'skip', 'form', 'where', 'details', 'undo', 'quit'];

type Style = Parameters<typeof styleText>[0];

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
  for (const trial of preview.checks) say(describeTrial(trial, SHOWN_QUOTES).join('\n'), 'cyan');
  for (const sentence of preview.notices) say(sentence, 'yellow');
  for (const line of describeSource(candidate)) say(line, 'yellow');
  for (const doubt of describeDoubts(candidate)) say(doubt, 'yellow');
  if (preview.findings.length > 0) say(['Risks:', ...preview.findings.map(describeFinding)].join('\n'), 'red');
  if (preview.problem) say(`Cannot be installed like this: ${preview.problem}`, 'yellow');
}

export function showKeys(): void {
  say(KEYS.map((word) => `[${word[0]}]${word.slice(1)}`).join(' '), 'bold');
}

/** The only escape sequences that reach the terminal are those of `style`. */
export function say(text: string, style?: Style): void {
  const safe = inert(text);
  process.stdout.write(
    `${style && process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, safe) : safe}\n`,
  );
}
