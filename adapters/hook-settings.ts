import { HOOK_TIMEOUT_SECONDS, type HookedEvent, type HookSettings } from '../src/core/connector.js';

export const SESSION_EVENTS: HookedEvent[] = [{ name: 'SessionStart' }, { name: 'UserPromptSubmit' }, { name: 'Stop' }];

/** Claude Code, Codex and Gemini CLI put each command in a group. */
export function groupedEntry(timeout: number = HOOK_TIMEOUT_SECONDS): HookSettings['entry'] {
  return (command, { matcher }) => ({ ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout }] });
}
