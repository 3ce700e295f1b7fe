// A line's commands with their words as they were typed, to be shown and compared.
import { head } from '../cut.js';
import { scan, withDocuments } from './scan.js';

/** One program with its arguments: a stage of a list such as `a && b; c`. */
export interface SimpleCommand {
  /** The program's base name, after variable assignments and wrappers such as sudo. */
  program: string;
  args: string[];
  /** The assignments and wrappers before the program. */
  prefix: string[];
  /** The program as it was typed. */
  path: string;
  /** Its redirections, and the later stages of its pipe. */
  rest: string[];
}

export type PlacedCommand = SimpleCommand & { folder: string; exported: string[] };

const MAX_PARSED_CHARS = 2000;
const KEPT_TEXT_CHARS = 80;
const WRAPPER = /^(?:\w+=.*|sudo|env|time|command|exec|nice|nohup|timeout|\d+[sm]?|rtk|do|then|else|if|!|\{|\})$/s;
const ROUTINE_PROGRAM =
  /^(?:cd|ls|ll|pwd|cat|bat|head|tail|less|more|nl|wc|echo|printf|grep|egrep|rg|ag|find|fd|tree|sed|awk|sort|uniq|cut|tr|which|type|file|stat|diff|du|df|ps|sleep|true|false|test|\[\[?|date|whoami|jq|mkdir|touch|set|export|for|while|done|fi|read|dir|get-content|get-childitem|select-string)$/i;
const ROUTINE_GIT =
  /^(?:status|diff|log|show|blame|branch|ls-files|ls-tree|rev-parse|rev-list|grep|remote|cat-file|merge-base)$/;
const CHECK_WORD =
  /^(?:\w+[:-])?(?:tests?|check|lint|build|typecheck|vet|clippy|verify|ci|spec)(?:[:-][\w:-]+)?$|\.(?:test|spec)\.\w+$/;
const CHECK_PROGRAM =
  /^(?:pytest|jest|vitest|mocha|rspec|phpunit|tsc|eslint|biome|ruff|mypy|pyright|golangci-lint|ctest|tox|unittest|make)$/;

/** Runs tests, a linter or a build. */
export function isCheck({ program, args }: Pick<SimpleCommand, 'program' | 'args'>): boolean {
  if (program === 'git' || program === 'gh') return false;
  const words = args.filter((arg) => arg === '--test' || !arg.startsWith('-')).slice(0, 3);
  return (
    CHECK_PROGRAM.test(program) ||
    words.some((word) => word === '--test' || CHECK_PROGRAM.test(word) || CHECK_WORD.test(word))
  );
}

/** The commands of a shell line. A pipe is one command, named by its first stage. */
export function parseCommands(line: string): SimpleCommand[] {
  const text = withDocuments(line, () => '…\n').slice(0, MAX_PARSED_CHARS);
  const commands: SimpleCommand[] = [];
  let current: SimpleCommand | null = null;
  let prefix: string[] = [];
  let isPiped = false;
  let isRedirected = false;
  for (const { kind, value, start, end } of scan(text)) {
    const typed = text.slice(start, end);
    if (kind === 'operator' && /[()]/.test(value)) continue;
    if (kind === 'operator') isPiped = value === '|' || value === '|&';
    if (kind === 'operator' && !isPiped) [current, prefix] = [null, []];
    else if (isPiped || isRedirected || kind === 'redirect') current?.rest.push(typed);
    else if (current) current.args.push(typed);
    else if (WRAPPER.test(typed)) prefix.push(typed);
    else {
      current = { program: typed.slice(typed.lastIndexOf('/') + 1), path: typed, args: [], prefix, rest: [] };
      commands.push(current);
    }
    isRedirected = kind === 'redirect';
  }
  return commands;
}

/** The commands of a stored line, each with what `cd` and `export` have set by its end. */
export function parseStored(line: string): PlacedCommand[] {
  let [folder, exported]: [string, string[]] = ['', []];
  return parseCommands(line.replaceAll(' ⏎ ', '\n')).map((command) => {
    const [first = ''] = command.args;
    if (command.program === 'cd') folder = folder && !/^[/~]/.test(first) ? `${folder}/${first}` : first;
    if (command.program === 'export') exported = [...exported, ...command.args];
    return { ...command, folder, exported };
  });
}

/** Cuts long messages and scripts short, so that the commands after them survive a cut of the line. */
export function abridge(line: string): string {
  const isLong = (text: string): boolean => text.length > 2 * KEPT_TEXT_CHARS;
  const text = withDocuments(line, (document) =>
    isLong(document) ? `${head(document, KEPT_TEXT_CHARS)}\n` : document,
  );
  return scan(text).reduceRight((rest, { quoted, start, end }) => {
    const word = text.slice(start, end);
    if (!quoted || !isLong(word)) return rest;
    // Leave out whatever would open a quote or a substitution that the cut no longer closes.
    const opening = word.search(/["']/);
    const kept = head(word.slice(opening + 1), KEPT_TEXT_CHARS).replace(/["`\\]|\$[({]/g, '');
    return opening < 0 || word.lastIndexOf('$(', opening) >= 0
      ? rest
      : `${rest.slice(0, start + opening)}"${kept}"${rest.slice(end)}`;
  }, text);
}

/** Whether a command only looks around, as `ls` does, and so is not worth mining. */
export function isRoutine({ program, args }: SimpleCommand): boolean {
  if (program !== 'git') return ROUTINE_PROGRAM.test(program);
  const subcommand = args.find((arg, index) => !arg.startsWith('-') && !/^-[Cc]$/.test(args[index - 1] ?? ''));
  return ROUTINE_GIT.test(subcommand ?? 'status');
}

/** A shortcut for most of what agents run: true only for a line that is one routine command or pipe. */
export function isPlainlyRoutine(line: string): boolean {
  return (
    /^(?:sed|rg|nl|cat|ls|grep|find|head|tail|wc|git (?:status|diff|log|show)) /.test(line) && !/[;&\n]|\|\|/.test(line)
  );
}
