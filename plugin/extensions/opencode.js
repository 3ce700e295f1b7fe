import { callHook } from './call-hook.js';

export async function Skillmine({ client, directory }) {
  /** Each subagent's session, with the one that started it. */
  const subagents = new Map();
  /** The last reply that was checked in each session: one reply can be followed by several idle events. */
  const checked = new Map();
  const textOf = (parts) =>
    parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\n');
  const ask = (event, session, fields) => {
    const answer = callHook(event, { session_id: session, cwd: directory, ...fields });
    // With no terminal UI there is nobody to tell.
    if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: 'info' } }).catch(() => false);
    return answer;
  };
  const topOf = (session) => subagents.get(session) ?? session;
  // What a subagent edits is the whole session's to check.
  const askOfTool = (event, { tool, sessionID, callID }, args) =>
    ask(event, topOf(sessionID), { tool_name: tool, tool_use_id: callID, tool_input: args });

  async function guard(id) {
    const { data = [] } = await client.session.messages({ path: { id }, query: { limit: 50 } });
    const reply = data.at(-1);
    if (reply?.info.role !== 'assistant' || reply.info.error || reply.info.summary) return;
    if (checked.get(id) === reply.info.id) return;
    checked.set(id, reply.info.id);
    const prompt = data.findLast(({ info }) => info.role === 'user');
    const wasTyped = prompt !== undefined && textOf(prompt.parts) !== '';
    const { block } = ask('Stop', id, { last_assistant_message: textOf(reply.parts), stop_hook_active: !wasTyped });
    if (!block) return;
    // Without these, the rewrite would run as the default agent, which may have more rights than the one in use.
    const { mode: agent, providerID, modelID } = reply.info;
    const parts = [{ type: 'text', text: block, synthetic: true }];
    await client.session.promptAsync({ path: { id }, body: { agent, model: { providerID, modelID }, parts } });
  }

  return {
    'chat.message': async ({ sessionID }, { message, parts }) => {
      const prompt = textOf(parts);
      const { context } = prompt && !subagents.has(sessionID) ? ask('UserPromptSubmit', sessionID, { prompt }) : {};
      if (!context) return;
      // Parts are ordered by id.
      const id = `${parts.at(-1).id}s`;
      parts.push({ id, sessionID, messageID: message.id, type: 'text', text: context, synthetic: true });
    },
    'tool.execute.before': async (call, { args }) => {
      const { block } = askOfTool('PreToolUse', call, args);
      if (block) throw new Error(block);
    },
    'tool.execute.after': async (call, result) => {
      const { context } = askOfTool(result?.metadata?.exit ? 'PostToolUseFailure' : 'PostToolUse', call, call.args);
      if (context && result) result.output += `\n${context}`;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === 'session.created') {
        if (properties.info.parentID) subagents.set(properties.info.id, topOf(properties.info.parentID));
        else ask('SessionStart', properties.info.id);
      }
      if (type === 'session.compacted') ask('SessionStart', properties.sessionID, { source: 'compact' });
      // `opencode run` may be gone before the check ends.
      if (type === 'session.idle' && !subagents.has(properties.sessionID))
        await guard(properties.sessionID).catch(() => false);
    },
  };
}
