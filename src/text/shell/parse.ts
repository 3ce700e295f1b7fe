// Just enough of the shell's grammar to compare commands. Nothing here runs or expands anything.
import { head } from '../cut.js';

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

const MAX_PARSED_CHARS = 2000;
const TOKEN = /(?:\$\([^()]*\)|[^\s"'|&;<>()\\]|\\[^\n]|"(?:[^"\\]|\\[\s\S])*"|'[^']*')+|\|\||&&|\d?>>?&?|<<?|[|;&\n]/g;
const HEREDOC = /<<-?\s*['"]?(\w+)['"]?([^\n]*)\n[\s\S]*?(?:\n\s*\1\b|$)/g;
const QUOTED = /"(?:[^"\\]|\\[\s\S])*"|'[^']*'/g;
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
  const text = line.slice(0, MAX_PARSED_CHARS).replace(HEREDOC, '<<… $2').replaceAll('\\\n', ' ');
  const commands: SimpleCommand[] = [];
  let current: SimpleCommand | null = null;
  const prefix: string[] = [];
  let ignoring = false;
  let redirected = false;
  for (const token of text.match(TOKEN) ?? []) {
    if (token === '\n' || token === ';' || token === '&&' || token === '||' || token === '&') {
      current = null;
      prefix.length = 0;
      ignoring = false;
      redirected = false;
    } else if (token.startsWith('#')) {
      current = null;
      ignoring = true;
    } else if (ignoring || redirected || token === '|') {
      current?.rest.push(token);
      ignoring ||= token === '|';
      redirected = false;
    } else if (token.startsWith('>') || token.startsWith('<')) {
      // The 2 of "2>" was taken for an argument.
      const stream = /^[12]$/.test(current?.args.at(-1) ?? '') ? current?.args.pop() : '';
      current?.rest.push(stream + token);
      redirected = true;
    } else if (current) current.args.push(token);
    else if (WRAPPER.test(token)) prefix.push(token);
    else {
      const program = token.slice(token.lastIndexOf('/') + 1);
      current = { program, path: token, args: [], prefix: prefix.splice(0), rest: [] };
      commands.push(current);
    }
  }
  return commands;
}

/** Cuts long messages and scripts short, so that the commands after them survive a cut of the line. */
export function abridge(line: string): string {
  return line
    .replace(HEREDOC, (whole, mark: string) =>
      whole.length > 2 * KEPT_TEXT_CHARS ? `${head(whole, KEPT_TEXT_CHARS)}\n${mark}` : whole,
    )
    .replace(QUOTED, (whole) =>
      whole.length > 2 * KEPT_TEXT_CHARS ? head(whole, KEPT_TEXT_CHARS).replace('<<', '') + whole[0] : whole,
    );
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
