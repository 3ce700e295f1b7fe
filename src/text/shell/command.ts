// Names and classifies a stored command, ignoring its runner (such as npx) and where its output goes.
import { isCheck, isRoutine, type PlacedCommand, parseStored } from './parse.js';

export interface Command {
  /** The tool and its subcommands, such as "prisma migrate dev" or "npm build". */
  name: string[];
  /** The arguments after the name. */
  args: string[];
  /** The whole command: variables, runner, name, arguments, and any pipe that does more than trim the output. */
  words: string[];
  /** The folder that an earlier `cd` on the same line moved to. */
  folder: string;
  /** `look` changes nothing. `chore` and `check` are done in every project. */
  kind: 'look' | 'chore' | 'check' | 'notable';
}

const RUNNER =
  /^(?:(?:npx|bunx|uvx|pnpx)(?: -y| --yes)?|(?:uv|poetry|pipenv|pdm|hatch|pipx) run|(?:bundle|pnpm|npm|yarn) (?:exec|dlx)(?: --)?|mise (?:exec|x)(?: \S+@\S+)* --|python[\d.]* -m|env|\w+=\S*) (?=[^\s-])/;
const INTERPRETER = /^(?:python[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|bash|sh|zsh|pwsh)$/;
const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun|mise)$/;
/** Options that stand before the subcommand and take a value. */
const EARLY_OPTION = /^(?:-[CcFfnp]|--(?:filter|prefix|cwd|dir|file|context|namespace|profile|project|workspace))$/;
const SUBCOMMAND = /^[a-z][a-z\d:_-]*$/i;
const NO_SUBCOMMANDS =
  /\.(?:sh|ps1)$|^(?:cp|mv|rm|rmdir|source|ln|chmod|kill|pkill|ssh|scp|rsync|curl|wget|tar|zip|unzip|pytest|jest|mypy|eslint|prettier|black|gofmt|psql|createdb|dropdb)$/;
/** A script's first argument is taken for a value, unless it is one of these. */
const ACTION = /^(?:start|stop|restart|up|down|build|test|deploy|release|migrate|install|clean|backup|restore)$/;
const TWO_SUBCOMMANDS = /^(?:gh|glab|aws|az|gcloud)$/;
const GROUP = /^(?:compose|mod|tool|migrate|rollout|db|submodule|worktree|stash|pip|cache|image|repo|buildx|config)$/;
const PLUMBING = /^(?:rtk|time|command|exec|nice|nohup|timeout|env|\d+[sm]?|do|then|else|if|!|\{|\})$/;
const VIEWER = /^(?:head|tail|grep|egrep|rg|less|more|cat|wc|sort|uniq|cut|sed|awk|jq|tee|tr|column)$/;
const LOOKS =
  /^(?:view|list|ls|ps|show|get|describe|logs?|status|diff|checks|info|inspect|search|help|version|env|doctor|outdated|why|whoami|tasks|which|reflog|ls-remote|fsck|shortlog|check-ignore|explain|graph|count-objects|diff-index|diff-tree|\w+-help)$/;
const LISTS_TAGS = /^(?:-l|-n\d*|--sort.*|--contains|--points-at|--merged)$/;
const LOOKING_TOOL =
  /^(?:xxd|od|hexdump|lsof|pgrep|uname|printenv|realpath|readlink|md5|md5sum|shasum|open|man|wait|locale)$/;
const CHORE =
  /^(?:git (?:add|commit|push|pull|fetch|checkout|switch|stash|restore|reset|merge|rebase|rm|mv|init|clone|config)\b|gh (?:api|pr|issue)\b|(?:npm|pnpm|yarn|bun|pip3?|uv|uv pip|poetry|bundle|cargo|go|composer) (?:i|ci|install|add|remove|sync|get|dev|start|mod tidy)$|(?:rm|rmdir|cp|mv|chmod|kill|pkill|curl|source|\.)(?: |$))/;
const CHECKING =
  /(?:^|[ :_-])(?:fmt|format|gofmt|prettier|black|isort|rubocop|shellcheck|compile|type-check)(?:$|[ :_-])/;
const PLAIN_TARGET = /^(?:all|clean|-.*|\w+=.*)$/;
/** Tools for which "build" or "test" makes something that is shipped. */
const SHIPS = /^(?:docker|podman|helm|packer|sam|eas)$/;
const SHIPPING =
  /release|publish|deploy|upload|migrat|codegen|generate|\bgen\b|proto|bump|changelog|\bseed|\btag\b|version|package|\bsign\b/i;

/** The commands in a step's text, without routine ones such as `ls`. */
export function readCommands(text: string): Command[] {
  return parseStored(text).flatMap((simple) => (isRoutine(simple) ? [] : describe(simple)));
}

