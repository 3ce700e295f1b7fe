// Every program that a command line may run, and what is known to have passed by then.
import { scan, type Token } from './scan.js';
import { ASSIGNMENT, programOf, unwrap } from './wrappers.js';

export interface Run {
  /** The program and its arguments. */
  words: string[];
  /** As NAME=value. */
  variables: string[];
  /** The files that its output is sent to. */
  outputs: string[];
  /** The argument of each `cd` that runs before it. */
  folders: string[];
  /** It starts only if these have passed, or if a pipe has hidden their status. */
  after: Run[];
  /** Its failure would be the line's exit status. */
  decides: boolean;
  /** It is started with `&`, and the line does not wait for it. */
  isDetached?: boolean;
  /** It is started through `uv run` or the like. */
  inEnvironment: boolean;
}

/** The shell's state. A subshell works on a copy, so its `cd` does not reach the rest of the line. */
interface Shell {
  folders: string[];
  variables: string[];
  errexit: boolean;
  pipefail: boolean;
}

/** Which runs are known to have passed, given how a part of the line ends. */
interface Outcome {
  /** These have passed if the part succeeds. */
  ifOk: Run[];
  ifFailed?: Run[];
  /** These have passed if the shell gets beyond the part at all. */
  beyond?: Run[];
  exits?: boolean;
}

const MAX_DEPTH = 64;
/** A function that calls itself would never end. */
const MAX_COMMANDS = 1000;
const SEPARATORS = [';', '&', '\n'];
const GROUP_OPENERS = ['(', '{'];
const OPENERS = [...GROUP_OPENERS, 'if', 'while', 'until', 'for', 'select', 'case', '[['];
const BRANCH_ENDS = [';;', ';;&', ';&'];
const CLOSERS = [')', '}', 'then', 'elif', 'else', 'fi', 'do', 'done', 'esac', ...BRANCH_ENDS];

/** In the order in which they start. A wrapper, such as sudo, comes before the program that it runs. */
export function runsOf(line: string): Run[] {
  const walk = new Walk();
  walk.script(scan(line), { folders: [], variables: [], errexit: false, pipefail: false }, []);
  return walk.runs;
}

class Walk {
  runs: Run[] = [];
  private tokens: Token[] = [];
  private at = 0;
  private depth = 0;
  private commands = 0;
  private readonly functions = new Map<string, Token[]>();

  script(tokens: Token[], shell: Shell, after: Run[]): Outcome {
    const outer = { tokens: this.tokens, at: this.at };
    Object.assign(this, { tokens, at: 0 });
    const outcome = this.list(shell, after);
    // What follows a stray closer is a syntax error, and does not run.
    Object.assign(this, outer);
    return outcome;
  }

  private list(shell: Shell, before: Run[]): Outcome {
    let passed: Run[] = [];
    let last: Outcome = { ifOk: [] };
    let lastStart = this.runs.length;
    if (++this.depth > MAX_DEPTH) this.at = this.tokens.length;
    for (this.skip(SEPARATORS); this.hasMore(); this.skip(SEPARATORS)) {
      // Assume that a command which reads $? acts on the earlier command's failure.
      const heeded = shell.errexit || this.readsStatus() ? last.ifOk : (last.beyond ?? []);
      if (!shell.errexit && !last.beyond) this.hide(lastStart);
      passed = [...passed, ...heeded];
      lastStart = this.runs.length;
      last = this.chain(shell, [...before, ...passed]);
      if (this.sees(['&'])) {
        this.hide(lastStart);
        for (const run of this.runs.slice(lastStart)) run.isDetached = true;
        last = { ifOk: [] };
      }
    }
    this.depth -= 1;
    return { ...last, ifOk: [...passed, ...last.ifOk] };
  }

  private chain(shell: Shell, after: Run[]): Outcome {
    const start = this.runs.length;
    let left = this.pipeline(shell, after);
    while (this.sees(['&&', '||'])) {
      const isAnd = this.tokens[this.at++]?.value === '&&';
      const end = this.runs.length;
      this.skip(['\n']);
      const right = this.pipeline(shell, [...after, ...(isAnd ? left.ifOk : (left.ifFailed ?? []))]);
      if (isAnd) left = { ifOk: [...left.ifOk, ...right.ifOk], exits: right.exits ?? false };
      else if (right.exits) left = { ifOk: left.ifOk, beyond: left.ifOk };
      else {
        this.hide(start, end);
        left = { ifOk: [] };
      }
    }
    return left;
  }

