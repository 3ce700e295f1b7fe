import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';

const HOOK = ['node', 'cli.js', 'hook', 'pi'];
const TOOL_HOOKS = ['before', 'after'];

/** skillmine's answer to one event. Empty if it has none or cannot be run, so that the agent always goes on. */
export function callHook(event, fields) {
  if (event.endsWith('ToolUse') || event.endsWith('ToolUseFailure')) {
    const isWanted = TOOL_HOOKS.includes(event === 'PreToolUse' ? 'before' : 'after');
    if (!isWanted || !/bash|shell|edit|write|patch/i.test(fields.tool_name)) return {};
  }
  try {
    const input = JSON.stringify({ hook_event_name: event, ...fields });
    const [node, script, ...args] = HOOK.map((word) => word.replace(/^~(?=\/)/, homedir));
    let run;
    // After an upgrade, or on another machine, those paths may be gone.
    for (const [program, ...rest] of [[node, script], ['node', script], ['skillmine']]) {
      run = spawnSync(program, [...rest, ...args], { input, encoding: 'utf8', timeout: 5000, windowsHide: true });
      if (run.status === 0 || run.signal) break;
    }
    const { hookSpecificOutput: specific, reason, systemMessage } = JSON.parse(run.stdout);
    return {
      context: specific?.additionalContext,
      block: reason ?? specific?.permissionDecisionReason,
      notice: systemMessage,
    };
  } catch {
    return {};
  }
}
