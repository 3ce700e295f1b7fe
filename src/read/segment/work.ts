// Follows the tool calls of one task.

import type { ToolCalled, ToolReturned } from '../../core/event.js';
import type { Failure, MomentLine, Step } from '../../core/moment.js';
import { excerpt, head } from '../../text/cut.js';
import { describeCall, firstLine } from '../../text/failure/attempt.js';
import { errorLine, hidesStatus, mayShowError, showsFailure } from '../../text/failure/output.js';
import type { Redact } from '../../text/redact/redact.js';
import { abridge, isCheck, isPlainlyRoutine, isRoutine, parseCommands } from '../../text/shell/parse.js';
import { designsIn } from './designs.js';
import { awaiting, noteFailure, notePass } from './failures.js';
import { type OpenCall, type OpenTask, takeCall } from './state.js';

const COMMAND_CHARS = 300;
/** The most that the output of a call which only looks around adds to a task's size. */
const LOOKING_OUTPUT_CHARS = 1000;
const MAX_ABRIDGED_CHARS = 4000;
const SUMMARY_CHARS = 140;
const HOME_FOLDER = /(?<![\w./-])\/(?:Users|home)\/[^/\s]+\//g;
const OUTSIDE_FILE = /="?(?:~|\.\.|[a-z]:|\/[^/\s]+)[/\\]/i;
const MAX_OPEN_CALLS = 24;
const MAX_FILES = 30;
/** A long task keeps its first steps and its last. */
const FIRST_STEPS = 12;
const MAX_STEPS = 48;

/**
 * Most calls only look around, and are never shown. Their raw text waits here, outside the saved state, and is
 * redacted and shortened only if it is needed.
 */
const unread = new WeakMap<OpenCall, ToolCalled>();

/** Returns the call as a line of context. Null if it only looks around, unless `always` is set. */
export function noteCall(
  task: OpenTask,
  event: ToolCalled,
  redact: Redact,
  always: boolean,
): { line: MomentLine; significant: boolean } | null {
  task.tally.toolCalls += 1;
  const ordinal = task.tally.toolCalls;
  const [id, isEdit] = [event.id ?? '', event.edit !== undefined];
  const tool = event.command ? '' : head(redact(event.tool), SUMMARY_CHARS);
  const call: OpenCall = { id, ordinal, command: '', summary: '', tool, text: '', isEdit, check: false };
  unread.set(call, event);
  if (task.calls.push(call) > MAX_OPEN_CALLS) task.calls.shift();

  if (event.edit) {
    const files = event.edit.files.slice(0, MAX_FILES).map((file) => shorten(task, redact(file)));
    const text = head(files.join(', '), COMMAND_CHARS);
    task.files = [...new Set([...task.files, ...files])].slice(0, MAX_FILES);
    task.chars += event.edit.written.length;
    call.summary = head(`editing ${text}`, SUMMARY_CHARS);
    for (const open of task.unfixed) open.edited = true;
    const designs = designsIn(files, event.edit.written);
    addStep(task, designs.length > 0 ? { kind: 'edit', text, designs } : { kind: 'edit', text });
    return { line: ['edited', text], significant: true };
  }

  const raw = event.command ?? event.tool;
  task.chars += raw.length;
  const looksAround = !event.command || isPlainlyRoutine(raw);
  if (looksAround && !always) return null;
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

export function noteResult(task: OpenTask, event: ToolReturned, redact: Redact, time: string | null): void {
  const { status, output } = event;
  const call = takeCall(task.calls, event.id);
  task.chars += call?.command ? output.length : Math.min(output.length, LOOKING_OUTPUT_CHARS);
  const failed = status === 'error' || (call?.check === true && showsFailure(output));
  if (failed) task.tally.toolErrors += 1;
  if (!call) return;
  if (call.check && (failed || status === 'ok'))
    task.tally.checks = failed ? 'red' : /red|mended/.test(task.tally.checks) ? 'mended' : 'green';

  const isDoubtful = !failed && call.command !== '' && mayShowError(output);
  const unfixed = status === 'ok' ? awaiting(task, call) : [];
  if (!failed && !isDoubtful && unfixed.length === 0) return;
  readCall(task, call, redact);
  if (!failed && !(isDoubtful && (status === 'unknown' || hidesStatus(call.text)))) {
    notePass(task, call.text, unfixed);
    return;
  }
  const lines = errorLine(redact(output)).replace(HOME_FOLDER, '~/');
  // A failed edit goes on to quote the file.
  const error = call.isEdit ? firstLine(lines) : lines;
  const step = failed && task.steps.findLast(({ text }) => text === call.command);
  if (step) step.error = error || 'no output';
  const kind: Failure['kind'] = call.isEdit ? 'edit' : status === 'error' ? 'error' : 'hidden';
  if (error && call.text)
    noteFailure(task, call, { call: call.ordinal, time, kind, tool: call.tool, command: call.text, error }, output);
}

/** Must be called before the task's state is saved. */
export function summariseCalls(task: OpenTask, redact: Redact): void {
  for (const call of task.calls) readCall(task, call, redact);
}

function readCall(task: OpenTask, call: OpenCall, redact: Redact): void {
  const event = unread.get(call);
  if (!event) return;
  unread.delete(call);
  const { command, edit, input = {} } = event;
  const text = redact(command ?? event.tool);
  call.summary ||= head(shorten(task, text), SUMMARY_CHARS);
  const line = command ? abridge(text.slice(0, MAX_ABRIDGED_CHARS)) : describeCall(text, edit ? {} : input, redact);
  const relative = command ? line : line.replaceAll(`=${task.place.project.path || '\0'}/`, '=');
  // No exclusion would know of a file that was only read, so one outside the project is left out.
  call.text =
    !command && OUTSIDE_FILE.test(relative) ? '' : excerpt(relative.replace(HOME_FOLDER, '~/'), 2 * COMMAND_CHARS);
}

/** Returns what was denied. A refused command never ran, so it is no step of the task. */
export function noteDenial(task: OpenTask, id: string | undefined, redact: Redact): string {
  summariseCalls(task, redact);
  task.tally.denials += 1;
  const call = takeCall(task.calls, id);
  const position = task.steps.findLastIndex((step) => step.text === call?.command);
  if (position >= 0) task.steps.splice(position, 1);
  return call?.summary ?? 'a tool call';
}

/** A run of edits is one step. */
function addStep({ steps }: OpenTask, step: Step): void {
  const last = steps.at(-1);
  if (step.kind === 'command' || last?.kind !== 'edit') {
    if (steps.push(step) > MAX_STEPS) steps.splice(FIRST_STEPS, 1);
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
