// Tool calls and their results. Codex has no error flag: each tool states its status in its own way.

import { unescape as unescapeUrl } from 'node:querystring';
import type { DecodeContext } from '../../src/core/adapter.js';
import type { ToolCalled, ToolReturned, TraceEvent } from '../../src/core/event.js';
import { asList, asObject, asString, type Json, parseJson, textOf } from '../../src/core/json.js';
import { head } from '../../src/text/cut.js';
import { skillsRead } from '../messages.js';
import { textOfDiff, textsOfPatch } from '../tool-use.js';
import { type Rollout, remember } from './rollout.js';

const STATUS_HEADER_CHARS = 300;
const OUTPUT_MARK = '\nOutput:';
const MAX_QUESTION_CHARS = 300;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)/m;
const STILL_RUNNING = /^(?:Process running with session|Script running with cell) ID (\w+)/m;
const TOOL_FAILED =
  /^(?:Script failed|Command blocked|\w+ (?:verification )?failed|execution error|failed (?:in sandbox|to parse))/;
const REFUSED = /^(?:\w+ ){0,2}rejected by user|^exec_command failed.*rejected by user/;
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ((?:(?!\\n)[^\n"`]){1,500})/g;
const SCRIPT_COMMAND = /\b(?:cmd|command)"?:\s*(?:("(?:[^"\\\n]|\\.){0,4000}")|'([^'\n]{0,4000})'|`([^`]{0,4000})`)/g;

const SCRIPT_FOLDER = /\bworkdir"?:\s*["'`]([^"'`\n]{1,1000})/;

export function callEvents(item: Json, { state, redact }: DecodeContext<Rollout>): TraceEvent[] {
  const id = asString(item.call_id);
  const tool = asString(item.name) || 'shell';
  const input = asString(item.input);
  // In code mode a script makes the calls. A paginated rollout reports each of them as an item.
  if (tool === 'exec') return state.paginated ? [] : report(scriptCall(id, input), state);
  if (tool === 'apply_patch') {
    return report({ kind: 'call', id, tool, edit: patchEdit(input || asString(item.arguments)) }, state);
  }
  const args = asObject(item.action ?? parseJson(asString(item.arguments)));
  if (tool === 'write_stdin' || tool === 'wait') {
    const waiting = state.running.findLast(([handle]) => handle === String(args.session_id ?? args.cell_id));
    if (waiting) remember(state.running, [id, waiting[1]]);
    return [];
  }
  for (const question of asList(args.questions).map(asObject)) {
    remember(state.questions, [asString(question.id), head(redact(asString(question.question)), MAX_QUESTION_CHARS)]);
  }
  const command = commandOf(args.cmd ?? args.command);
  const folder = asString(args.workdir ?? args.working_directory);
  return report({ kind: 'call', id, tool, input: args, command, folder }, state);
}

export function outputEvents(item: Json, state: Rollout): TraceEvent[] {
  const callId = asString(item.call_id);
  const id = state.running.find(([handle]) => handle === callId)?.[1] ?? callId;
  if (!state.called.includes(id) || state.returned.includes(id)) return [];

  const output = textOf(item.output) || asString(asObject(item.output).content);
  const header = output.slice(0, STATUS_HEADER_CHARS).split(OUTPUT_MARK, 1)[0] ?? '';
  const handle = STILL_RUNNING.exec(header)?.[1];
  if (handle) {
    if (!state.running.some(([known]) => known === handle)) remember(state.running, [handle, id]);
    return [];
  }
  remember(state.returned, id);
  if (REFUSED.test(header)) return [{ kind: 'denied', id }];
  if (header.startsWith('{')) return structuredEvents(id, asObject(parseJson(output)), state);
  const status = statusOf(header, output);
  const body = output.startsWith(OUTPUT_MARK, header.length)
    ? output.slice(header.length + OUTPUT_MARK.length)
    : output;
  return [{ kind: 'result', id, status, output: status === 'error' ? unwrap(body) : body }];
}

/** A paginated rollout's items. With direct tools they repeat a response item, under its call id. */
export function itemEvents(item: Json, state: Rollout): TraceEvent[] {
  const id = asString(item.id);
  const call = itemCall(id, item);
  if (!call || (id && state.returned.includes(id))) return [];
  remember(state.returned, id);
  const events = id && state.called.includes(id) ? [] : report(call, state);
  if (item.status === 'declined') return [...events, { kind: 'denied', id }];
  const output =
    asString(item.aggregated_output ?? asObject(item.error).message) || textOf(asObject(item.result).content);
  const failed = item.status === 'failed' || Number(item.exit_code ?? 0) !== 0;
  return [...events, { kind: 'result', id, status: failed ? 'error' : 'ok', output }];
}

/** An item gives its folder as a file URL. */
export function folderOfItem({ cwd }: Json): string {
  return unescapeUrl(asString(cwd).replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, ''));
}

function itemCall(id: string, item: Json): ToolCalled | null {
  if (item.type === 'CommandExecution' && item.source !== 'user_shell') {
    return { kind: 'call', id, tool: 'shell', command: commandOf(item.command), folder: folderOfItem(item) };
  }
  if (item.type === 'McpToolCall')
    return { kind: 'call', id, tool: asString(item.tool), input: asObject(item.arguments) };
  if (item.type !== 'FileChange') return null;
  const changes = asObject(item.changes);
  const written = Object.values(changes).map((change) =>
    asString(asObject(change).unified_diff ?? asObject(change).content),
  );
  const texts = Object.entries(changes).map(([file, change]) => {
    const { type, content, unified_diff: diff } = asObject(change);
    return type === 'add' ? { file, added: asString(content), removed: '' } : textOfDiff(file, asString(diff));
  });
  const edit = { files: Object.keys(changes), written: written.join('\n'), texts };
  return { kind: 'call', id, tool: 'apply_patch', edit };
}

function report(call: ToolCalled, state: Rollout): TraceEvent[] {
  remember(state.called, call.id ?? '');
  if (call.command?.startsWith('apply_patch')) return [{ ...call, command: undefined, edit: patchEdit(call.command) }];
  return [call, ...skillsRead(call.command ?? '')];
}

function scriptCall(id: string, script: string): ToolCalled {
  if (script.includes('*** Begin Patch')) return { kind: 'call', id, tool: 'apply_patch', edit: patchEdit(script) };
  const commands = [...script.matchAll(SCRIPT_COMMAND)].map(([, double, single, template]) =>
    double ? asString(parseJson(double)) || double.slice(1, -1) : (single ?? template),
  );
  const folder = SCRIPT_FOLDER.exec(script)?.[1];
  return { kind: 'call', id, tool: 'exec', command: commands.join('\n') || undefined, folder };
}

function patchEdit(patch: string): NonNullable<ToolCalled['edit']> {
  // In a script, the patch is a string whose line breaks are escaped.
  const texts = textsOfPatch(patch.includes('Begin Patch\\n') ? patch.replaceAll('\\n', '\n') : patch);
  return { files: [...patch.matchAll(PATCHED_FILE)].map((match) => (match[1] ?? '').trim()), written: patch, texts };
}

function commandOf(command: unknown): string | undefined {
  if (!Array.isArray(command)) return asString(command) || undefined;
  const argv = command.map(asString);
  const viaShell = argv.length >= 3 && /^-(?:l?c|Command)$/.test(argv.at(-2) ?? '');
  return viaShell ? argv.at(-1) : argv.join(' ');
}

function statusOf(header: string, output: string): ToolReturned['status'] {
  if (TOOL_FAILED.test(header)) return 'error';
  // "Script completed" says nothing of the commands, unless the script printed their exit codes.
  const codes = header.startsWith('Script')
    ? [...output.matchAll(/(?:"exit_code":\s*|^exit[ _]code[:=] ?)(-?\d+)/gim)].map((match) => match[1])
    : EXIT_CODE.exec(header)?.slice(1);
  if (!codes?.length) return 'unknown';
  return codes.every((code) => code === '0') ? 'ok' : 'error';
}

/** A script often prints a command's whole result object, with the output as a field of it. */
function unwrap(body: string): string {
  return body.replace(/^\{.*"output".*/gm, (line) => asString(asObject(parseJson(line)).output) || line);
}

function structuredEvents(id: string, body: Json, state: Rollout): TraceEvent[] {
  const code = asObject(body.metadata).exit_code;
  const status = code === undefined ? 'unknown' : code === 0 ? 'ok' : 'error';
  const answers = Object.entries(asObject(body.answers)).map(
    ([questionId, answer]): TraceEvent => ({
      kind: 'user',
      via: 'answer',
      text: textOf(asObject(answer).answers ?? answer),
      question: state.questions.findLast(([known]) => known === questionId)?.[1] ?? questionId,
    }),
  );
  return [{ kind: 'result', id, status, output: asString(body.output) }, ...(state.subagent ? [] : answers)];
}
