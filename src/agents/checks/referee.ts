// Judges one session's tool calls by the checks. The hook and the back-test share it.

import { posix } from 'node:path';
import type { TextEdit, ToolUse } from '../../core/action.js';
import { type Check, type CheckInForce, type CheckStep, STOP } from '../../core/check.js';
import { quickHash } from '../../core/digest.js';
import { memoize, memoizeLast } from '../../core/memoize.js';
import { isInside } from '../../read/project/paths.js';
import { foldersOf, nameOf } from '../../text/shell/match.js';
import { type Run, runsOf } from '../../text/shell/runs.js';
import { filesWritten, SIGNS_OF_WRITING } from '../../text/shell/writes.js';
import { isCommand, isRequired, patternsOf, spellingsOf } from './commands.js';
import { fitsGlob, withoutSlashes } from './files.js';
import type { Progress } from './progress.js';
import { isRequiredByScript, SIGNS_OF_SCRIPTS } from './scripts.js';
import type { SessionFolder, Tree, Trees } from './trees.js';

export type Rule = Pick<CheckInForce, 'check' | 'project'>;

/** A call that a rule applies to, and whether it breaks the rule. */
export interface Judged<R> {
  rule: R;
  isBroken: boolean;
}

/** One thing that a tool call does: it runs a program in a folder, or edits a file. */
interface Act {
  /** The folder or the file. Null if a variable decides it. */
  path: string | null;
  tree: Tree | null;
  run?: Run;
  texts?: TextEdit[];
}

/** A back-test judges each command before and after it runs. */
const parse = memoizeLast(runsOf);

export class Referee<R extends Rule> {
  private readonly treeOf = memoize((path: string) => this.trees.of(path, this.folders));

  constructor(
    private readonly rules: R[],
    private readonly progress: Progress,
    private readonly trees: Trees,
    private readonly folders: SessionFolder[],
  ) {}

  judge(use: ToolUse): Judged<R>[] {
    const acts = this.actsOf(use);
    return this.rules.flatMap((rule) => {
      const results = acts.flatMap((act) => this.breaks(rule, act, acts) ?? []);
      return results.length > 0 ? { rule, isBroken: results.includes(true) } : [];
    });
  }

  /** Notes what a command will do. Afterwards its folder may have changed, and other calls may have edited files. */
  start(call: string, use: ToolUse): void {
    const steps = call && use.command ? this.stepsOf(use, this.actsOf(use)) : [];
    if (steps.length > 0 || (call && /\b(?:cd|pushd)\b/.test(use.command ?? '')))
      this.progress.note({ kind: 'started', call, steps });
  }

  /** `hasFailed` may read a transcript, so it is called only if needed. */
  finish(call: string, use: ToolUse, hasFailed: () => boolean): void {
    // A command may fail after it has written its file. An editing tool that fails has written nothing.
    this.progress.finish(call, hasFailed, () =>
      !use.command && hasFailed() ? [] : this.stepsOf(use, this.actsOf(use, true)),
    );
  }

  /** The rules that the agent would break by ending its turn in this folder, while these background tasks run. */
  atStop(cwd: string, running: string[] = []): R[] {
    const { tree } = this.locate(cwd, []);
    return this.rules.filter((rule) => {
      const key = tree && rule.check.before === STOP ? keyOf(rule, tree) : '';
      return key && this.progress.isDue(key, true) && !this.progress.isRunning(key, running);
    });
  }

  /** Whether the act breaks the rule. Undefined if the rule does not apply to it. */
  private breaks(rule: R, act: Act, acts: Act[]): boolean | undefined {
    const { forbid, forbid_edit: glob, forbid_text: text, before } = rule.check;
    const { run, tree } = act;
    const path = pathIn(rule, act);
    if (!run) {
      if (path === null) return undefined;
      if (!text) return glob ? fitsGlob(glob, path) : undefined;
      return act.texts && fitsGlob(rule.check.in ?? '**', path) ? adds(act.texts, text) : undefined;
    }
    if (forbid) {
      const isEverywhere = !rule.project && !rule.check.package;
      return (isEverywhere || path !== null) && isForbidden(forbid, run) ? true : undefined;
    }
    if (!tree || !isFor(rule, tree) || !isGate(before, run)) return undefined;
    const earlier = acts.slice(0, acts.indexOf(act) + 1).filter((each) => (each.tree ?? tree).root === tree.root);
    const edit = earlier.findLastIndex((each) => this.isEdit(rule, each));
    const isInChain = earlier
      .slice(edit + 1)
      .some((each) => each.run && (each === act || run.after.includes(each.run)) && this.meets(rule, each));
    return !isInChain && (edit >= 0 || this.progress.isDue(keyOf(rule, tree)));
  }

