// Cuts a command line into words and operators, as a POSIX shell does. Nothing here runs or expands anything.

export interface Token {
  kind: 'word' | 'operator' | 'redirect';
  /** A word has lost its quotes and escapes. Variables and substitutions stay as they were typed. */
  value: string;
  start: number;
  end: number;
  /** Some of it was quoted, so it is no keyword. */
  quoted: boolean;
  /** The commands in its `$(…)`, backticks and `<(…)`. */
  inner: Token[][];
}

/** Text beyond these limits is ignored, so that a huge line cannot stall a hook. */
const MAX_TOKENS = 5000;
const MAX_DEPTH = 32;

const BLANK = /(?:[ \t\r]|\\\r?\n)+|#[^\n]*/y;
/** In zsh, `>!` is `>|`. */
const REDIRECT = /(?:\d{0,3}(?:<<<|<<-?|<[>&]|>>?[|!]|>[>&]|[<>](?!\())|&>>?)/y;
const OPERATOR = /&&|\|[|&]|;;&?|;&|[|&;()\n]/y;
const PLAIN = /[^ \t\r\n|&;()<>'"`$\\]+/y;
const PLAIN_IN_QUOTES = /[^"`$\\]+/y;
const ARRAY_NAME = /^\w+\+?=$/;

export function scan(text: string): Token[] {
  return new Scanner(text).tokens('');
}

/** Replaces the text of each here-document. */
export function withDocuments(line: string, replace: (document: string) => string): string {
  const scanner = new Scanner(line);
  if (line.includes('<<')) scanner.tokens('');
  return scanner.documents.reduceRight(
    (text, [start, end]) => text.slice(0, start) + replace(text.slice(start, end)) + text.slice(end),
    line,
  );
}

class Scanner {
  /** Where the text of each here-document starts and ends. */
  readonly documents: [start: number, end: number][] = [];
  private at = 0;
  private count = 0;
  private depth = 0;
  /** The closing words of the here-documents that start on the next line. */
  private awaited: string[] = [];

  constructor(private readonly text: string) {}

  /** Reads tokens to the end of the text, or up to and including `closer`. */
  tokens(closer: '' | ')' | '`'): Token[] {
    const tokens: Token[] = [];
    let open = 0;
    if (++this.depth > MAX_DEPTH) this.at = this.text.length;
    while (this.at < this.text.length && this.count < MAX_TOKENS) {
      if (this.take(BLANK)) continue;
      if (this.text[this.at] === closer && (closer === '`' || open === 0)) break;
      const token = this.token(closer);
      const last = tokens.at(-1);
      if (token.kind === 'word' && last?.kind === 'redirect' && /(?<!<)<<-?$/.test(last.value))
        this.awaited.push(token.value);
      if (token.kind === 'operator') open += Number(token.value === '(') - Number(token.value === ')');
      if (token.kind === 'operator' && token.value === '\n') this.skipDocuments();
      tokens.push(token);
    }
    this.at += closer.length;
    this.depth -= 1;
    return tokens;
  }

  private token(closer: string): Token {
    const token: Token = { kind: 'word', value: '', start: this.at, end: this.at, quoted: false, inner: [] };
    const isArithmetic = this.text.startsWith('((', this.at) && /^\(\([^()]*\)\)/.test(this.ahead(200));
    const redirect = isArithmetic ? '' : this.take(REDIRECT);
    const operator = isArithmetic || redirect ? '' : this.take(OPERATOR);
    if (isArithmetic) token.value = this.bracketed('(', ')');
    else if (redirect || operator)
      Object.assign(token, { kind: redirect ? 'redirect' : 'operator', value: redirect || operator });
    else while (this.readPart(token, closer));
    this.count += 1;
    token.end = Math.min(this.at, this.text.length);
    return token;
  }

  /** Reads the next part of a word. Returns false at the word's end. */
  private readPart(word: Token, closer: string): boolean {
    const plain = this.take(PLAIN);
    const char = this.text[this.at];
    word.value += plain;
    if (char === "'") this.readSingleQuoted(word);
    else if (char === '"') this.readDoubleQuoted(word);
    else if (char === '\\') word.value += this.escaped();
    else if (char === '$' && this.text[this.at + 1] === "'") this.readAnsiQuoted(word);
    else if (char === '$' || (char === '`' && closer !== '`')) this.readExpansion(word);
    else if (this.at === word.start && /^[<>]\(/.test(this.ahead(2))) this.readExpansion(word);
    else if (char === '(' && ARRAY_NAME.test(word.value)) word.value += this.bracketed('(', ')');
    else return false;
    return true;
  }

  private readSingleQuoted(word: Token): void {
    const close = this.text.indexOf("'", this.at + 1);
    const end = close < 0 ? this.text.length : close;
    word.value += this.text.slice(this.at + 1, end);
    word.quoted = true;
    this.at = end + 1;
  }

  private readAnsiQuoted(word: Token): void {
    word.quoted = true;
    for (this.at += 2; this.at < this.text.length && this.text[this.at] !== "'"; )
      word.value += this.text[this.at] === '\\' ? this.escaped() : this.text[this.at++];
    this.at += 1;
  }

  private readDoubleQuoted(word: Token): void {
    word.quoted = true;
    for (this.at += 1; this.at < this.text.length && this.text[this.at] !== '"'; ) {
      word.value += this.take(PLAIN_IN_QUOTES);
      const char = this.text[this.at];
      if (char === '\\') word.value += /^\\["`$\\\n]/.test(this.ahead(2)) ? this.escaped() : this.text[this.at++];
      else if (char === '$' || char === '`') this.readExpansion(word);
    }
    this.at += 1;
  }

  private readExpansion(word: Token): void {
    const start = this.at;
    const opening = this.ahead(3);
    this.at += 1;
    if (opening[0] === '`') word.inner.push(this.tokens('`'));
    else if (opening === '$((') this.bracketed('(', ')');
    else if (opening[1] === '{') this.bracketed('{', '}');
    else if (opening[1] === '(') {
      this.at += 1;
      word.inner.push(this.tokens(')'));
    }
    word.value += this.text.slice(start, this.at);
  }

  private escaped(): string {
    if (this.take(/\\\r?\n/y)) return '';
    this.at += 2;
    return this.text[this.at - 1] ?? '';
  }

  private bracketed(open: string, close: string): string {
    const start = this.at;
    let depth = 0;
    do {
      const char = this.text[this.at++];
      depth += Number(char === open) - Number(char === close);
    } while (depth > 0 && this.at < this.text.length);
    return this.text.slice(start, this.at);
  }

  private skipDocuments(): void {
    const { text } = this;
    for (const closing of this.awaited.splice(0)) {
      const start = this.at;
      let end = text.length;
      while (this.at < text.length) {
        const lineStart = this.at;
        const line = this.take(/[^\n]*\n?/y);
        // Within $(…), bash also ends a here-document at "EOF)".
        const isLastOfSubstitution = this.depth > 1 && line.startsWith(`${closing})`);
        if (line.replace(/^\t+|\r?\n$/g, '') !== closing && !isLastOfSubstitution) continue;
        if (isLastOfSubstitution) this.at = lineStart + closing.length;
        end = lineStart;
        break;
      }
      this.documents.push([start, end]);
    }
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? '';
    this.at += found.length;
    return found;
  }

  private ahead(length: number): string {
    return this.text.slice(this.at, this.at + length);
  }
}
