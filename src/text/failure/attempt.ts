// Which command of a line failed, and how a later try differs from it.

import { memoizeLast } from '../../core/memoize.js';
import type { Failure } from '../../core/moment.js';
import { type Command, readCommands } from '../shell/command.js';
import { parseStored } from '../shell/parse.js';

const MAX_WORD_CHARS = 120;
const MAX_VALUE_CHARS = 40;
const MAX_FIELDS = 8;
const VERBOSITY = /^(?:--|-v+|-q|--verbose|--quiet|--silent|--no-color|--tb=\w+|--reporter=[\w-]+)$/;
/** With one of these, a command passes without doing the job. */
const SIDESTEP = /^(?:-h|--(?:help|version|dry-run|continue|abort|skip|collect-only|list))$/;
const SETTING = /^(?:[A-Za-z_]\w*=|-)/;
const PICKS_TESTS = /^(?:-[kmt]|-run|--(?:grep|filter|ignore|deselect|exclude|test(?:Name|Path)\w+))(?:=|$)/;
/** A plain word in the middle of a sentence is the error's own, though a command may have it too. */
const PROSE = /(?<!: )(?<=^| )\p{L}+(?= [^:])/gu;

export type Failed = Pick<Failure, 'tool' | 'command' | 'error'>;

/** One command of a line, or the call of another tool. */
export interface Attempt extends Pick<Command, 'words' | 'folder' | 'kind'> {
  /** The program and its subcommands. */
  job: string;
}

export interface Retry {
  from: Attempt;
  to: Attempt;
  added: string[];
  removed: string[];
  /** The commands that the later line runs first, and the failed line did not. */
  before: Attempt[];
}

