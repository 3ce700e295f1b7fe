// Cuts a Markdown file of instructions into the statements that it makes.

import { readSentence } from '../../text/clauses.js';
import { termsOf } from '../../text/terms.js';

const MAX_LINES = 5000;
const MAX_STATEMENT_CHARS = 600;
/** Of a longer paragraph or list, each item stands alone. */
const MAX_PARAGRAPH_CHARS = 900;
const FENCE = /^\s*(?:```|~~~)/;
const HEADING = /^#{1,6}\s+(.*)/;
const ITEM = /^\s*(?:>\s*)*(?:[-+*]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])/;
/** Front matter and comments, which the model does not get as instructions. */
const UNREAD = /^---\n[\s\S]*?\n---(?=\n|$)|<!--[\s\S]*?-->/g;
const FORBIDS_WHAT_FOLLOWS = /^\W*(?:do not|don['’]?ts?|never|avoid|forbidden)\W*$/i;
const SHELL_COMMENT = /\s+#\s.*/;
/** `snake_case` and `camelCase()` name the project's own things, and their parts are not words of the sentence. */
const IDENTIFIER = /\b\w+_\w+\b(?:\.\w+)?|\b[\w.]+\(\)/g;
const DEMAND =
  /\b(?:always(?! \w+ed\b)|must|shall|should|required|mandatory|forbidden|not allowed|blocked|ensure|make sure|before (?:every|each)|(?:we|i) (?:use|prefer|want|like))\b|(?:^|[,;:→—–-] )(?:never|do not|don['’]t|important)\b|^(?:no|only|before \w+ing)\b|必须|不要|禁止|总是|始终|请|всегда|никогда/i;
/** A file of instructions is mostly facts about the project. Its orders open with few different verbs. */
const ORDER = new RegExp(
  `(?:^|[,;:→—–-] |\\b(?:and|then) )(?:please )?(?:${`add address answer ask avoid be branch build bump call check commit create
  delete document explain fetch fix follow format give include indent install keep leave make mention merge name open
  pass pin prefer prefix pull push put read rebase remove reply resolve respond reuse review run show sign squash start
  stop test try update use verify wait work wrap write`.replace(/\s+/g, '|')}) (?![-–—(→])`,
  'i',
);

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
  /** The paragraph, list or block of code that holds it, as it is written. */
  paragraph: string;
  /** It is the description of a skill or a command. */
  isSummary?: boolean;
  /** 2 if it insists, 1 if it gives an order, and 0 if it only tells. */
  force: number;
  terms: Set<string>;
  contextTerms: Set<string>;
}

export function statementsIn(file: string, markdown: string): Statement[] {
  const lines = markdown.replace(UNREAD, (unread) => unread.replace(/[^\n]+/g, '')).split('\n', MAX_LINES);
  const statements: Statement[] = [];
  const paragraphs = paragraphsOf(lines);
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
    if (!isListed || isRow(first)) leadIn = '';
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
    const contextTerms = new Set(termsOf(isCode ? `run ${context}` : context));
    const paragraph = paragraphs[at] || lines.slice(start - 1, at + 1).join('\n');
    let offset = 0;
    for (const sentence of isCode ? [block] : block.split(SENTENCE_END)) {
      offset = block.indexOf(sentence, offset);
      const text = prefix + sentence;
      const line = start + wraps.filter((wrap) => wrap <= offset).length;
      if (text.length > MAX_STATEMENT_CHARS) continue;
      const words = (isCode ? text.replace(SHELL_COMMENT, '') : text).replace(IDENTIFIER, ' ');
      const terms = new Set(readSentence(words).terms);
      const insists = DEMAND.test(isCode ? '' : text) || DEMAND.test(heading) || (isListed && DEMAND.test(leadIn));
      const force = insists ? 2 : Number(!isCode && ORDER.test(text));
      if (terms.size > 0) statements.push({ file, line, text, context, isCode, paragraph, force, terms, contextTerms });
    }
    if (!isListed && /[:：]$/.test(block)) leadIn = (block.split(SENTENCE_END).at(-1) as string).slice(0, -1);
  }
  return statements;
}

/** For each line, its paragraph, or '' if that is too long. What ends in a colon belongs with what follows. */
function paragraphsOf(lines: string[]): string[] {
  const paragraphs: string[] = [];
  let isCode = false;
  for (const [at, line] of lines.entries()) {
    if (FENCE.test(line)) isCode = !isCode;
    const goesOn = isCode || line.trim() !== '' || /[:：]\W*$/.test(lines[at - 1] ?? '');
    if (goesOn && at < lines.length - 1) continue;
    const text = lines
      .slice(paragraphs.length, at + 1)
      .join('\n')
      .trim();
    while (paragraphs.length <= at) paragraphs.push(text.length > MAX_PARAGRAPH_CHARS ? '' : text);
  }
  return paragraphs;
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
