import type { HookDialect, HookEvent } from '../../src/core/hook.js';
import { asObject, asString, textOf } from '../../src/core/json.js';
import { readEvent } from '../hook.js';

const EVENTS = new Map<string, HookEvent['kind']>([
  ['SessionStart', 'start'],
  ['PreCompress', 'compacted'],
  ['BeforeAgent', 'prompt'],
  ['BeforeTool', 'before'],
  ['AfterTool', 'after'],
  ['AfterAgent', 'stop'],
]);
/** The status follows the output, and is left out if it is 0. */
const FAILURE = /^(?:Exit Code: -?[1-9]\d*|Signal: \w+)$|^Command was (?:automatically )?cancelled/m;
const STATUS_CHARS = 300;

export const geminiDialect: HookDialect = {
  // Its manual has no "ask", and a headless run could not answer one.
  canAsk: () => false,
  warns: 'after',
  keepsEarlierReplies: true,
  read(input, env) {
    // It reports an automatic compression before every model call, whether or not one follows.
    if (input.trigger === 'auto') return null;
    return readEvent(input, EVENTS.get(asString(input.hook_event_name)), env.GEMINI_PROJECT_DIR, () => {
      const { error, llmContent } = asObject(input.tool_response);
      const isShell = input.tool_name === 'run_shell_command';
      return Boolean(error) || (isShell && FAILURE.test(textOf(llmContent).slice(-STATUS_CHARS)));
    });
  },
  write({ name: hookEventName }, { context, block, notice }) {
    if (!context && !block && !notice) return null;
    return {
      ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
      ...(block && { decision: 'deny', reason: block }),
      ...(notice && { systemMessage: notice }),
    };
  },
};
