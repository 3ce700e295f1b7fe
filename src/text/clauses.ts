// Cuts what a person typed into the things that they ask for. What they pasted is context, and asks for nothing.

import { isUnspaced, termOf, termsOf, wordsOf } from './terms.js';

export interface Clause {
  terms: string[];
  /** It gives an order, as opposed to telling or wondering. */
  isOrder: boolean;
  /** It asks for a fact. */
  isQuestion: boolean;
}

export interface Sentence {
  /** As it was typed. */
  text: string;
  clauses: Clause[];
  terms: string[];
  /** Its numbers, file names and addresses, which are no terms. */
  values: string[];
}

const FENCED = /```.*?(?:```|$)/gs;
const LINE_BREAK = /\n|⏎/;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])|\.{2,}|…/;
const CLAUSE_END =
  /[,;:]\s|[，；：、]|\s[-–—]+\s|\s(?=(?:and|then|but|so|because|after|before|if|when|once)\s)|(?=然后|并且|但是|之后再)/i;
/** A prompt, a quotation, a log line, a stack frame or a table. */
const PASTED_LINE =
  /^(?:[>$#%❯➜│┃|{}[\]<⎿●⏺✓✗✔✘+@]\s|[{[<│┃⎿]|"[\w-]+":|--|==|at \S+ \(|\d{2,4}[-:/]\d\d|\w*(?:[Ee]rror|Exception|[Ww]arning|[Ff]atal)\b\W*[:[]|(?:FAIL|ERROR|WARN|INFO|DEBUG|FATAL|PASS)\w*\b|[\w./-]+\.\w+:\d+)/;
/** Addresses, paths and identifiers are made of words that the user did not choose. Of a document, the name counts. */
const NOT_WORDS =
  /\b[a-z]+:\/\/\S+|\[(?:REDACTED|Image|Pasted)[^\]]*\]|^\/[\w:-]+|[\w~.@-]*\/(?:[\w.@-]+\/)*(?=[\w-]+\.md\b)|[\w~.@-]*(?:\/[\w.@-]+){2,}|\b[\w-]+\.(?!md\b)[a-z]{1,4}\b|\.md\b|#?\bv?\d[\w.]*/gi;
/** What opens a request, and is no part of it. */
const CHATTER =
  /^(?:[\s!-&(-/:-?{-~，。]+|(?:ok(?:ay)?|yes|yeah|yep|no(?=\s*[,.!])|now|also|and|then|but|so|just|great|good|cool|sure|again|please|pls|let'?s|ugh|i (?:already )?(?:told you|said)(?: to)?|go ahead and|(?:can|could|would|will|shall) (?:you|we)|(?:you|we) (?:should|must|need to|have to)|i(?:'d| would)? (?:want|need|like)(?: you| us)? to)\b|(?:и|да|ок|теперь|пожалуйста)(?=[\s,])|好的|请|麻烦|帮我)+/i;
/** What else may come before the verb of an order. */
const LEAD_IN = new RegExp(
  `^(?:${CHATTER.source.slice(4, -2)}|['[-\`]+|(?:no|we(?= use| always| never)|first|always|never|don'?t|do not|stop(?=\\s+\\w+ing)|you (?:forgot|need)(?: to)?|why (?:didn'?t|did not|don'?t) you|you (?:didn'?t|did not)|forget to|make sure(?: to| that| you)?|ensure(?: that| you)?|remember(?: to)?)\\b)+`,
  'i',
);
const PLAIN_VERB = /^(?:use|using|make|get|go|do|think)$/;
/** A Chinese clause may open with its subject or its verb alike, so its particles tell an order from a remark. */
const CHINESE_ORDER = /^[先再]|请|帮|把|不要|别|记得|一下|吧$/;
const CHINESE_REMARK = /[是太很]|了[。！!]?$|不对|不行|怎么|什么/;
const QUESTION = /^(?:how|what|where|which|who)\b(?! about| many times| did I)|怎么|什么/i;
const MAX_SYMBOL_SHARE = 0.2;

/** Only the sentences that hold a term. */
export function sentencesOf(typed: string): Sentence[] {
  const lines = typed
    .replace(FENCED, '\n')
    .split(LINE_BREAK)
    .map((line) => line.trim());
  return lines
    .flatMap((line) => (line && !isPasted(line) ? line.split(SENTENCE_END) : []))
    .map(readSentence)
    .filter(({ terms }) => terms.length > 0);
}

export function pastedLinesOf(typed: string): Sentence[] {
  return typed
    .split(LINE_BREAK)
    .filter((line) => isPasted(line.trim()))
    .map(readSentence);
}

/** For a text that is known to be one sentence and no paste, such as a title. */
export function readSentence(sentence: string): Sentence {
  const values: string[] = [];
  const takeValue = (value: string): string => {
    values.push(value.toLowerCase().replace(/\.$/, ''));
    return ' ';
  };
  const clauses = sentence.split(CLAUSE_END).flatMap((part) => {
    const terms = termsOf(part.trim().replaceAll('’', "'").replace(NOT_WORDS, takeValue));
    return terms.length > 0 ? new ReadClause(part.trim(), terms) : [];
  });
  return { text: sentence.trim(), clauses, terms: clauses.flatMap(({ terms }) => terms), values };
}

/** Its mood is worked out on demand: recall needs only the terms, and compiling the patterns would slow the hook. */
class ReadClause implements Clause {
  constructor(
    private readonly text: string,
    readonly terms: string[],
  ) {}

  get isOrder(): boolean {
    return isOrder(this.text);
  }

  get isQuestion(): boolean {
    return QUESTION.test(this.text);
  }
}

/** "Yes, can you push it please?" gives "push it". */
export function withoutChatter(sentence: string): string {
  const text = sentence.replaceAll('’', "'").trim();
  const bare = text.replace(CHATTER, '').replace(/(?:,? (?:please|pls|again|now|for me)|[\s.!。！])+$/i, '');
  // A question stays one, unless it only asked politely.
  return (
    (/\b(?:can|could|would|will|shall) (?:you|we)\b/i.test(text)
      ? bare.replace(/(?:,? (?:please|again|for me))*\?+$/i, '')
      : bare) || text
  );
}

function isPasted(line: string): boolean {
  const prose = line.replace(/\b[a-z]+:\/\/\S+|`[^`]*`/g, 'x');
  return (
    PASTED_LINE.test(line) ||
    (prose.match(/[{}[\]()<>=|\\/_$:;"\d]/g)?.length ?? 0) > prose.length * MAX_SYMBOL_SHARE + 2
  );
}

/** There is no parser: a clause that opens with a word of content, once its lead-in is gone, is taken to open with a verb. */
function isOrder(clause: string): boolean {
  // A heading or a name: "Medium Severity".
  if (/^\W*[A-Z][a-z]+ [A-Z][a-z]+\W*$/.test(clause)) return false;
  const [first = '', second = '', third] = wordsOf(clause.replaceAll('’', "'").replace(LEAD_IN, ''));
  if (isUnspaced(first))
    return !/[吗呢?？]$/.test(clause) && (CHINESE_ORDER.test(clause) || !CHINESE_REMARK.test(clause));
  if (PLAIN_VERB.test(first)) return !/^do (?:we|you|i)$/.test(`${first} ${second}`);
  const tells =
    /^(?:is|are|was|were|has|have|does|seems|should|will|can)$/.test(second) ||
    /[^e]ed$/.test(third ? first : second || first);
  return termOf(first) !== '' && !tells;
}
