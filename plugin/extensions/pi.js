import { callHook } from './call-hook.js';

export default function skillmine(pi) {
  let wasBlocked = false;
  const message = (content) => ({ customType: 'skillmine', content, display: false });
  const ask = (event, ctx, fields) => {
    const answer = callHook(event, { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, ...fields });
    if (answer.notice && ctx.hasUI) ctx.ui.notify(answer.notice, 'info');
    return answer;
  };

  pi.on('session_start', (_, ctx) => void ask('SessionStart', ctx));

  pi.on('before_agent_start', ({ prompt }, ctx) => {
    wasBlocked = false;
    const { context } = ask('UserPromptSubmit', ctx, { prompt });
    return context ? { message: message(context) } : undefined;
  });

  pi.on('session_compact', (_, ctx) => {
    const { context } = ask('SessionStart', ctx, { source: 'compact' });
    if (context) pi.sendMessage(message(context), { deliverAs: 'nextTurn' });
  });

  const toolOf = ({ toolName, toolCallId, input, content }) => ({
    tool_name: toolName,
    tool_use_id: toolCallId,
    tool_input: input,
    tool_response: content?.map((part) => part.text).join('\n'),
  });

  pi.on('tool_call', (call, ctx) => {
    const { block } = ask('PreToolUse', ctx, toolOf(call));
    return block ? { block: true, reason: block } : undefined;
  });

  pi.on('tool_result', (result, ctx) => {
    const { context } = ask(result.isError ? 'PostToolUseFailure' : 'PostToolUse', ctx, toolOf(result));
    return context ? { content: [...result.content, { type: 'text', text: context }] } : undefined;
  });

  // Not agent_end: by then `pi -p` is on its way out, and takes no further message.
  pi.on('turn_end', ({ message: reply }, ctx) => {
    if (reply.stopReason !== 'stop') return;
    const text = reply.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
    const { block } = ask('Stop', ctx, { last_assistant_message: text, stop_hook_active: wasBlocked });
    if (!block) return;
    wasBlocked = true;
    pi.sendMessage(message(block), { deliverAs: 'followUp', triggerTurn: true });
  });
}
