import { HOOK_TIMEOUT_SECONDS, type HookSettings } from '../src/model/connector.js';
import { COMMON_EVENTS } from './hook.js';

/** Claude Code's settings.json and Codex's hooks.json have one shape. */
export function commonHookSettings(file: HookSettings['file']): HookSettings {
  return {
    file,
    events: [...COMMON_EVENTS.keys()],
    entry: (command) => ({ hooks: [{ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }] }),
  };
}
