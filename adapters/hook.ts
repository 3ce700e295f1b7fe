// The hook format of Claude Code and Codex, which skillmine's own extensions for other agents speak too.

import { HOOK_TIMEOUT_SECONDS, type HookedEvent, type HookSettings } from '../src/core/connector.js';
import type { FinishedCall, HookDialect, HookEvent, HookedTool } from '../src/core/hook.js';
import { asList, asObject, asString, type Json } from '../src/core/json.js';
import { linesFromEnd } from '../src/core/system/tail.js';
import { readToolUse } from './tool-use.js';

const EVENTS = new Map<string, HookEvent['kind']>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['PreToolUse', 'before'],
  ['PostToolUse', 'after'],
  ['PostToolUseFailure', 'after'],
  ['Stop', 'stop'],
]);
/** How much of a transcript's end is searched for the results of commands. */
export const TAIL_BYTES = 8 * 1024 * 1024;
/** Text that Claude Code sends as a prompt, although the user has not spoken. */
const CLIENT_PROMPT = /^\s*<(?:task-notification|teammate-message|agent-message)\b/;
/** The end of a background task, in a notification or in the result of a poll. */
const TASK_END = /<task[-_]id>([\w-]+)<.{0,1500}?<status>(\w+)<\/status>(?:.{0,8}<exit_code>(\d+))?/gs;

export const commonDialect: HookDialect = {
  canAsk: () => true,
  warns: 'before',
  read(input, env) {
    const name = asString(input.hook_event_name);
    const hasFailed = name === 'PostToolUseFailure' || asObject(input.tool_response).interrupted === true;
    return readEvent(input, EVENTS.get(name), env.CLAUDE_PROJECT_DIR, () => hasFailed);
  },
  // A notification waits for the next tool call to end, and one for a subagent fires no hook.
  unreported: ({ transcript }) =>
    [...linesFromEnd(transcript, TAIL_BYTES)].filter((line) => line.includes('<status>')).flatMap(endedTasks),
  write({ kind, name: hookEventName }, { context, block, ask, notice }) {
    const reason = kind === 'before' && (block ?? ask);
    const decision = reason && { permissionDecision: block ? 'deny' : 'ask', permissionDecisionReason: reason };
    const specific = { hookEventName, ...(context && { additionalContext: context }), ...decision };
    if (!context && !block && !ask && !notice) return null;
    return {
      ...((context || reason) && { hookSpecificOutput: specific }),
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

/** Reads the fields that most agents have in common. Null for a tool that neither runs a command nor edits, unless it failed. */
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
  if (kind === 'prompt' && CLIENT_PROMPT.test(event.text ?? '')) event.notified = endedTasks(event.text ?? '');
  const tasks = asList(input.background_tasks)
    .map(asObject)
    .filter(({ status = 'running' }) => status === 'running');
  event.running = tasks.map(({ id }) => asString(id));
  event.isWaiting = tasks.some(({ type }) => asString(type).includes('agent'));
  if (kind !== 'before' && kind !== 'after') return event;
  const use = readToolUse(asString(input.tool_name), input.tool_input, event.cwd);
  const { run_in_background: claude, is_background: gemini } = asObject(input.tool_input);
  const task = asString(asObject(input.tool_response).backgroundTaskId) || (claude || gemini ? '' : undefined);
  if (kind === 'after') event.result = resultOf(input, input.error ?? input.tool_response, hasFailed);
  if (use) event.tool = { ...use, id: asString(input.tool_use_id), hasFailed, task };
  return use || (kind === 'after' && hasFailed()) ? event : null;
}

/** Each agent has its own names for what a tool printed. */
export function resultOf(input: Json, response: unknown, hasFailed: () => boolean): NonNullable<HookEvent['result']> {
  const { stdout, stderr, output, llmContent, error } = asObject(response);
  const texts = [response, stdout, stderr, output, llmContent, asObject(error).message].map(asString);
  return { name: asString(input.tool_name), input: asObject(input.tool_input), output: texts.join('\n'), hasFailed };
}

function endedTasks(text: string): FinishedCall[] {
  return [...text.matchAll(TASK_END)].flatMap(([, id = '', status, code = '0']) =>
    status === 'running' || status === 'pending' ? [] : { id, cwd: '', failed: status !== 'completed' || code !== '0' },
  );
}

export const SESSION_EVENTS: HookedEvent[] = [{ name: 'SessionStart' }, { name: 'UserPromptSubmit' }, { name: 'Stop' }];

/** Claude Code, Codex and Gemini CLI put each command in a group. */
export function groupedEntry(timeout: number = HOOK_TIMEOUT_SECONDS): HookSettings['entry'] {
  return (command, { matcher }) => ({ ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout }] });
}
