// Programs that run another program.

/** Each wrapper, with a pattern for its options that take a value. */
const WRAPPERS = new Map<string, RegExp | null>([
  ['sudo', /^(?:-[ugCDhpRrTtU]|--(?:user|group|chdir))$/],
  ['doas', /^-[uC]$/],
  ['env', /^(?:-[uCP]|--(?:unset|chdir))$/],
  ['time', /^-[fo]$/],
  ['timeout', /^(?:-[sk]|--(?:signal|kill-after))$/],
  ['gtimeout', /^(?:-[sk]|--(?:signal|kill-after))$/],
  ['nice', /^(?:-n|--adjustment)$/],
  ['ionice', /^-[cn]$/],
  ['stdbuf', /^-[ioe]$/],
  ['xargs', /^(?:-[aEdILnPsJ]|--max-(?:args|procs))$/],
  ['watch', /^(?:-n|--interval)$/],
  ['exec', /^-a$/],
  ['npx', /^(?:-p|--package)$/],
  ['uvx', /^--(?:from|with|python)$/],
  ['arch', /^-(?:arch|e|d)$/],
  ['xcrun', /^--?(?:sdk|toolchain)$/],
  ...'command builtin noglob nocorrect nohup setsid caffeinate chronic cross-env corepack rtk bunx pnpx'
    .split(' ')
    .map((name): [string, null] => [name, null]),
]);
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
/** A package manager's options that take a value. For pnpm, `-w` takes none. */
const PACKAGE_OPTION = /^(?:-[pCF]|--(?:package|filter|workspace|prefix|dir|cwd))$/;
const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh'];
/** People ask for `uv run pytest` in place of `pytest`, so a command under one of these does not break a `forbid`. */
const ENVIRONMENT = /^(?:(?:uv|poetry|pipenv|pdm|hatch|pipx|pixi) run|(?:bundle|mise|asdf|rbenv|pyenv) exec|mise x)$/;
const ENVIRONMENT_OPTION = /^--(?:with|project|directory|python|group|extra|package|env-file)$/;

export const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;

export type Wrapped = { script: string } | { words: string[]; inEnvironment?: true };

/** The program's name without its folder or Windows extension, so that it is the same on every system. */
export function programOf(path: string): string {
  return path.replace(/^.*[/\\](?=.)/s, '').replace(/\.(?:exe|cmd|bat)$|(?<=.)@[\w.^~-]+$/i, '');
}

/** The command that a wrapper would run. Null if these words are no wrapper, or run nothing. */
export function unwrap([path = '', ...args]: string[]): Wrapped | null {
  const program = programOf(path);
  const [first = '', ...others] = args;
  const wrapped = (words: string[], inEnvironment?: true): Wrapped | null =>
    words.length > 0 ? { words, ...(inEnvironment && { inEnvironment }) } : null;
  if (program === 'eval') return { script: args.join(' ') };
  if (SHELLS.includes(program)) return unwrapShell(args);
  if (program === 'find') return wrapped(afterWord(args, /^-exec(?:dir)?$/));
  if (program === 'command' && /^-p?[vV]/.test(first)) return null;
  if (program === 'rtk' && /^(?:test|err|proxy|summary)$/.test(first)) return wrapped(others);
  if (program === 'xcrun' && args.slice(0, 3).some((arg) => /^(?:-f|--?find)$/.test(arg))) return null;
  const [subcommand = '', ...rest] = packageArguments(program, args);
  if (['exec', 'dlx', 'x'].includes(subcommand)) return wrapped(withoutOptions(rest, PACKAGE_OPTION));
  if (ENVIRONMENT.test(`${program} ${first}`))
    return wrapped(program === 'mise' ? afterWord(others, /^--$/) : withoutOptions(others, ENVIRONMENT_OPTION), true);
  if (!WRAPPERS.has(program)) return null;
  return wrapped(withoutOptions(args, WRAPPERS.get(program) ?? null).slice(program.endsWith('timeout') ? 1 : 0));
}

/**
 * What an interpreter or a package manager is asked to start: a module, a script of package.json or an installed
 * program, with its arguments. `python -m pip list` gives `pip list`. Empty for any other command.
 */
export function launchedBy([path = '', ...args]: string[]): string[] {
  const program = programOf(path);
  if (/^(?:python[\d.]*|py)$/.test(program)) {
    const flags = args.slice(0, args.length - withoutOptions(args, /^-[WX]$/).length);
    return flags.at(-1) === '-m' ? args.slice(flags.length) : [];
  }
  if (program === 'node')
    return args[0] === '--run' || args[0]?.includes('node_modules/') ? withoutOptions(args, null) : [];
  const words = program === 'turbo' ? args : packageArguments(program, args);
  if (/^run(?:-script)?$/.test(words[0] ?? '')) return withoutOptions(words.slice(1), PACKAGE_OPTION);
  if (program === 'npm')
    return /^(?:t|test|start)$/.test(words[0] ?? '')
      ? [words[0] === 'start' ? 'start' : 'test', ...words.slice(1)]
      : [];
  return /^(?:i|install|add|rm|remove|up|update|link|patch|publish)$/.test(words[0] ?? '') ? [] : words;
}

/** From the subcommand on, without the choice of workspace. Empty if the program is no package manager. */
function packageArguments(program: string, args: string[]): string[] {
  if (!PACKAGE_MANAGERS.includes(program)) return [];
  const words = withoutOptions(program === 'npm' && args[0] === '-w' ? args.slice(2) : args, PACKAGE_OPTION);
  return /^workspaces?$/.test(words[0] ?? '') ? withoutOptions(words.slice(2), null) : words;
}

function unwrapShell(args: string[]): Wrapped | null {
  const words = withoutOptions(args, /^-\w*o$/);
  const flags = args.slice(0, args.length - words.length).filter((arg) => /^-\w+$/.test(arg));
  const has = (letter: string): boolean => flags.some((flag) => flag.includes(letter));
  // With -n, a shell only checks the syntax.
  if (words.length === 0 || has('n')) return null;
  const settings = `set ${args.slice(0, args.length - words.length).join(' ')}\n`;
  return has('c') ? { script: settings + words[0] } : { words };
}

function withoutOptions(args: string[], takesValue: RegExp | null): string[] {
  let at = 0;
  while (args[at]?.startsWith('-') && args[at] !== '--') at += takesValue?.test(args[at] ?? '') ? 2 : 1;
  return args.slice(args[at] === '--' ? at + 1 : at);
}

function afterWord(args: string[], word: RegExp): string[] {
  const at = args.findIndex((arg) => word.test(arg));
  return at < 0 ? [] : args.slice(at + 1);
}
