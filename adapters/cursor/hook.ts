import type { HookDialect, HookEvent } from '../../src/model/hook.js';
import { asList, asString } from '../../src/model/json.js';

export const CURSOR_EVENTS = new Map<string, HookEvent['kind']>([
  ['sessionStart', 'start'],
  ['beforeSubmitPrompt', 'prompt'],
  ['afterAgentResponse', 'reply'],
  ['stop', 'stop'],
]);

export const cursorDialect: HookDialect = {
  read(input) {
    const kind = CURSOR_EVENTS.get(asString(input.hook_event_name));
    if (!kind) return null;
    // A turn that the user broke off must not be started again.
    const isCutShort = input.status === 'aborted' || input.status === 'error';
    return {
      kind,
      session: asString(input.conversation_id) || asString(input.session_id),
      // On Windows a root is written like a URL's path: /c:/work.
      cwd: asString(asList(input.workspace_roots)[0] ?? input.cwd).replace(/^\/(?=[a-z]:)/i, ''),
      text: kind === 'stop' && !isCutShort ? null : asString(input.prompt ?? input.text),
      isFirstStop: input.loop_count === 0,
      transcript: asString(input.transcript_path),
    };
  },
  write: ({ kind }, { context, block }) => ({
    ...(kind === 'prompt' && { continue: true }),
    ...(context && { additional_context: context }),
    ...(block && { followup_message: block }),
  }),
};
