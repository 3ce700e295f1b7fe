import { join } from 'node:path';
import { type Adapter, LOCAL_ORIGIN, type Session } from '../../src/core/adapter.js';
import type { TraceEvent } from '../../src/core/event.js';
import type { Host } from '../../src/core/host.js';
import { asObject, asString, type Json, textOf } from '../../src/core/json.js';
import { assistantEvents, blocksOf } from '../messages.js';
import { isSetting, promptEvents } from './prompt.js';
import { attachmentEvents, type PromptQueue, queueEvents } from './queue.js';
import { resultEvents } from './results.js';
import { skim } from './skim.js';

interface State {
  queue: PromptQueue;
  /** The file is a main session. In 1.0.x, its subagents' records are in it too. */
  main: boolean;
}

export const source: Adapter<State> = {
  name: 'claude_code',
  roots: (host) => [join(claudeHome(host), 'projects')],
  homes: { name: 'claude', current: claudeHome, rootsIn: (home) => [join(home, 'projects')] },
  // agent-acompact-* is the compaction call: a replay of the session with no new work in it.
  isTranscript: (fileName) => fileName.endsWith('.jsonl') && !fileName.startsWith('agent-acompact-'),
  begin: () => ({ queue: { waiting: [], delivered: [] }, main: false }),
  skim,
  prompts: {
    file: 'history.jsonl',
    decode: ({ display, sessionId, project, timestamp }) => ({
      text: isSetting(asString(display)) ? '' : asString(display),
      session: asString(sessionId),
      cwd: asString(project),
      time: Number(timestamp),
    }),
  },
  decode(record, context) {
    const { session, state } = context;
    if (record.type === 'queue-operation') return queueEvents(record, state.queue, context);
    const isQueuedPrompt = record.type === 'attachment' && asObject(record.attachment).type === 'queued_command';
    if (record.type !== 'user' && record.type !== 'assistant' && !isQueuedPrompt) return [];

    noteSession(record, session);
    const sidechain = record.isSidechain === true;
    state.main ||= !sidechain;
    if (isQueuedPrompt) return sidechain ? [] : attachmentEvents(record, state.queue, context);
    const events = record.type === 'user' ? userEvents(record) : replyEvents(record, session);
    if (!sidechain) return events;
    return state.main ? events.filter((event) => event.kind !== 'brief' && event.kind !== 'agent') : events;
  },
};

function noteSession(record: Json, session: Session): void {
  session.id = asString(record.sessionId) || session.id;
  session.lineage = session.id;
  session.cwd = asString(record.cwd) || session.cwd;
  session.time = asString(record.timestamp) || session.time;
  // The IDE extensions and the desktop app use the SDK too, under entry points of their own.
  if (record.entrypoint) session.headless = asString(record.entrypoint).startsWith('sdk-');
}

function userEvents(record: Json): TraceEvent[] {
  const blocks = blocksOf(asObject(record.message).content);
  const results = blocks.filter((block) => block.type === 'tool_result');
  const text = blocks.filter((block) => block.type === 'text').map((block) => textOf(block.text));
  if (results.length === 0) return promptEvents(record, text);
  // Beside a result stands the client's "Tool loaded.", or what the person added when approving the call.
  const added = text.filter((block) => block !== 'Tool loaded.');
  return [...results.flatMap((block) => resultEvents(block, record)), ...promptEvents(record, added, 'mid_turn')];
}

function replyEvents(record: Json, session: Session): TraceEvent[] {
  const message = asObject(record.message);
  if (message.model === '<synthetic>' || record.isApiErrorMessage === true) return [];
  if (ranElsewhere(message)) session.origin = LOCAL_ORIGIN;
  return assistantEvents(message.content);
}

/** Another model's name, a cloud's or gateway's spelling of Claude's, or a message id that Anthropic does not issue. */
function ranElsewhere(message: Json): boolean {
  const model = asString(message.model);
  if (model && !/^claude-[\w.-]+(?:\[1m\])?$/.test(model)) return true;
  return /^(?:msg_(?:bdrk|vrtx)_|chatcmpl|gen-)/.test(asString(message.id));
}

export function claudeHome(host: Host): string {
  return host.env.CLAUDE_CONFIG_DIR || join(host.home, '.claude');
}
