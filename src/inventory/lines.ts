// Cuts a Markdown file of instructions into the statements that it makes.

import { termsOf } from '../text/terms.js';

const MAX_LINES = 5000;
const MAX_STATEMENT_CHARS = 600;
const FENCE = /^\s*(?:```|~~~)/;
const HEADING = /^#{1,6}\s+(.*)/;
const ITEM = /^\s*(?:>\s*)*(?:[-+*]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])/;
/** Front matter and comments, which the model does not get as instructions. */
const UNREAD = /^---\n[\s\S]*?\n---(?=\n|$)|<!--[\s\S]*?-->/g;
const FORBIDS_WHAT_FOLLOWS = /^\W*(?:do not|don['’]?ts?|never|avoid|forbidden)\W*$/i;

/** One sentence, list item, table row or line of code. */
export interface Statement {
  file: string;
  /** Where it starts, from 1. */
  line: number;
  /** Without Markdown's marks. */
  text: string;
  /** The heading that it stands under, and the sentence that leads up to its list or code block. */
  context: string;
  isCode: boolean;
  terms: Set<string>;
  contextTerms: Set<string>;
}

export function statementsIn(file: string, markdown: string): Statement[] {
  const lines = markdown.replace(UNREAD, (unread) => unread.replace(/[^\n]+/g, '')).split('\n', MAX_LINES);
  const statements: Statement[] = [];
  let [heading, leadIn, isCode] = ['', '', false];
  for (let at = 0; at < lines.length; at += 1) {
    const [first = '', start] = [lines[at], at + 1];
    if (FENCE.test(first)) isCode = !isCode;
    if (FENCE.test(first) || !first.trim()) continue;
    const title = isCode ? undefined : HEADING.exec(first)?.[1];
    if (title !== undefined) {
      [heading, leadIn] = [plain(title), ''];
      continue;
    }
    const isListed = isCode || ITEM.test(first) || isRow(first);
    if (!isListed) leadIn = '';
    // A formatter may have wrapped one sentence over several lines.
    let block = isCode ? first.trim() : plain(first.replace(ITEM, ''));
    const wraps: number[] = [];
    while (!isCode && !isRow(first) && continues(lines[at + 1])) {
      at += 1;
      wraps.push(block.length + 1);
      block += ` ${plain(lines[at] as string)}`;
    }
    const context = [heading, leadIn].filter(Boolean).join(': ');
    const prefix = isListed && FORBIDS_WHAT_FOLLOWS.test(leadIn || heading) ? 'Never ' : '';
    const contextTerms = new Set(termsOf(context));
    let offset = 0;
    for (const sentence of isCode ? [block] : block.split(SENTENCE_END)) {
      offset = block.indexOf(sentence, offset);
      const text = prefix + sentence;
      const line = start + wraps.filter((wrap) => wrap <= offset).length;
      const terms = new Set(text.length > MAX_STATEMENT_CHARS ? [] : termsOf(text));
      if (terms.size > 0) statements.push({ file, line, text, context, isCode, terms, contextTerms });
    }
    if (!isListed && /[:：]$/.test(block)) leadIn = (block.split(SENTENCE_END).at(-1) as string).slice(0, -1);
  }
  return statements;
}

function continues(line = ''): boolean {
  return line.trim() !== '' && ![FENCE, HEADING, ITEM].some((start) => start.test(line)) && !isRow(line);
}

function isRow(line: string): boolean {
  return line.trimStart().startsWith('|');
}

function plain(text: string): string {
  return text
    .replace(/\[([^\][]*)\]\([^)(]*\)/g, '$1')
    .replace(/\*\*|__|^\s*>/g, '')
    .trim();
}
