// A command failed, something was changed, and it passed.

import type { MomentLine, Step } from '../../core/moment.js';
import { excerpt } from '../../text/cut.js';
import { type Command, isInlineScript, readCommands } from '../../text/shell/command.js';
import { commandsOf, operandsOf, selectorsOf } from './goal.js';
import { namesError } from './output.js';
import { stepLine } from './procedure.js';
import type { OpenCall, OpenFailure } from './state.js';

const COMMAND_CHARS = 220;
const BETWEEN_CHARS = 110;
const SHOWN_STEPS = 3;
const PRIORITY = { changedCommand: 44, otherCommands: 38, onlyEdits: 22, perAttempt: 1, maxAttempts: 4 };
const VERBOSITY = /^(?:-v+|-q|--verbose|--quiet|--silent|--no-color|--tb=\w+|--reporter=\w+)$/;
/** The agent lost track of its working folder. */
const WRONG_FOLDER = /\bcd:(?:\d+:)? .*no such file/i;
const BUILDS = /build|compile/;
const FORMATS = /fix|format|fmt|write|black|isort/;
const TESTS = /test|spec|jest|mocha/;

/** Null for a plain retry, from which nothing can be learned. */
export function recovery(failure: OpenFailure, passed: OpenCall): { lines: MomentLine[]; priority: number } | null {
  const changed = essenceOf(passed) !== essenceOf(failure.call);
  const between = failure.since.filter(
    (step) => step.text !== failure.call.command && step.text !== passed.command && mayMatter(step, passed),
  );
  if (WRONG_FOLDER.test(failure.error)) return null;
  if (!changed && between.every((step) => step.error !== undefined)) return null;
  // Some clients record a refusal as a failure, with the person's words for its output.
  if (!changed && !passed.check && !namesError(failure.error)) return null;

  // An edit may be the real cause, so the last one is shown however early it came.
  const edit = between.findLast((step) => step.kind === 'edit');
  const shown = between.filter((step, index) => step === edit || index >= between.length - SHOWN_STEPS);
  const lines: MomentLine[] = [
    ['failed', `${excerpt(failure.call.command, COMMAND_CHARS)} → ${failure.error}`],
    ...shown.map((step) => stepLine(step, BETWEEN_CHARS)),
    ['passed', excerpt(passed.command, COMMAND_CHARS)],
  ];
  // Red, edit, green is everyday work: the cause was in the code, and is mended for good.
  const base = edit ? PRIORITY.onlyEdits : changed ? PRIORITY.changedCommand : PRIORITY.otherCommands;
  return { lines, priority: base + PRIORITY.perAttempt * Math.min(failure.attempts, PRIORITY.maxAttempts) };
}

/** What is compared between two tries: a `cd` or `export` counts, and a new message, more output or more tests do not. */
function essenceOf(call: OpenCall): string {
  const essence = (command: Command): string => {
    const tests = command.kind === 'check' ? [...operandsOf(command), ...selectorsOf(command)] : [];
    const words = command.words.filter(
      (word) => !VERBOSITY.test(word) && !/^["'].*\s/s.test(word) && !tests.includes(word),
    );
    return `${command.folder} ${words.join(' ')}`;
  };
  return (
    commandsOf(call).filter(changesSomething).map(essence).join('\n') || (commandsOf(call).map(essence).at(-1) ?? '')
  );
}

/** Running a test on its own mends nothing, nor does formatting mend a test: if the suite passes after that, it is flaky. */
function mayMatter(step: Step, passed: OpenCall): boolean {
  if (step.kind === 'edit') return true;
  const isTest = commandsOf(passed).every(({ name }) => TESTS.test(name.join()));
  const mends = (text: string): boolean => BUILDS.test(text) || (!isTest && FORMATS.test(text));
  return readCommands(step.text).some((command) =>
    command.kind === 'check' ? step.error !== undefined || mends(command.words.join(' ')) : changesSomething(command),
  );
}

/** A script on the command line may rewrite files. */
function changesSomething(command: Command): boolean {
  return command.kind !== 'look' || isInlineScript(command);
}
