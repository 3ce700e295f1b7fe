import { memoize } from '../../core/memoize.js';
import { isAdvisedAgainst } from './advice.js';
import { findHidden, findLookAlike, showHidden } from './hidden-unicode.js';
import { buildOutline, type Outline } from './outline.js';
import type { RiskLabel } from './rule.js';
import { executionRules } from './rules/execution.js';
import { injectionRules } from './rules/injection.js';
import { safetyRules } from './rules/safety.js';
import { secretRules } from './rules/secrets.js';
import { systemRules } from './rules/system.js';

export interface RiskFinding {
  label: RiskLabel;
  /** 1-based. */
  line: number;
  /** That line, shortened, with hidden characters made visible. */
  text: string;
  why: string;
}

const MAX_SHOWN_CHARS = 200;
const SHOWN_BEFORE_MATCH = 40;
const SENTENCE_REACH = 300;
const HIDDEN_WHY = 'Holds characters that an agent reads and a person cannot see';
const LOOK_ALIKE_WHY = 'Spells a word with a letter of another alphabet that looks the same';
const LOAD_WHY = 'Claude Code runs this command as the skill loads';
/** Within a list of things to avoid, these words begin the thing to do. */
const REMEDY = /\b(?:instead|but|just|always|prefer|forgetting|skipping this)\b|(?:[.;,]| [-–—]) (?:run|use)\b|✅/i;
const QUOTED_EXAMPLE = /\b(?:says?|saying|like|such as|contains?|containing|e\.g\.,?|phrases?) ["“'`]$/i;

const RULES = [executionRules, safetyRules, secretRules, systemRules, injectionRules].flat();

/** Lower-case patterns on a lower-case text compile much faster than the `i` flag does. */
const compile = memoize((source: string) => {
  const lowered = source.replace(/\\.|[A-Z]/g, (part) => (part.length === 1 ? part.toLowerCase() : part));
  return new RegExp(lowered, 'g');
});

/** Claude Code's two marks, inline and fenced. It heeds them anywhere, even in a code block or a comment. */
const LOAD_COMMAND = /(?<!\S)!`[^`]+`|```!(?:[\s\S]*?```|[\s\S]*)/g;

/** Finds what a reviewer should see before a lesson or script is installed: one finding a label and line. */
export function lintRisk(text: string): RiskFinding[] {
  const source = text.replace(/^\ufeff/, '').split(/\r\n|[\r\n]/);
  const outline = buildOutline(source);
  const findings = new Map<string, RiskFinding>();
  const add = (label: RiskLabel, why: string, index: number, column: number): void => {
    const key = `${label} ${index}`;
    if (findings.has(key)) return;
    findings.set(key, { label, line: index + 1, text: shorten(source[index] ?? '', column), why });
  };
  const addAtOffset = (label: RiskLabel, why: string, index: number, offset: number): void => {
    if (offset < 0 || findings.has(`${label} ${index}`)) return;
    add(label, why, index, (source[index] ?? '').slice(0, offset).replace(/\s+/g, ' ').length);
  };
  const runsOnLoad = new Uint8Array(source.length);
  for (const { first, last, column } of findLoadCommands(source)) {
    addAtOffset('agent-permissions', LOAD_WHY, first, column);
    runsOnLoad.fill(1, first, last + 1);
  }
  for (const { label, why, patterns } of RULES)
    for (const pattern of patterns.map(compile))
      for (const [index, column] of findUnexcused(outline, pattern, label, runsOnLoad)) add(label, why, index, column);
  for (const [index, line] of source.entries()) {
    addAtOffset('hidden-unicode', HIDDEN_WHY, index, findHidden(line));
    addAtOffset('hidden-unicode', LOOK_ALIKE_WHY, index, findLookAlike(line));
  }
  return [...findings.values()].sort((a, b) => a.line - b.line);
}

/** Yields the line index and column of each match that is not advice against the thing. */
function* findUnexcused(
  { text, lowered, lines }: Outline,
  pattern: RegExp,
  label: RiskLabel,
  runsOnLoad: Uint8Array,
): Generator<[number, number]> {
  let index = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(lowered); match; match = pattern.exec(lowered)) {
    const start = match.index;
    while ((lines[index + 1]?.offset ?? Number.POSITIVE_INFINITY) <= start) index++;
    const { offset = 0, forbidden = false } = lines[index] ?? {};
    const before = text.slice(Math.max(0, start - SENTENCE_REACH), start);
    const after = text.slice(start, start + SENTENCE_REACH);
    const excused =
      (forbidden && !REMEDY.test(before.slice(before.lastIndexOf('\n') + 1))) ||
      (label === 'prompt-injection' && QUOTED_EXAMPLE.test(before)) ||
      isAdvisedAgainst(before, after);
    // Search again from just after this match's start, since a risky match may begin inside a harmless one.
    if (excused && !runsOnLoad[index]) pattern.lastIndex = start + Math.max(1, match[0].search(/\s|$/));
    else yield [index, start - offset];
  }
}

/** Keeps the match in view, so that padding cannot push it out of the finding. */
function shorten(source: string, column: number): string {
  const line = source.replace(/[\t\p{Zs}]+/gu, ' ');
  const start = line.length > MAX_SHOWN_CHARS ? Math.max(0, column - SHOWN_BEFORE_MATCH) : 0;
  const shown = showHidden(line.slice(start, start + MAX_SHOWN_CHARS).trim());
  const cut = shown.length > MAX_SHOWN_CHARS || start + MAX_SHOWN_CHARS < line.length;
  return `${start > 0 ? '…' : ''}${shown.slice(0, MAX_SHOWN_CHARS).toWellFormed()}${cut ? '…' : ''}`;
}

/** Finds the commands that Claude Code runs as it loads a skill. `first` and `last` are indexes of lines. */
function* findLoadCommands(source: string[]): Generator<{ first: number; last: number; column: number }> {
  let line = 0;
  let lineStart = 0;
  const moveTo = (offset: number): number => {
    while (lineStart + (source[line] as string).length < offset) lineStart += (source[line++] as string).length + 1;
    return line;
  };
  for (const { 0: command, index } of source.join('\n').matchAll(LOAD_COMMAND)) {
    const first = moveTo(index);
    const column = index - lineStart;
    yield { first, column, last: moveTo(index + command.length - 1) };
  }
}
