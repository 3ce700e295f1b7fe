// The hook format of Claude Code and Codex, which skillmine's own extensions for other agents speak too.
import type { HookDialect, HookEvent, HookedTool } from '../src/core/hook.js';
import { asObject, asString, type Json } from '../src/core/json.js';
import { readToolUse } from './tool-use.js';

const EVENTS = new Map<string, HookEvent['kind']>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['PreToolUse', 'before'],
  ['PostToolUse', 'after'],
  ['PostToolUseFailure', 'after'],
  ['Stop', 'stop'],
]);

export const commonDialect: HookDialect = {
  canAsk: () => true,
  warns: 'before',
  read(input, env) {
    const name = asString(input.hook_event_name);
    return readEvent(input, EVENTS.get(name), env.CLAUDE_PROJECT_DIR, () => {
      return name === 'PostToolUseFailure' || asObject(input.tool_response).interrupted === true;
    });
  },
  write({ kind, name: hookEventName }, { context, block, ask, notice }) {
    const reason = kind === 'before' && (block ?? ask);
    const specific = {
      ...(context && { additionalContext: context }),
      ...(reason && { permissionDecision: block ? 'deny' : 'ask', permissionDecisionReason: reason }),
    };
    if (!context && !block && !ask && !notice) return null;
    return {
      ...((context || reason) && { hookSpecificOutput: { hookEventName, ...specific } }),
      ...(block && !reason && { decision: 'block', reason: block }),
      ...(notice && { systemMessage: notice }),
    };
  },
};

/** For extensions, whose handler before a tool can only let it run or stop it. */
export const extensionDialect: HookDialect = {
  ...commonDialect,
  canAsk: () => false,
  warns: 'after',
  isDeafAtStart: true,
};

/** Reads the fields that most agents have in common. Null for a tool that neither runs a command nor edits. */
export function readEvent(
  input: Json,
  kind: HookEvent['kind'] | undefined,
  top: string | undefined,
  hasFailed: HookedTool['hasFailed'],
): HookEvent | null {
  if (!kind) return null;
  const event: HookEvent = {
    name: asString(input.hook_event_name),
    kind: kind === 'start' && input.source === 'compact' ? 'compacted' : kind,
    session: asString(input.session_id),
    cwd: asString(input.cwd),
    top,
    text: asString(kind === 'stop' ? (input.last_assistant_message ?? input.prompt_response) : input.prompt),
    isFirstStop: input.stop_hook_active === false,
    transcript: asString(input.transcript_path),
  };
  if (kind !== 'before' && kind !== 'after') return event;
  const use = readToolUse(asString(input.tool_name), input.tool_input, event.cwd);
  return use && { ...event, tool: { ...use, id: asString(input.tool_use_id), hasFailed } };
}
