// Judges one session's tool calls by the checks. The hook and the back-test share it.
import picomatch from 'picomatch';
import type { ToolUse } from '../../core/action.js';
import { type Check, type CheckInForce, type Debts, STOP } from '../../core/check.js';
import { quickHash } from '../../text/hash.js';
import { foldersOf, matches, nameOf } from '../../text/shell/match.js';
import { type Run, runsOf } from '../../text/shell/runs.js';
import { programOf } from '../../text/shell/wrappers.js';
import { filesWritten, SIGNS_OF_WRITING } from '../../text/shell/writes.js';
import { type Base, remember, type Site, type Sites } from './sites.js';

export type Rule = Pick<CheckInForce, 'check' | 'project'>;

/** A call that a rule applies to, and whether it breaks the rule. */
export interface Occasion<R> {
  rule: R;
  isBroken: boolean;
}

/** One thing that a tool call does. */
type Deed = { site(): Site | null } & ({ run: Run } | { file: string });

const patterns = new Map<string, Run[]>();
const keys = new Map<string, string>();
const globs = new Map<string, (path: string) => boolean>();

export class Referee<R extends Rule> {
  constructor(
    private readonly rules: R[],
    private readonly debts: Debts,
    private readonly sites: Sites,
  ) {}

  /** `bases` are the folders that the session is known to work in. */
  before(use: ToolUse, bases: Base[]): Occasion<R>[] {
    const deeds = this.deedsOf(use, bases);
    return this.rules.flatMap((rule) => {
      const verdicts = deeds.flatMap((deed) => this.judge(rule, deed, deeds) ?? []);
      return verdicts.length > 0 ? { rule, isBroken: verdicts.includes(true) } : [];
    });
  }

  /** Records a finished call. `hasFailed` may read a transcript, so it is called only if needed. */
  after(use: ToolUse, bases: Base[], hasFailed: () => boolean): void {
    const rules = this.rules.filter(({ check }) => check.require);
    for (const deed of rules.length > 0 ? this.deedsOf(use, bases) : []) {
      for (const rule of rules) {
        if ('file' in deed) {
          const site = siteFor(rule, deed);
          // A command may fail after it has written its file.
          if (site && isWork(deed.file, site) && (use.command || !hasFailed()))
            this.debtsOf(rule).add(keyOf(rule, site));
        } else if (isRequired(rule.check.require, deed.run) && (isUnaffected(deed.run) || !hasFailed())) {
          const site = deed.site() ?? this.siteOf(use.cwd, [], bases);
          if (site) this.debtsOf(rule).delete(keyOf(rule, site));
        }
      }
    }
  }

  /** The rules that the agent would break by ending its turn in this folder. */
  atStop(cwd: string, bases: Base[]): R[] {
    const site = this.siteOf(cwd, [], bases);
    return this.rules.filter((rule) => rule.check.before === STOP && site && this.debtsOf(rule).has(keyOf(rule, site)));
  }

  /** Whether the deed breaks the rule. Undefined if the rule does not apply to it. */
  private judge(rule: R, deed: Deed, deeds: Deed[]): boolean | undefined {
    const { forbid, forbid_edit: glob, require, before } = rule.check;
    if ('file' in deed) {
      const site = glob ? siteFor(rule, deed) : null;
      return glob && site ? fitsGlob(glob, deed.file.slice(site.root.length + 1)) : undefined;
    }
    if (forbid) {
      const isForbidden = !deed.run.inEnvironment && isCommand(forbid, deed.run);
      return isForbidden && (!rule.project || siteFor(rule, deed)) ? true : undefined;
    }
    const site = before !== STOP && isCommand(before, deed.run) ? siteFor(rule, deed) : null;
    if (!site) return undefined;
    const earlier = deeds.slice(0, deeds.indexOf(deed));
    const edit = earlier.findLastIndex((each) => 'file' in each && each.site() === site && isWork(each.file, site));
    const isInChain = earlier
      .slice(edit + 1)
      .some((each) => 'run' in each && isRequired(require, each.run) && deed.run.after.includes(each.run));
    return !isInChain && !isRequired(require, deed.run) && (edit >= 0 || this.debtsOf(rule).has(keyOf(rule, site)));
  }

  private deedsOf({ cwd, command = '', files = [] }: ToolUse, bases: Base[]): Deed[] {
    const edit = (steps: string[]): Deed[] => {
      const file = this.sites.resolve(cwd, steps);
      return file ? [{ file, site: () => this.sites.of(file, bases) }] : [];
    };
    const ran = runsOf(command).flatMap((run, at, runs): Deed[] => [
      { run, site: () => this.siteOf(cwd, foldersOf(run), bases) },
      ...filesWritten(run, runs[at - 1]).flatMap((file) => edit([...run.folders, file])),
    ]);
    return [...files.flatMap((file) => edit([file])), ...ran];
  }

  private debtsOf({ check }: R): Set<string> {
    return check.before === STOP ? this.debts.turn : this.debts.session;
  }

  private siteOf(cwd: string, steps: string[], bases: Base[]): Site | null {
    const folder = this.sites.resolve(cwd, steps);
    return folder === null ? null : this.sites.of(folder, bases);
  }
}

/** The command that a check names, and then any that it wraps. */
export function patternsOf(text: string): Run[] {
  return remember(patterns, text, runsOf);
}

/** No check can apply to a command that holds none of these words, so it need not be parsed. */
export function wordsOf(checks: Check[]): string[] {
  const commands = checks.flatMap(({ forbid, require, before }) => [forbid, require, before === STOP ? '' : before]);
  const programs = commands.flatMap((command) => patternsOf(command ?? '')).map(nameOf);
  return [...new Set([...programs, ...(checks.every(({ forbid }) => forbid) ? [] : SIGNS_OF_WRITING)])];
}

/** `npx tsc` is met by `pnpm exec tsc` too: it is the innermost program that has to pass. */
export function isRequired(text: string | undefined, run: Run): boolean {
  const pattern = patternsOf(text ?? '').at(-1);
  return pattern !== undefined && matches(pattern, run);
}

export function isCommand(text: string | undefined, run: Run): boolean {
  const pattern = patternsOf(text ?? '')[0];
  return pattern !== undefined && matches(pattern, run);
}

/** Whether this run counts as passed even if its line failed: it surely started, and its status was hidden. */
function isUnaffected({ decides, after }: Run): boolean {
  return !decides && after.every((run) => !run.decides || programOf(run.words[0] ?? '') === 'cd');
}

function siteFor({ project }: Rule, deed: Deed): Site | null {
  const site = deed.site();
  return site && (!project || project === site.project) ? site : null;
}

/** Git's own files, such as a commit's message, and logs are nothing that a lint or a test looks at. */
function isWork(file: string, { root }: Site): boolean {
  return !/^\.git\/|\.log$/.test(file.slice(root.length + 1));
}

function keyOf({ check }: Rule, { root }: Site): string {
  return remember(keys, `${root}\0${check.require}`, quickHash);
}

/** Whether the glob fits any ending of the path, for when the project's root is not known. */
export function namesFile(glob: string, path: string): boolean {
  return path.split('/').some((_, at, parts) => fitsGlob(glob, parts.slice(at).join('/')));
}

/** A folder stands for all that is in it. */
function fitsGlob(glob: string, path: string): boolean {
  const plain = glob.trim().replace(/^\.?\/|\/$/g, '');
  const fits = remember(globs, plain, () => picomatch([plain, `${plain}/**`], { dot: true, nonegate: true }));
  return path !== '' && fits(path);
}
