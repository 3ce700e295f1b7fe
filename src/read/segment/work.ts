// Follows the tool calls of one task.

import { LOOKING_OUTPUT_CHARS, type ToolCalled, type ToolReturned } from '../../core/event.js';
import type { MomentLine, Step } from '../../core/moment.js';
import { excerpt, head } from '../../text/cut.js';
import type { Redact } from '../../text/redact/redact.js';
import { abridge, isCheck, isPlainlyRoutine, isRoutine, parseCommands } from '../../text/shell/parse.js';
import { designsIn } from './designs.js';
import { hasSameGoal } from './goal.js';
import { errorLine, hidesFailure, showsFailure } from './output.js';
import { recovery } from './recovered.js';
import type { OpenCall, OpenTask } from './state.js';

const COMMAND_CHARS = 300;
const MAX_ABRIDGED_CHARS = 4000;
const SUMMARY_CHARS = 140;
const HOME_FOLDER = /(?<![\w./-])\/(?:Users|home)\/[^/\s]+\//g;
const MAX_OPEN_CALLS = 24;
const MAX_FAILURES = 4;
/** After this many other steps, a pass is no longer taken for the answer to a failure. */
const MAX_STEPS_TO_RECOVER = 12;
const MAX_FILES = 30;
/** A long task keeps its first steps and its last. */
const FIRST_STEPS = 12;
const MAX_STEPS = 48;

interface Recovery {
  /** The command that failed. It names the recovery within its task, in whatever format the calls were recorded. */
  failed: string;
  lines: MomentLine[];
  priority: number;
}

/**
 * Most calls only look around, and are never shown. Their raw text waits here, outside the saved state, and is
 * redacted and shortened only if it is needed.
 */
const unread = new WeakMap<OpenCall, string>();

/** Returns the call as a line of context. Null if it only looks around, unless `always` is set. */
export function noteCall(
  task: OpenTask,
  event: ToolCalled,
  redact: Redact,
  always: boolean,
): { line: MomentLine; significant: boolean } | null {
  task.tally.toolCalls += 1;
  const ordinal = task.tally.toolCalls;
  const call: OpenCall = { id: event.id ?? '', ordinal, command: '', summary: '', check: false };
  if (task.calls.push(call) > MAX_OPEN_CALLS) task.calls.shift();

  if (event.edit) {
    const files = event.edit.files.slice(0, MAX_FILES).map((file) => shorten(task, redact(file)));
    const text = head(files.join(', '), COMMAND_CHARS);
    task.files = [...new Set([...task.files, ...files])].slice(0, MAX_FILES);
    task.chars += event.edit.written.length;
    call.summary = head(`editing ${text}`, SUMMARY_CHARS);
    const designs = designsIn(files, event.edit.written);
    addStep(task, designs.length > 0 ? { kind: 'edit', text, designs } : { kind: 'edit', text });
    return { line: ['edited', text], significant: true };
  }

  const raw = event.command ?? event.tool;
  task.chars += raw.length;
  const looksAround = !event.command || isPlainlyRoutine(raw);
  if (looksAround && !always) {
    unread.set(call, raw);
    return null;
  }
  const text = redact(raw);
  const commands = looksAround ? [] : parseCommands(text);
  const acting = commands.filter((command) => !isRoutine(command));
  const isLong = acting.length > 0 && text.length > COMMAND_CHARS;
  const shown = shorten(task, isLong ? abridge(text.slice(0, MAX_ABRIDGED_CHARS)) : text);
  call.summary = head(shown, SUMMARY_CHARS);
  if (acting.length > 0) {
    call.command = shown;
    call.check = acting.some(isCheck);
    addStep(task, { kind: 'command', text: shown });
  }
  return { line: ['ran', shown], significant: acting.length > 0 };
}

