// Whether a run is the command that a check names. When in doubt it is not, since a false block is worse than a miss.
import type { Run } from './runs.js';
import { launchedBy, programOf, unwrap } from './wrappers.js';

interface Invocation {
  program: string;
  /** Subcommands, then other arguments. */
  operands: string[];
  /** Each option alone, and once more as `option=value` if it has a value. */
  options: Set<string>;
  /** The folders named by options such as `git -C`. */
  folders: string[];
}

/** Options that take a value in every program. */
const ALWAYS_TAKES_VALUE = `--message --title --body --notes --grep --filter --prefix --cwd --dir --directory --file
  --config --context --namespace --profile --project --project-name --workspace --repo --region --package
  --manifest-path --env-file --kubeconfig --registry`.split(/\s+/);
/** Other options that take a value, by program or by program and subcommand. */
const TAKES_VALUE: Record<string, RegExp> = {
  git: /^(?:-[Cc]|--(?:git-dir|work-tree))$/,
  'git commit': /^(?:-[mFCct]|--(?:author|date|fixup|squash))$/,
  'git tag': /^-[mFu]$/,
  'git merge': /^-[mFsX]$/,
  'git stash': /^-m$/,
  'git log': /^-[SGn]$/,
  'git push': /^-o$/,
  gh: /^-[RtbFBHqlaX]$/,
  make: /^-[CfIoW]$/,
  just: /^-[df]$/,
  mise: /^-[CEj]$/,
  npm: /^-[Cw]$/,
  pnpm: /^-[CF]$/,
  go: /^-C$/,
  cargo: /^-[CpZ]$/,
  kubectl: /^-[nflco]$/,
  helm: /^-[nf]$/,
  docker: /^-[Hc]$/,
  'docker compose': /^-[fp]$/,
  'docker-compose': /^-[fp]$/,
  grep: /^-[efABCm]$/,
  rg: /^-[efgtABCm]$/,
};
/** Aliases of options and subcommands, keyed as TAKES_VALUE is. */
const SAME: Record<string, Record<string, string>> = {
  'git push': { '-n': '--dry-run', '-f': '--force', '-d': '--delete', '-u': '--set-upstream' },
  'git commit': { '-n': '--no-verify', '-a': '--all', '-m': '--message' },
  'git add': { '-n': '--dry-run', '-A': '--all', '-f': '--force' },
  'git clean': { '-n': '--dry-run', '-f': '--force' },
  'git tag': { '-l': '--list', '-d': '--delete' },
  'git branch': { '-l': '--list', '-d': '--delete' },
  'git checkout': { '-f': '--force' },
  'git rebase': { '-i': '--interactive' },
  rm: { '-R': '-r', '--recursive': '-r', '--force': '-f' },
  npm: { i: 'install', add: 'install', t: 'test', '-g': '--global', '-D': '--save-dev' },
  pnpm: { i: 'install', t: 'test', '-g': '--global' },
};
const SAME_PROGRAM = /^(pip|python)3(?:\.\d+)?$/;
const FOLDER_OPTION =
  /^(?:(?:git|make|mise|npm|pnpm|go|cargo) -C|\S+ --(?:cwd|dir|directory|prefix)|npm (?:-w|--workspace))$/;
/** These programs have no subcommands, so their targets or files may come in any order. */
const ANY_ORDER = `make gmake just task rake mvn mvnw gradle gradlew rm rmdir cp mv cat chmod chown kill pkill touch
  pytest eslint prettier`.split(/\s+/);
/** These programs read `-name` as one option, and not as four letters. */
const LONG_WITH_ONE_DASH = `find go gofmt java terraform tofu xcodebuild ffmpeg openssl gcc clang swift
  swiftc`.split(/\s+/);
/** `pnpm lint` is `pnpm run lint`. With npm, that holds only for a few names. */
const OPTIONAL_RUN = /^(?:(?:pnpm|yarn|bun|mise) run (?!install$|add$)|npm run(?:-script)? (?:test|start)$)/;
const SUBCOMMAND = /^[a-z][\w:-]*$/i;
const GIT_GROUP = ['stash', 'remote', 'submodule', 'worktree', 'bisect', 'notes', 'lfs', 'reflog', 'sparse-checkout'];

