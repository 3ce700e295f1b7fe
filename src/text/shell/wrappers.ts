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
  ...['command', 'builtin', 'nohup', 'setsid', 'caffeinate', 'chronic', 'cross-env', 'rtk', 'bunx', 'pnpx'].map(
    (name): [string, null] => [name, null],
  ),
]);
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh'];
/** People ask for `uv run pytest` in place of `pytest`, so a command under one of these does not break a `forbid`. */
const ENVIRONMENT =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch|pipx|pixi) run|(?:bundle|mise|asdf|rbenv|pyenv) exec|mise x|python[\d.]* -m)$/;
const ENVIRONMENT_OPTION = /^--(?:with|project|directory|python|group|extra|package|env-file)$/;

export const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;

export type Wrapped = { script: string } | { words: string[]; inEnvironment: boolean };

/** The program's name without its folder or Windows extension, so that it is the same on every system. */
export function programOf(path: string): string {
  // Most names are bare, and then a hook need not compile the two patterns below.
  if (!/[/\\.@]/.test(path)) return path;
  return path.replace(/^.*[/\\](?=.)/s, '').replace(/\.(?:exe|cmd|bat)$|(?<=.)@[\w.^~-]+$/i, '');
}

/** The command that a wrapper would run. Null if these words are no wrapper, or run nothing. */
export function unwrap([path = '', ...args]: string[]): Wrapped | null {
  const program = programOf(path);
  const [first = '', ...others] = args;
  const wrapped = (words: string[], inEnvironment = false): Wrapped | null =>
    words.length > 0 ? { words, inEnvironment } : null;
  if (program === 'eval') return { script: args.join(' ') };
  if (SHELLS.includes(program)) return unwrapShell(args);
  if (program === 'find') return wrapped(afterWord(args, /^-exec(?:dir)?$/));
  if (program === 'command' && /^-p?[vV]/.test(first)) return null;
  if (PACKAGE_MANAGERS.includes(program) && ['exec', 'dlx', 'x'].includes(first))
    return wrapped(withoutOptions(others, /^(?:-p|--package)$/));
  if (ENVIRONMENT.test(`${program} ${first}`))
    return wrapped(program === 'mise' ? afterWord(others, /^--$/) : withoutOptions(others, ENVIRONMENT_OPTION), true);
  if (!WRAPPERS.has(program)) return null;
  return wrapped(withoutOptions(args, WRAPPERS.get(program) ?? null).slice(program.endsWith('timeout') ? 1 : 0));
}

function unwrapShell(args: string[]): Wrapped | null {
  const words = withoutOptions(args, /^-\w*o$/);
  const flags = args.slice(0, args.length - words.length).filter((arg) => /^-\w+$/.test(arg));
  const has = (letter: string): boolean => flags.some((flag) => flag.includes(letter));
  // With -n, a shell only checks the syntax.
  if (words.length === 0 || has('n')) return null;
  const settings = `set ${args.slice(0, args.length - words.length).join(' ')}\n`;
  return has('c') ? { script: settings + words[0] } : { words, inEnvironment: false };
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