  private pipeline(shell: Shell, after: Run[]): Outcome {
    const isNegated = this.skip(['!']);
    if (this.sees(['time']) && this.sees(GROUP_OPENERS, 1)) this.at += 1;
    const start = this.runs.length;
    let outcome = this.command(shell, after);
    while (this.skip(['|', '|&'])) {
      if (!shell.pipefail) this.hide(start);
      this.skip(['\n']);
      outcome = { ifOk: [...outcome.ifOk, ...this.command({ ...shell }, after).ifOk] };
    }
    return isNegated ? { ifOk: [], ifFailed: outcome.ifOk } : outcome;
  }

  private command(shell: Shell, after: Run[]): Outcome {
    const isDefinition = this.sees(['function']) || (this.sees(['('], 1) && this.sees([')'], 2));
    if (isDefinition) return this.definition(shell);
    if (!this.sees(OPENERS)) return this.simple(shell, after);
    const outcome = this.compound(this.tokens[this.at++]?.value ?? '', shell, after);
    while (this.tokens[this.at]?.kind === 'redirect') this.at += 2;
    return outcome;
  }

  private compound(opener: string, shell: Shell, after: Run[]): Outcome {
    if (opener === 'if') return this.conditional(shell, after);
    if (opener === '(') return { ifOk: this.block({ ...shell }, after).ifOk };
    if (opener === '{') return this.block(shell, after);
    if (opener === '[[') this.passOver([']]'], shell, after);
    else if (opener === 'case') this.branches(shell, after);
    else if (opener === 'while' || opener === 'until') {
      const { ifOk } = this.block(shell, after);
      this.block(shell, opener === 'while' ? [...after, ...ifOk] : after);
      if (opener === 'until') return { ifOk, beyond: ifOk };
    } else {
      this.passOver(['do'], shell, after);
      this.block(shell, after);
    }
    return { ifOk: [] };
  }

  /** Reads a list of commands and the word that closes it. */
  private block(shell: Shell, after: Run[]): Outcome {
    const outcome = this.list(shell, after);
    this.at += 1;
    return outcome;
  }

  private conditional(shell: Shell, after: Run[]): Outcome {
    let beyond: Run[] = [];
    let failed: Run[] = [];
    let condition: Outcome;
    do {
      const start = this.runs.length;
      condition = this.block(shell, [...after, ...failed]);
      this.hide(start);
      if (this.block(shell, [...after, ...failed, ...condition.ifOk]).exits) beyond = condition.ifFailed ?? [];
      failed = [...failed, ...(condition.ifFailed ?? [])];
    } while (this.sees(['elif'], -1));
    if (this.sees(['else'], -1) && this.block(shell, [...after, ...failed]).exits) beyond = condition.ifOk;
    return { ifOk: beyond, beyond };
  }

  private branches(shell: Shell, after: Run[]): void {
    this.passOver(['in'], shell, after);
    for (this.skip(['\n']); this.at < this.tokens.length && !this.sees(['esac']); this.skip(['\n', ...BRANCH_ENDS])) {
      this.passOver([')'], shell, after);
      this.list(shell, after);
    }
    this.at += 1;
  }

  /** A function's body runs only where it is called. */
  private definition(shell: Shell): Outcome {
    this.skip(['function']);
    const name = this.tokens[this.at++]?.value ?? '';
    if (this.sees(['(']) && this.sees([')'], 1)) this.at += 2;
    this.skip(['\n']);
    const [start, count] = [this.at, this.runs.length];
    if (this.sees(GROUP_OPENERS)) this.command({ ...shell }, []);
    this.runs.length = count;
    this.functions.set(name, this.tokens.slice(start, this.at));
    return { ifOk: [] };
  }

