// Message blocks and tool calls, in the forms that several agents share.

import { digest } from '../src/core/digest.js';
import type { ToolCalled, TraceEvent } from '../src/core/event.js';
import { asList, asObject, asString, type Json, textOf } from '../src/core/json.js';
import { editedFiles, editedTexts, fileOf, folderOf, inputOf } from './tool-use.js';

const SKILL_FILE = /([^/\\\s"']{1,64})[/\\]SKILL\.md\b/g;
const READS_FILE = /^(?:read|view)|(?:^|[\s;&|])(?:cat|sed|head|less|bat|nl|Get-Content)\s/i;

export function blocksOf(content: unknown): Json[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return asList(content).map((block) => (typeof block === 'string' ? { type: 'text', text: block } : asObject(block)));
}

export function assistantEvents(content: unknown): TraceEvent[] {
  return blocksOf(content).flatMap(({ type, text, id, name, input, arguments: args }) => {
    if (type === 'text') return { kind: 'agent', text: asString(text) };
    const isCall = type === 'tool_use' || type === 'toolCall' || type === 'tool_call';
    return isCall ? callEvents(asString(id) || undefined, asString(name), inputOf(input ?? args)) : [];
  });
}

export function resultsIn(blocks: Json[]): TraceEvent[] {
  return blocks
    .filter(({ type }) => type === 'tool_result' || type === 'tool-result')
    .map((block) => ({
      kind: 'result',
      id: asString(block.tool_use_id) || undefined,
      status: block.is_error === true ? 'error' : 'ok',
      output: textOf(block.content),
    }));
}

/** The call did not run or did not end, for a reason that says nothing of the command. */
export function notRun(id: string | undefined): TraceEvent {
  return { kind: 'result', id, status: 'unknown', output: '' };
}

/** A tool call, read by the argument names that agents have in common, and any skill that it loads. */
export function callEvents(id: string | undefined, tool: string, input: Json): TraceEvent[] {
  const call: ToolCalled = { kind: 'call', id, tool, input };
  const files = editedFiles(tool, input);
  if (files.length > 0) {
    const texts = editedTexts(tool, input);
    const written = asString(input.patchText ?? input.patch) || texts.map(({ added }) => added).join('');
    return [{ ...call, edit: { files, written, texts } }];
  }
  if (/^(?:activate_)?skill$/i.test(tool)) {
    return [call, { kind: 'skill', name: asString(input.skill ?? input.name ?? input.id ?? input.command) }];
  }
  call.command = asString(input.command) || undefined;
  if (call.command && folderOf(input)) call.folder = folderOf(input);
  return [call, ...skillsRead(call.command ?? `${tool} ${fileOf(input)}`)];
}

/** Agents with no skill tool load a skill by reading its file. */
export function skillsRead(command: string): TraceEvent[] {
  if (!command.includes('SKILL.md') || !READS_FILE.test(command)) return [];
  return [...command.matchAll(SKILL_FILE)].map((match) => ({ kind: 'skill', name: match[1] ?? '' }));
}

/** For agents whose copies of a turn keep its time and not its id. Undefined if the time is not known. */
export function timedId(agent: string, time: unknown, text: string): string | undefined {
  return time ? digest(agent, String(time), text) : undefined;
}
