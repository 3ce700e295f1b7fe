// The hook format of Claude Code and Codex, which skillmine's own extensions for other agents speak too.
import type { HookDialect, HookEvent } from '../src/model/hook.js';
import { asString } from '../src/model/json.js';

export const COMMON_EVENTS = new Map<string, HookEvent['kind']>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['Stop', 'stop'],
]);

export const commonDialect: HookDialect = {
  read(input) {
    const kind = COMMON_EVENTS.get(asString(input.hook_event_name));
    if (!kind || (kind === 'start' && input.source === 'compact')) return null;
    return {
      kind,
      session: asString(input.session_id),
      cwd: asString(input.cwd),
      text: asString(kind === 'stop' ? input.last_assistant_message : input.prompt),
      isFirstStop: input.stop_hook_active === false,
      transcript: asString(input.transcript_path),
    };
  },
  write({ kind }, { context, block, notice }) {
    if (!context && !block && !notice) return null;
    const hookEventName = kind === 'start' ? 'SessionStart' : 'UserPromptSubmit';
    return {
      ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
      ...(block && { decision: 'block', reason: block }),
      ...(notice && { systemMessage: notice }),
    };
  },
};
