// Message blocks and tool calls, in the forms that several agents share.
import { digest } from '../src/core/digest.js';
import type { ToolCalled, TraceEvent } from '../src/core/event.js';
import { asList, asObject, asString, type Json } from '../src/core/json.js';
import { editedFiles, editedTexts, fileOf, folderOf } from './tool-use.js';

const SKILL_FILE = /([^/\\\s"']{1,64})[/\\]SKILL\.md\b/g;
const READS_FILE = /^(?:read|view)|(?:^|[\s;&|])(?:cat|sed|head|less|bat|nl|Get-Content)\s/i;

export function blocksOf(content: unknown): Json[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return asList(content).map((block) => (typeof block === 'string' ? { type: 'text', text: block } : asObject(block)));
}

export function assistantEvents(content: unknown): TraceEvent[] {
  const events: TraceEvent[] = [];
  for (const block of blocksOf(content)) {
    if (block.type === 'text') events.push({ kind: 'agent', text: asString(block.text) });
    if (block.type !== 'tool_use' && block.type !== 'toolCall' && block.type !== 'tool_call') continue;
    const input = block.input ?? block.arguments;
    // Cursor passes a patch as a bare string.
    const named = typeof input === 'string' ? { patch: input } : asObject(input);
    events.push(...callEvents(asString(block.id) || undefined, asString(block.name), named));
  }
  return events;
}

/** A tool call, read by the argument names that agents have in common, and any skill that it loads. */
export function callEvents(id: string | undefined, tool: string, input: Json): TraceEvent[] {
  const file = fileOf(input);
  const call: ToolCalled = { kind: 'call', id, tool, input };
  const files = editedFiles(tool, input);
  if (files.length > 0) {
    const written = asString(input.patchText ?? input.patch) || [input, ...asList(input.edits)].map(writtenBy).join('');
    return [{ ...call, edit: { files, written, texts: editedTexts(tool, input) } }];
  }
  if (/^(?:activate_)?skill$/i.test(tool)) {
    return [call, { kind: 'skill', name: asString(input.skill ?? input.name ?? input.id ?? input.command) }];
  }
  call.command = asString(input.command) || undefined;
  if (call.command && folderOf(input)) call.folder = folderOf(input);
  return (call.command ?? file).includes('SKILL.md')
    ? [call, ...skillsRead(call.command ?? `${tool} ${file}`)]
    : [call];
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

function writtenBy(edit: unknown): string {
  const { new_string, newString, newText, new_str, content, contents, file_text } = asObject(edit);
  return asString(new_string ?? newString ?? newText ?? new_str ?? content ?? contents ?? file_text);
}