/** With one of these options, any program only looks or rehearses. */
const LOOKS = /^--?(?:help|dry-?run|list)$/;
/** Options with which a program or a subcommand only looks, rehearses, or finishes or backs out of what is under way. */
const LOOKS_WITH: Record<string, RegExp> = {
  git: /^(?:-h|--(?:abort|continue|skip|quit|edit-todo|show-current-patch))$/,
  'git tag': /^(?:-[nv]|--(?:sort|format|verify|points-at|(?:no-)?(?:contains|merged)))$/,
  'git branch': /^(?:-[arv]|--(?:all|remotes|verbose|show-current|sort|format|points-at|(?:no-)?(?:contains|merged)))$/,
  'git config': /^(?:-l|--get[\w-]*)$/,
  'git rm': /^-n$/,
  'git mv': /^-n$/,
  'git apply': /^--(?:stat|numstat|summary)$/,
  make: /^(?:-[nqh]|--(?:just-print|recon|question))$/,
  just: /^(?:-[nlsh]|--(?:show|summary))$/,
  mise: /^-[nh]$/,
  rsync: /^-n$/,
  go: /^-[nh]$/,
  'go test': /^-c$/,
  cargo: /^(?:-h|--no-run)$/,
  pytest: /^(?:-h|--(?:co|collect-?only|fixtures|markers|setup-plan))$/,
  jest: /^--(?:listTests|showConfig)$/,
  tsc: /^--(?:showConfig|listFilesOnly|init)$/,
  eslint: /^--print-config$/,
  ruff: /^--show-(?:files|settings)$/,
  gradle: /^-m$/,
  gradlew: /^-m$/,
};
/** Subcommands that look at what the command before them manages. */
const LOOKING_SUBCOMMAND = /^(?:list|ls|show|status|view|help|get|get-url|log)$/;
/** With no more than this, git lists. `git stash pop` brings back what was put aside. */
const GIT_LOOKS = /^(?:tag|branch|remote|submodule|reflog|config [\w.-]+|stash (?:pop|apply)\b.*|bisect reset)$/;
/** These act although the line names no operand, as after `xargs`. */
const ACTS = ['--delete', '-D', '--unset', '--unset-all', '--unset-upstream', '--set-upstream-to'];
/** Here `-v` alone prints the version. Elsewhere it may mean verbose. */
const VERSION_WITH_V = /^(?:node|npm|pnpm|yarn|bun|tsc|eslint|prettier|vitest|jest|make|ruby|docker|git)$/;

const invocations = new WeakMap<Run, Invocation>();

/** Whether `run` has the program, subcommands, options and variables of `wanted`, whatever else it is given. */
export function matches(wanted: Run, run: Run): boolean {
  if (nameOf(wanted) !== nameOf(run)) return false;
  const [pattern, given] = [invocationOf(wanted), invocationOf(run)];
  const depth = countSubcommands(pattern);
  const rest = given.operands.slice(depth);
  return (
    wanted.variables.every((variable) => run.variables.includes(variable)) &&
    [...pattern.options].every((option) => given.options.has(option)) &&
    pattern.operands.every((word, at) => (at < depth ? given.operands[at] === word : rest.includes(word))) &&
    (!onlyLooks(run, depth) || namesLooking(wanted))
  );
}

/** The module, script or program that the run launches, as a run of its own. See `launchedBy`. */
export function launchOf(run: Run): Run | null {
  const [name, ...args] = launchedBy(run.words);
  return name ? { ...run, words: [name, ...(args[0] === '--' ? args.slice(1) : args)] } : null;
}

/** The subcommands, targets and files that the run is given. */
export function operandsOf(run: Run): string[] {
  return invocationOf(run).operands;
}

/** Whether the run lists, rehearses or backs out, rather than do what its first `depth` subcommands say. */
export function onlyLooks(run: Run, depth: number): boolean {
  const { program, operands, options } = invocationOf(run);
  const launched = launchOf(run);
  const hasSubcommands =
    program === 'git'
      ? depth === 0 || [...GIT_GROUP, 'config'].includes(operands[0] ?? '')
      : !ANY_ORDER.includes(program);
  return (
    hasLookingOption(run) ||
    (launched !== null && hasLookingOption(launched)) ||
    (hasSubcommands && !unwrap(run.words) && LOOKING_SUBCOMMAND.test(operands[depth] ?? '')) ||
    (program === 'git' && GIT_LOOKS.test(operands.join(' ')) && !ACTS.some((option) => options.has(option)))
  );
}

/** A check may name the very form that only looks, such as `git stash pop`. A bare `git tag` names the act. */
function namesLooking(wanted: Run): boolean {
  const { program, operands } = invocationOf(wanted);
  return (
    hasLookingOption(wanted) ||
    operands.some((word) => LOOKING_SUBCOMMAND.test(word)) ||
    (program === 'git' && /^(?:stash|bisect) /.test(operands.join(' ')))
  );
}