/** Whether the command's name says that it releases or generates something. */
export function ships({ name }: Pick<Command, 'name'>): boolean {
  return SHIPPING.test(name.join(' '));
}

/** Whether it runs an inline script, as `python -c` does. Such a script differs each time, so it is no routine. */
export function isInlineScript({ name, args }: Pick<Command, 'name' | 'args'>): boolean {
  return (
    name.length === 1 && INTERPRETER.test(name[0] ?? '') && (args.length === 0 || /^-l?[cep]?$/.test(args[0] ?? ''))
  );
}

function describe({ exported, folder, ...simple }: PlacedCommand): Command {
  const own = [simple.path, ...simple.args];
  const { name, args } = splitName(withoutRunners(own));
  const prefix = simple.prefix.filter((word) => !PLUMBING.test(word));
  const words = [...exported, ...prefix, ...own, ...actingPart(simple.rest)];
  return { name, args, words, folder, kind: kindOf(name, args) };
}

function withoutRunners(words: string[]): string[] {
  const runner = RUNNER.exec(words.join(' '))?.[0];
  if (runner) return withoutRunners(words.slice(runner.split(' ').length - 1));
  const [program = '', script = ''] = words;
  return INTERPRETER.test(program) && /^[^-].*[./]/.test(script) ? words.slice(1) : words;
}

function splitName([path = '', ...args]: string[]): { name: string[]; args: string[] } {
  const tool = path.slice(path.lastIndexOf('/') + 1).replace(/@.*/, '');
  const name = [tool];
  const early: string[] = [];
  const takesNone = NO_SUBCOMMANDS.test(tool) && !(tool.includes('.') && ACTION.test(args[0] ?? ''));
  let wanted = takesNone ? 0 : TWO_SUBCOMMANDS.test(tool) ? 2 : 1;
  while (wanted > 0 && args.length > 0) {
    const word = args[0] as string;
    if (word.startsWith('-') && !INTERPRETER.test(tool)) early.push(...args.splice(0, EARLY_OPTION.test(word) ? 2 : 1));
    else if (word === 'run' && SCRIPT_RUNNER.test(tool)) args.shift();
    // After an option that is not known, a word may be that option's value.
    else if (!SUBCOMMAND.test(word) || /^-[^=]*$/.test(early.at(-1) ?? '')) break;
    else {
      name.push(args.shift() as string);
      if (!GROUP.test(word)) wanted -= 1;
    }
  }
  return { name, args: [...early, ...args] };
}

function kindOf(name: string[], args: string[]): Command['kind'] {
  const [tool = '', ...subcommands] = name;
  const text = name.join(' ');
  if (isInlineScript({ name, args }) || LOOKING_TOOL.test(tool) || !/^[\w.]/.test(tool)) return 'look';
  if (args.includes('--help') || (/^(?:--?version|-[hvV])$/.test(args.join(' ')) && name.length === 1)) return 'look';
  if (text === 'git push' && args.some((arg) => /^--(?:follow-)?tags$/.test(arg))) return 'notable';
  if (text === 'git tag' && (args.length === 0 || args.some((arg) => LISTS_TAGS.test(arg)))) return 'look';
  if (args.includes('--list') || LOOKS.test(args[0] ?? '')) return 'look';
  if (CHORE.test(text)) return 'chore';
  const setsVersion = /^(?:\w+|changeset) version$/.test(text) && (tool === 'changeset' || /^[^-]/.test(args[0] ?? ''));
  if (LOOKS.test(subcommands.at(-1) ?? '') && !setsVersion) return 'look';
  if (SHIPS.test(tool) || ships({ name })) return 'notable';
  if (tool === 'make' && subcommands.every((word) => PLAIN_TARGET.test(word))) return 'check';
  const program = tool === 'make' ? '' : tool;
  const words = [...name.slice(program ? 0 : 1), ...args.filter((arg) => arg === '--test')];
  return isCheck({ program, args: words }) || CHECKING.test(text) ? 'check' : 'notable';
}

/** Drops `2>&1`, `> /dev/null` and a closing `| tail`, which only decide what is seen. */
function actingPart(rest: string[]): string[] {
  const stages = ` ${rest.join(' ')}`.replace(/ [\d&]?>(?:& \d|>? \/dev\/null)/g, '').split(' | ');
  while (stages.length > 1 && VIEWER.test(stages.at(-1)?.split(' ')[0] ?? '') && !stages.at(-1)?.includes(' > '))
    stages.pop();
  return stages.join(' | ').split(' ').filter(Boolean);
}