  private simple(shell: Shell, after: Run[]): Outcome {
    const words: string[] = [];
    const outputs: string[] = [];
    const start = this.at;
    let substituted: Run[] = [];
    for (let token = this.tokens[this.at]; token && token.kind !== 'operator'; token = this.tokens[++this.at]) {
      const previous = this.at > start ? this.tokens[this.at - 1] : undefined;
      substituted = [...substituted, ...this.substitute(token, shell, after)];
      if (token.kind === 'redirect') continue;
      if (previous?.kind !== 'redirect') words.push(token.value);
      else if (/^[1&]?>>?[|!]?$/.test(previous.value)) outputs.push(token.value);
    }
    // Skip an operator that stands where a command should be.
    if (this.at === start && !this.sees(CLOSERS)) this.at += 1;
    if (words.every((word) => ASSIGNMENT.test(word))) return { ifOk: substituted };
    const { folders, variables } = shell;
    return this.start({ words, variables, outputs, folders, after, decides: true, inEnvironment: false }, shell);
  }

  private start(given: Run, shell: Shell): Outcome {
    const at = given.words.findIndex((word) => !ASSIGNMENT.test(word));
    if (at < 0 || ++this.commands > MAX_COMMANDS) return { ifOk: [] };
    const variables = [...given.variables, ...given.words.slice(0, at)];
    const run = { ...given, words: given.words.slice(at), variables };
    const [path = '', ...args] = run.words;
    const body = this.functions.get(path);
    this.runs.push(run);
    if (body) return this.script(body, shell, run.after);
    if (path === 'wait') for (const each of this.runs) each.isDetached = false;
    applyBuiltin(programOf(path), args, shell);
    const wrapped = unwrap(run.words);
    if (!wrapped) return { ifOk: [run], exits: path === 'exit' || path === 'return' };
    const inner =
      'script' in wrapped
        ? this.script(scan(wrapped.script), { ...shell, variables }, run.after)
        : this.start({ ...run, ...wrapped }, shell);
    return { ifOk: [run, ...inner.ifOk] };
  }

  private substitute({ inner }: Token, shell: Shell, after: Run[]): Run[] {
    return inner.flatMap((tokens) => this.script(tokens, { ...shell }, after).ifOk);
  }

  /** Skips words that are no command, such as the list of a `for`, up to and including `end`. */
  private passOver(end: string[], shell: Shell, after: Run[]): void {
    for (; this.at < this.tokens.length && !this.sees(end); this.at += 1)
      this.substitute(this.tokens[this.at] as Token, shell, after);
    this.at += 1;
  }

  private hide(start: number, end = this.runs.length): void {
    for (const run of this.runs.slice(start, end)) run.decides = false;
  }

  private readsStatus(): boolean {
    const end = this.tokens.findIndex(({ kind }, index) => index > this.at && kind === 'operator');
    return this.tokens.slice(this.at, end < 0 ? undefined : end).some(({ value }) => /\$\?|PIPESTATUS/.test(value));
  }

  private hasMore(): boolean {
    return this.at < this.tokens.length && this.commands < MAX_COMMANDS && !this.sees(CLOSERS);
  }

  private sees(values: string[], ahead = 0): boolean {
    const token = this.tokens[this.at + ahead];
    return token !== undefined && !token.quoted && values.includes(token.value);
  }

  private skip(values: string[]): boolean {
    const start = this.at;
    while (this.sees(values)) this.at += 1;
    return this.at > start;
  }
}

function applyBuiltin(program: string, args: string[], shell: Shell): void {
  if (program === 'cd' || program === 'pushd')
    shell.folders = [...shell.folders, args.find((arg) => !/^-./.test(arg)) ?? '~'];
  const isBack = program === 'popd' || (program === 'cd' && args[0] === '-');
  if (isBack) shell.folders = shell.folders.slice(0, program === 'cd' ? -2 : -1);
  if (program === 'export') shell.variables = [...shell.variables, ...args];
  if (program !== 'set') return;
  const flag = args.findLast((arg) => /^[-+][a-z]*e[a-z]*$|^errexit$/.test(arg));
  if (flag) shell.errexit = !flag.startsWith('+');
  if (args.includes('pipefail')) shell.pipefail = !args.includes('+o');
}