  private stepsOf({ cwd }: ToolUse, acts: Act[]): CheckStep[] {
    return this.rules
      .filter(({ check }) => check.require)
      .flatMap((rule) =>
        acts.flatMap((act): CheckStep[] => {
          // Where a variable hides the folder of a run, take it to be the session's.
          const tree = act.tree ?? (act.run ? this.locate(cwd, []).tree : null);
          if (!tree || !isFor(rule, tree)) return [];
          if (!act.run) return this.isEdit(rule, act) ? [['edit', keyOf(rule, tree)]] : [];
          if (act.run.isDetached || !this.meets(rule, act)) return [];
          return [[isHidden(act.run) ? 'hidden' : 'run', keyOf(rule, tree)]];
        }),
      );
  }

  private isEdit(rule: R, act: Act): boolean {
    const { run, tree, path } = act;
    return !run && tree !== null && pathIn(rule, act) !== null && !this.trees.ignores(tree, path ?? '');
  }

  /** A run in the check's package counts, and one above it. One in another package does not. */
  private meets(rule: R, act: Act): boolean {
    const { run, path, tree } = act;
    const { require = '' } = rule.check;
    if (!run || !path || !tree) return run !== undefined && isRequired(require, run);
    const isInReach = pathIn(rule, act) !== null || isInside(folderOf(rule, tree), path);
    return isInReach && isRequiredByScript(require, run, path, tree.root);
  }

  /** With `isOver`, `cwd` may be where the command's own `cd` has led, as Claude Code reports it. */
  private actsOf({ cwd, command = '', files = [], texts }: ToolUse, isOver = false): Act[] {
    const ran = parse(command).flatMap((run, at, runs): Act[] => {
      const hasMoved = isOver && cwd.endsWith(posix.join(...run.folders).replace(/^(?:\.\.(?:\/|$))+/, ''));
      const skipped = hasMoved ? run.folders.length : 0;
      return [
        { run, ...this.locate(cwd, foldersOf(run).slice(skipped)) },
        ...filesWritten(run, runs[at - 1]).map((file) => this.locate(cwd, [...run.folders.slice(skipped), file])),
      ];
    });
    const edited = files.map((file) => ({
      ...this.locate(cwd, [file]),
      ...(texts && { texts: texts.filter((each) => each.file === file) }),
    }));
    return [...edited, ...ran];
  }

  private locate(cwd: string, steps: string[]): Act {
    const path = this.trees.resolve(cwd, steps);
    return { path, tree: path === null ? null : this.treeOf(path) };
  }
}

/** No check can apply to a command that holds none of these words, so it need not be parsed. */
export function signsOf(checks: Check[]): string[] {
  const words = checks.flatMap(({ forbid, forbid_edit: glob, require, before }) => [
    ...patternsOf(forbid ?? (before === STOP ? '' : (before ?? ''))).map(nameOf),
    ...(require ? [...spellingsOf(require).map(nameOf), ...SIGNS_OF_SCRIPTS] : []),
    ...(require || glob ? SIGNS_OF_WRITING : []),
  ]);
  return [...new Set(words)];
}

/** With `--check`, a formatter changes nothing. It still meets a `require`, since it shows that nothing is left to do. */
function isForbidden(forbid: string, run: Run): boolean {
  return !run.inEnvironment && isCommand(forbid, run) && (!run.words.includes('--check') || forbid.includes('--check'));
}

/** A push that deletes a branch ships no code. */
function isGate(before: string | undefined, run: Run): boolean {
  const deletes = (each: Run): boolean => isCommand('git push --delete', each);
  return before !== STOP && isCommand(before, run) && (!deletes(run) || patternsOf(before ?? '').some(deletes));
}

/** Text that an edit only keeps or moves is not added. */
function adds(edits: TextEdit[], text: string): boolean {
  const count = (within: string | null): number => (within ?? '').split(text).length;
  return edits.reduce((sum, { added, removed }) => sum + count(added) - count(removed), 0) > 0;
}

/** Whether this run counts as passed even if its line failed: it surely started, and its status was hidden. */
function isHidden({ decides, after }: Run): boolean {
  return !decides && after.every((run) => !run.decides || nameOf(run) === 'cd');
}

function isFor({ project }: Rule, tree: Tree): boolean {
  return !project || project === tree.project;
}

function folderOf({ check }: Rule, { root }: Tree): string {
  return posix.join(root, withoutSlashes(check.package ?? ''));
}

/** The act's path from the rule's package, or else from the root. Null where the rule does not hold. */
function pathIn(rule: Rule, { path, tree }: Act): string | null {
  if (path === null || !tree || !isFor(rule, tree)) return null;
  const folder = folderOf(rule, tree);
  return !rule.check.package || isInside(path, folder) ? path.slice(folder.length + 1) : null;
}

function keyOf(rule: Rule, tree: Tree): string {
  return quickHash(`${folderOf(rule, tree)}\0${rule.check.require}`);
}