/** A call of a tool other than the shell, written like a command. Long and nested values are left out. */
export function describeCall(tool: string, input: object, redact = (text: string): string => text): string {
  const fields = Object.entries(input).map(([key, value]) => {
    const text = typeof value === 'object' ? '…' : String(value);
    const isShort = text.length <= (/\s/.test(text) || !isPath(text) ? MAX_VALUE_CHARS : 2 * MAX_WORD_CHARS);
    return redact(`${key}=${!isShort ? '…' : /^[^\s"'`;&|<>()#]*$/.test(text) ? text : JSON.stringify(text)}`);
  });
  return [tool, ...fields.slice(0, MAX_FIELDS)].join(' ');
}

/** A line that passed is compared with several failures, and a failure with several lines. */
export const attemptsIn = memoizeLast(parseAttempts);
const suspects = new WeakMap<Failed, Attempt[]>();

function parseAttempts(line: string): Attempt[] {
  return parseStored(line).flatMap(({ program, prefix, path, args, folder, exported }, at, all) => {
    if (/^(?:cd|export)$/.test(program) && at < all.length - 1) return [];
    const own = [path, ...args].map((word) => (word.length > MAX_WORD_CHARS || word.includes('\n') ? '"…"' : word));
    const [command] = readCommands(own.join(' '));
    const job =
      command?.name.join(' ') ?? (program === 'git' ? `git ${args.find((arg) => /^[a-z]/.test(arg))}` : program);
    return { words: [...exported, ...prefix, ...own], folder, job, kind: command?.kind ?? 'look' };
  });
}

/** The commands that may have failed: the one that the error names most of, or else all that do more than look. */
export function suspectsOf(failure: Failed): Attempt[] {
  const found = suspects.get(failure) ?? findSuspects(failure);
  suspects.set(failure, found);
  return found;
}

function findSuspects({ command, error }: Failed): Attempt[] {
  const attempts = attemptsIn(command);
  const counts = attempts.map((each) => namedIn(error, each).length);
  const most = Math.max(0, ...counts);
  if (most > 0) return attempts.slice(counts.indexOf(most)).slice(0, 1);
  const acting = attempts.filter(({ kind }) => kind !== 'look');
  return acting.length > 0 ? acting : attempts;
}

/** The words of a command that its error repeats. A path may be named by its folder. */
export function namedIn(error: string, { words, folder }: Attempt): string[] {
  const said = tokensOf(firstLine(error).replace(PROSE, ' '));
  const folders = said.filter((token) => token.length > 2 && isPath(token)).map((token) => `${token}/`);
  return [folder, ...words].filter((word) => {
    const value = bareValue(word);
    return (
      said.includes(value) ||
      (/\w\/./.test(value) && error.includes(value)) ||
      said.includes(word.split('=')[0] ?? '') ||
      folders.some((each) => value.startsWith(each))
    );
  });
}

/** Null unless the line holds another try at all that may have failed. A try that differs is preferred. */
export function findRetry(failure: Failed, line: string): Retry | null {
  const later = attemptsIn(line);
  const retries = suspectsOf(failure).map((from) => retryOf(failure, from, later));
  return retries.find((retry) => retry && isChanged(retry)) ?? (retries.includes(null) ? null : (retries[0] ?? null));
}

export function isChanged({ from, to, added, removed }: Retry): boolean {
  return added.length + removed.length > 0 || from.folder !== to.folder;
}

function retryOf({ command, error }: Failed, from: Attempt, later: Attempt[]): Retry | null {
  if (!later.some(({ job, words }) => job === from.job || words.some((word) => from.words.includes(word)))) return null;
  const named = namedIn(error, from);
  const likeness = (to: Attempt): number => {
    const isKept = (word: string): boolean =>
      to.words.some((other) => other === word || (named.includes(word) && abbreviates(word, other)));
    return (2 * from.words.filter(isKept).length) / (from.words.length + to.words.length) + Number(from.job === to.job);
  };
  const [to] = later.filter((each) => likeness(each) > 0.5).sort((a, b) => likeness(b) - likeness(a));
  if (!to) return null;
  const onlyIn = (one: Attempt, other: Attempt): string[] =>
    one.words.filter((word) => !other.words.includes(word) && !VERBOSITY.test(word) && !/\s|…/.test(word));
  const [added, removed] = [onlyIn(to, from), onlyIn(from, to)];
  // Another subcommand is another job, unless the error found fault with the first.
  const isBlamed = named.some((word) => removed.includes(word));
  const isOther = from.job !== to.job && removed.length > 0 && !isBlamed;
  // A run of other or fewer tests does not show that the failed ones pass now.
  const picks = added.some(
    (word, at) => PICKS_TESTS.test(word) || (at === 0 && !SETTING.test(word) && word !== to.words[0]),
  );
  if (from.kind === 'check' && from.folder === to.folder && picks && !isBlamed) return null;
  if (added.some((word) => SIDESTEP.test(word)) || (isOther && removed.join() !== from.words[0])) return null;
  const earlier = attemptsIn(command).map(({ job }) => job);
  const before = later.slice(0, later.indexOf(to)).filter(({ job }) => !earlier.includes(job));
  return { from, to, added, removed, before };
}

export function lineOf({ folder, words }: Attempt): string {
  return `${folder && words[0] !== 'cd' ? `cd ${folder} && ` : ''}${words.join(' ')}`;
}

/** A line that ends in a colon needs the next. */
export function firstLine(error: string): string {
  return error.replace(/(?<![:：]) ⏎ .*/, '').replace(' ⏎ ', ' ');
}

export function tokensOf(text: string): string[] {
  return text.match(/[^\s"'`‘’“”„«»:：,，;()]*[^\s"'`‘’“”„«»:：,，;().。!?]/g) ?? [];
}

/** Without its quotes, and without the name of its option or field. */
export function bareValue(word: string): string {
  return word.replace(/^[\w-]+=/, '').replace(/["']|\\(?=\W)/g, '');
}

export function isPath(word: string): boolean {
  return /[/\\]|\w\.[a-z]\w{0,5}["']?$/i.test(word);
}

/** As "fmt" does "format". */
function abbreviates(short: string, long: string): boolean {
  let at = 0;
  for (const letter of long) if (letter === short[at]) at += 1;
  return at === short.length && short[0] === long[0] && short[0] !== '-';
}