export function noteResult(task: OpenTask, event: ToolReturned, redact: Redact): Recovery | null {
  const call = takeCall(task, event.id);
  task.chars += call?.command ? event.output.length : Math.min(event.output.length, LOOKING_OUTPUT_CHARS);
  const failed = event.status === 'error' || (call?.check === true && showsFailure(event.output));
  if (failed) task.tally.toolErrors += 1;
  if (!call?.command || (!failed && event.status === 'unknown')) return null;

  if (call.check) task.tally.checks = failed ? 'red' : /red|mended/.test(task.tally.checks) ? 'mended' : 'green';
  if (failed) {
    noteFailure(task, call, errorLine(redact(event.output)));
    return null;
  }
  // A call made before the failure, and running beside it, mends nothing.
  const failure = task.failures.find((each) => each.call.ordinal < call.ordinal && hasSameGoal(each.call, call));
  if (!failure || hidesFailure(call.command, event.output)) return null;
  task.failures = task.failures.filter((each) => each !== failure);
  task.tally.mendedErrors += failure.attempts;
  const found = recovery(failure, call);
  return found && { failed: failure.call.command, ...found };
}

/** Must be called before the task's state is saved. */
export function summariseCalls(task: OpenTask, redact: Redact): void {
  for (const call of task.calls) {
    const raw = unread.get(call);
    if (raw !== undefined) call.summary = head(shorten(task, redact(raw)), SUMMARY_CHARS);
    unread.delete(call);
  }
}

/** Returns what was denied. A refused command never ran, so it is no step of the task. */
export function noteDenial(task: OpenTask, id: string | undefined, redact: Redact): string {
  summariseCalls(task, redact);
  task.tally.denials += 1;
  const call = takeCall(task, id);
  const position = task.steps.findLastIndex((step) => step.text === call?.command);
  if (position >= 0) task.steps.splice(position, 1);
  return call?.summary ?? 'a tool call';
}

function takeCall(task: OpenTask, id: string | undefined): OpenCall | undefined {
  const position = id ? task.calls.findLastIndex((call) => call.id === id) : 0;
  return position < 0 ? undefined : task.calls.splice(position, 1)[0];
}

function noteFailure(task: OpenTask, call: OpenCall, error: string): void {
  for (const steps of [task.steps, ...task.failures.map((failure) => failure.since)]) {
    const step = steps.findLast((each) => each.text === call.command);
    if (step) step.error = error;
  }
  const earlier = task.failures.find((failure) => hasSameGoal(failure.call, call));
  if (earlier) earlier.attempts += 1;
  else task.failures = [...task.failures, { call, error, attempts: 1, since: [] }].slice(-MAX_FAILURES);
}

function addStep(task: OpenTask, step: Step): void {
  for (const failure of task.failures) append(failure.since, step);
  task.failures = task.failures.filter((failure) => failure.since.length <= MAX_STEPS_TO_RECOVER);
  append(task.steps, step);
  if (task.steps.length > MAX_STEPS) task.steps.splice(FIRST_STEPS, 1);
}

/** A run of edits is one step. */
function append(steps: Step[], step: Step): void {
  const last = steps.at(-1);
  if (step.kind === 'command' || last?.kind !== 'edit') {
    steps.push({ ...step });
    return;
  }
  if (last.text.length < COMMAND_CHARS && !last.text.includes(step.text)) last.text += `, ${step.text}`;
  if (step.designs) last.designs = [...new Set([...(last.designs ?? []), ...step.designs])];
}

/** One line, with paths relative to the project or the home folder: shorter, and the same on every machine. */
function shorten(task: OpenTask, text: string): string {
  const root = task.place.project.path;
  let short = text.slice(0, 4 * COMMAND_CHARS);
  if (root.length > 1 && short.includes(root)) {
    short = short
      .replace(`cd ${root} && `, '')
      .replaceAll(` -C ${root} `, ' ')
      .replaceAll(`${root}/`, '')
      .replaceAll(`${root}\\`, '');
  }
  return excerpt(short.replace(HOME_FOLDER, '~/'), COMMAND_CHARS);
}
