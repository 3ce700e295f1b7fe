import type { HookDialect, HookEvent, HookedTool } from '../../src/core/hook.js';
import { asList, asObject, asString, type Json, parseJson } from '../../src/core/json.js';
import { resultOf } from '../hook.js';
import { readToolUse } from '../tool-use.js';

const EVENTS = new Map<string, HookEvent['kind']>([
  ['sessionStart', 'start'],
  ['preCompact', 'compacted'],
  ['beforeSubmitPrompt', 'prompt'],
  ['beforeShellExecution', 'before'],
  ['preToolUse', 'before'],
  ['postToolUse', 'after'],
  ['postToolUseFailure', 'after'],
  ['afterFileEdit', 'after'],
  ['afterAgentResponse', 'reply'],
  ['stop', 'stop'],
]);

export const cursorDialect: HookDialect = {
  canAsk: ({ name }) => name === 'beforeShellExecution',
  warns: 'after',
  // Cursor may block a tool when its hook prints no JSON. "allow" is never given, since it could skip Cursor's own approval.
  silence: {},
  read(input) {
    const kind = EVENTS.get(asString(input.hook_event_name));
    if (!kind) return null;
    const isCutShort = input.status === 'aborted' || input.status === 'error';
    const top = pathOf(asList(input.workspace_roots)[0] ?? input.cwd);
    const tool = kind === 'before' || kind === 'after' ? readTool(input, pathOf(input.cwd) || top) : undefined;
    if (tool === null) return null;
    const response = input.error_message ?? parseJson(asString(input.tool_output));
    return {
      kind,
      name: asString(input.hook_event_name),
      session: asString(input.conversation_id) || asString(input.session_id),
      cwd: top,
      text: kind === 'stop' && !isCutShort ? null : asString(input.prompt ?? input.text),
      isFirstStop: input.loop_count === 0,
      isCutShort,
      transcript: asString(input.transcript_path),
      ...(tool && { tool }),
      ...(tool && kind === 'after' && { result: resultOf(input, response, tool.hasFailed) }),
    };
  },
  write({ kind }, { context, block, ask }) {
    // Put the reason in both messages, since Cursor is reported to show the model only the one meant for the user.
    const reason = kind === 'before' && (block ?? ask);
    if (reason) return { permission: block ? 'deny' : 'ask', user_message: reason, agent_message: reason };
    return {
      ...(kind === 'prompt' && { continue: true }),
      ...(context && { additional_context: context }),
      ...(block && { followup_message: block }),
    };
  },
};

function readTool(input: Json, cwd: string): HookedTool | null {
  const name = asString(input.tool_name);
  const use = readToolUse(name || (input.command ? 'Shell' : 'Write'), name ? input.tool_input : input, cwd);
  const hasFailed = (): boolean =>
    input.hook_event_name === 'postToolUseFailure' ||
    Number(asObject(parseJson(asString(input.tool_output))).exitCode ?? 0) !== 0;
  return use && { ...use, id: asString(input.tool_use_id), hasFailed };
}

/** On Windows a folder is written like a URL's path: /c:/work. */
function pathOf(value: unknown): string {
  return asString(value).replace(/^\/(?=[a-z]:)/i, '');
}