function hasLookingOption(run: Run): boolean {
  const { program, operands, options } = invocationOf(run);
  const last = run.words.at(-1);
  const patterns = [LOOKS, lookUp(LOOKS_WITH, program), lookUp(LOOKS_WITH, `${program} ${operands[0]}`)];
  // `cargo test -- --list` passes the option on.
  const given = [...options, ...operands.filter((word) => word.startsWith('-'))];
  return (
    last === '--version' ||
    (run.words.length === 2 && (last === '-V' || (last === '-v' && VERSION_WITH_V.test(program)))) ||
    given.some((option) => !options.has(`${option}=none`) && patterns.some((pattern) => pattern?.test(option)))
  );
}

/** The folder changes, by `cd` or an option, from the line's working folder to where the run acts. */
export function foldersOf(run: Run): string[] {
  return [...run.folders, ...invocationOf(run).folders];
}

function countSubcommands({ program, operands }: Invocation): number {
  if (ANY_ORDER.includes(program)) return 0;
  const other = operands.findIndex((word) => !SUBCOMMAND.test(word));
  const count = other < 0 ? operands.length : other;
  return program === 'git' ? Math.min(count, GIT_GROUP.includes(operands[0] ?? '') ? 2 : 1) : count;
}

export function nameOf({ words: [path = ''] }: Run): string {
  return programOf(path).replace(SAME_PROGRAM, '$1');
}

function invocationOf(run: Run): Invocation {
  const invocation = invocations.get(run) ?? readInvocation(nameOf(run), run.words.slice(1));
  invocations.set(run, invocation);
  return invocation;
}

function readInvocation(program: string, args: string[]): Invocation {
  const invocation: Invocation = { program, operands: [], options: new Set(), folders: [] };
  const { operands } = invocation;
  let areOptionsOver = false;
  for (let at = 0; at < args.length; at += 1) {
    const word = args[at] as string;
    if (word === '--' && !areOptionsOver) areOptionsOver = true;
    else if (!areOptionsOver && /^-[^\s=]+(?:=|$)|^-m./.test(word)) at += addOptions(invocation, word, args[at + 1]);
    // "+nightly" picks cargo's toolchain.
    else if (operands.length > 0 || !word.startsWith('+'))
      operands.push(
        (operands.length === 0 && lookUp(lookUp(SAME, program), word)) ||
          word.replace(/^\.\/(?!\.)(?=.)|(?<=.)\/$/g, ''),
      );
  }
  // In "git checkout -- FILE", the dashes are what makes it discard changes.
  if (areOptionsOver && program === 'git') invocation.options.add('--');
  if (program === 'git' && operands[0] === 'push') readRefspecs(invocation);
  if (program === 'yarn' && operands[0] === 'workspace')
    invocation.options.add(`--workspace=${operands.splice(0, 2)[1]}`);
  if (OPTIONAL_RUN.test([program, ...operands.slice(0, 2)].join(' '))) operands.shift();
  return invocation;
}

/** A refspec stands for the branch that it writes to. `+main` forces, and `:main` deletes. */
function readRefspecs({ operands, options }: Invocation): void {
  for (const refspec of operands.splice(2)) {
    if (refspec.startsWith('+')) options.add('--force');
    if (refspec.startsWith(':')) options.add('--delete');
    operands.push(refspec.replace(/^\+?(?:.*:)?(?:refs\/heads\/)?/, ''));
  }
}

/** Returns 1 if `next` was taken as a value, else 0. */
function addOptions({ program, operands, options, folders }: Invocation, word: string, next = ''): number {
  const command = `${program} ${operands[0]}`;
  // Git's own options end at the subcommand, which gives the same letters other meanings.
  const keys = operands.length > 0 && program === 'git' ? [command] : [command, program];
  const takesValue = (option: string): boolean =>
    ALWAYS_TAKES_VALUE.includes(option) || keys.some((key) => lookUp(TAKES_VALUE, key)?.test(option));
  const add = (typed: string, value?: string): void => {
    const option = keys.map((key) => lookUp(lookUp(SAME, key), typed)).find(Boolean) ?? typed;
    options.add(option);
    if (value) options.add(`${option}=${value}`);
    if (value && FOLDER_OPTION.test(`${program} ${option}`) && (program !== 'git' || operands.length === 0))
      folders.push(value);
  };
  const isLong = word.startsWith('--') || LONG_WITH_ONE_DASH.includes(program);
  const names = isLong ? [word.replace(/=.*/s, '')] : [...word.slice(1)].map((letter) => `-${letter}`);
  for (const [index, name] of names.entries()) {
    const attached = word.slice(isLong ? name.length + 1 : index + 2);
    if (takesValue(name) || (isLong && attached)) {
      if (attached !== 'false') add(name, attached || next);
      return attached || word.endsWith('=') ? 0 : 1;
    }
    if (!/^-[\w-]/.test(name)) break;
    add(name);
  }
  return 0;
}

function lookUp<T>(table: Record<string, T> | undefined, key: string): T | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}
