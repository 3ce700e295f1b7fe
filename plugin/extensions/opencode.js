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
  const askOfTool = (event, { tool, sessionID, callID }, args, output) =>
    ask(event, topOf(sessionID), { tool_name: tool, tool_use_id: callID, tool_input: args, tool_response: output });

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
      const event = result?.metadata?.exit ? 'PostToolUseFailure' : 'PostToolUse';
      const { context } = askOfTool(event, call, call.args, result?.output);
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

/** The same for OpenCode 2, whose plugins cannot show a notice. */
async function setup({ location, session, tool }) {
  const started = new Set();
  /** The sessions whose last reply the guard sent back. */
  const rewriting = new Set();
  const ask = (event, id, fields) => callHook(event, { session_id: id, cwd: location.directory, ...fields });
  const topOf = async (sessionID) => {
    const { parentID } = await session.get({ sessionID });
    return parentID ? topOf(parentID) : sessionID;
  };
  const askOfTool = async (event, call, response) =>
    ask(event, await topOf(call.sessionID), {
      tool_name: call.tool,
      tool_use_id: call.id,
      tool_input: call.input,
      tool_response: response,
    });
  const textOf = (parts) => parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');

  await session.hook('prompt', async ({ sessionID, prompt }) => {
    if ((await topOf(sessionID)) !== sessionID) return;
    if (!started.has(sessionID)) ask('SessionStart', sessionID);
    started.add(sessionID);
    rewriting.delete(sessionID);
    const { context } = ask('UserPromptSubmit', sessionID, { prompt: prompt.text });
    if (context) await session.synthetic({ sessionID, text: context, resume: false });
  });
  await session.hook('compaction', ({ sessionID }) => void ask('SessionStart', sessionID, { source: 'compact' }));
  await tool.hook('execute.before', async (call) => {
    const { block } = await askOfTool('PreToolUse', call);
    if (block) throw new Error(block);
  });
  await tool.hook('execute.after', async (call) => {
    const { content = [], metadata = {} } = call.result ?? {};
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const event = call.error || metadata.exit || metadata.timeout ? 'PostToolUseFailure' : 'PostToolUse';
    const response = metadata.status === 'running' ? { backgroundTaskId: metadata.shellID } : textOf(parts);
    const { context } = await askOfTool(event, call, response);
    if (context && call.result) call.result = { ...call.result, content: [...parts, { type: 'text', text: context }] };
  });
  await session.hook('experimental.idle', async ({ sessionID, background }) => {
    if ((await topOf(sessionID)) !== sessionID) return;
    const reply = (await session.context({ sessionID })).findLast(({ type }) => type === 'assistant');
    const { block } = ask('Stop', sessionID, {
      last_assistant_message: textOf(reply?.content ?? []),
      stop_hook_active: rewriting.has(sessionID),
      background_tasks: background.map(({ kind, shellID }) => ({ type: kind, id: shellID })),
    });
    if (!block) return;
    rewriting.add(sessionID);
    await session.synthetic({ sessionID, text: block });
  });
}

// Version 1 calls `server`, or in its early releases every exported function. Version 2 calls `setup`.
export default { id: 'skillmine', server: Skillmine, setup };
