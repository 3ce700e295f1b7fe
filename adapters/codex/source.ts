import { dirname, join } from 'node:path';
import { type Adapter, type DecodeContext, LOCAL_ORIGIN } from '../../src/core/adapter.js';
import type { TraceEvent } from '../../src/core/event.js';
import type { Host } from '../../src/core/host.js';
import { asObject, asString, type Json, textOf } from '../../src/core/json.js';
import { remoteId } from '../../src/read/project/repository.js';
import { messageEvents, promptEvents } from './prompt.js';
import { beginRollout, type Rollout } from './rollout.js';
import { callEvents, itemEvents, outputEvents } from './tools.js';

type Context = DecodeContext<Rollout>;

const IMPORTED_MARK = '[external_agent_tool_call:';
/** gpt-oss is OpenAI's, but runs on other machines. */
const HOSTED_MODEL = /^(?:gpt-(?!oss)|o\d|codex|chatgpt)/;

const HEAD_BYTES = 200;
const NOISE =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:(?:compacted|world_state|token_usage_record)","payload"|(?:event_msg|response_item)","payload":\{"type":"(?:token_count|reasoning|agent_reasoning|\w+_end|thread_settings_applied|message","role":"developer)")/;
/** Its second occurrence is an intact record behind a torn one. The "y" is the rarest byte to look for. */
const ENVELOPE_KEY = Buffer.from('yload"');

export const source: Adapter<Rollout> = {
  name: 'codex',
  roots: (host, config) => withArchive(config.codex_sessions_dir ?? join(codexHome(host), 'sessions')),
  homes: { name: 'codex', current: codexHome, rootsIn: (home) => withArchive(join(home, 'sessions')) },
  // A migration stages its work in dot-prefixed siblings.
  isTranscript: (fileName) => /^[^.].*\.jsonl(?:\.zst)?$/.test(fileName),
  begin: beginRollout,
  skim,
  loaded: {
    mark: '"agents_md"',
    filesIn({ payload }) {
      const { text } = asObject(asObject(asObject(payload).state).agents_md);
      return typeof text === 'string' ? [{ path: 'AGENTS.md', text }] : [];
    },
  },
  prompts: {
    file: 'history.jsonl',
    decode: ({ text, session_id: session, ts }) => ({
      text: asString(text),
      session: asString(session),
      cwd: '',
      time: Number(ts) * 1000,
    }),
  },
  decode(record, context) {
    const events = recordEvents(record, context);
    const { session, state, config } = context;
    for (const event of events) {
      if (event.kind === 'agent' || event.kind === 'call') state.heard.length = 0;
      if (event.kind !== 'agent') state.spoken = 0;
      if ('text' in event && event.text.includes(IMPORTED_MARK)) {
        // The session is another agent's, which has a transcript of its own.
        session.origin = LOCAL_ORIGIN;
        session.withdrawn = !config.include_imported_codex_sessions;
      }
    }
    return events;
  },
};

function withArchive(sessions: string): string[] {
  return [sessions, join(dirname(sessions), 'archived_sessions')];
}

function recordEvents(record: Json, context: Context): TraceEvent[] {
  const { session, state } = context;
  const payload = asObject(record.payload);
  if (record.type === 'session_meta') return noteMeta(payload, context);
  // The bare format, before September 2025: a header with no type, then items with no envelope.
  if (record.type === undefined && record.id && !state.identified) return noteMeta(record, context);
  if (typeof record.ordinal === 'number' && record.ordinal < state.firstOwnOrdinal) return [];

  if (record.type === 'turn_context') {
    session.cwd = asString(payload.cwd) || session.cwd;
    if (payload.model && !HOSTED_MODEL.test(asString(payload.model))) session.origin = LOCAL_ORIGIN;
    return [];
  }
  const events =
    record.type === 'event_msg'
      ? messageBusEvents(payload, context)
      : responseEvents(record.payload === undefined ? record : payload, context);
  if (events.length > 0) session.time = asString(record.timestamp) || session.time;
  return events;
}

function noteMeta(meta: Json, { session, state }: Context): TraceEvent[] {
  // A legacy fork replays its parent's header and history. Turns are then named as the parent named them.
  session.lineage = asString(meta.id) || session.lineage;
  if (meta.model_provider && meta.model_provider !== 'openai') session.origin = LOCAL_ORIGIN;
  if (state.identified) return [];

  state.identified = true;
  state.paginated = meta.history_mode === 'paginated';
  if (!state.paginated) session.lineage = asString(meta.forked_from_id) || session.lineage;
  const subagent = asObject(meta.source).subagent;
  state.subagent = subagent !== undefined || meta.thread_source === 'subagent';
  session.withdrawn = /memory.?consolidation/i.test(JSON.stringify([meta.source, meta.thread_source]));
  state.firstOwnOrdinal = Number(meta.subagent_history_start_ordinal) || 0;

  // A subagent's work belongs to the session of the person who started it.
  const parent = meta.session_id ?? meta.parent_thread_id ?? asObject(asObject(subagent).thread_spawn).parent_thread_id;
  session.id = (state.subagent && asString(parent)) || asString(meta.id) || session.id;
  session.cwd = asString(meta.cwd);
  session.remote = remoteId(asString(asObject(meta.git).repository_url));
  session.time = asString(meta.timestamp) || null;
  session.headless = meta.originator === 'codex_exec' || meta.source === 'exec' || meta.thread_source === 'automation';
  return [];
}

function messageBusEvents(payload: Json, context: Context): TraceEvent[] {
  const { state } = context;
  const item = asObject(payload.item);
  switch (payload.type === 'item_completed' ? item.type : payload.type) {
    case 'task_started':
      state.turn = asString(payload.turn_id);
      state.working = false;
      return [];
    case 'task_complete':
      state.working = false;
      return [];
    case 'turn_aborted':
      state.working = false;
      return state.subagent || (payload.reason ?? 'interrupted') !== 'interrupted' ? [] : [{ kind: 'interrupted' }];
    case 'entered_review_mode':
    case 'EnteredReviewMode':
      state.reviewing = true;
      return [];
    case 'exited_review_mode':
    case 'ExitedReviewMode':
      state.reviewing = false;
      return [];
    case 'user_message':
      return promptEvents([asString(payload.message)], 'event', context);
    case 'UserMessage':
      return promptEvents([textOf(item.content)], 'item', context);
    case 'agent_message':
      return agentEvents(asString(payload.message), state);
    case 'AgentMessage':
      return agentEvents(textOf(item.content), state);
    default:
      return payload.type === 'item_completed' ? itemEvents(item, state) : [];
  }
}

function responseEvents(item: Json, context: Context): TraceEvent[] {
  switch (item.type) {
    case 'message':
      if (item.role === 'assistant') return agentEvents(textOf(item.content), context.state);
      return item.role === 'user' ? messageEvents(item, context) : [];
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      return callEvents(item, context);
    case 'function_call_output':
    case 'custom_tool_call_output':
      return outputEvents(item, context.state);
    default:
      return [];
  }
}

/** Each message is written twice in a row, as an event and as a response item. */
function agentEvents(text: string, state: Rollout): TraceEvent[] {
  const isCopy = text.length === state.spoken;
  state.spoken = isCopy ? 0 : text.length;
  return isCopy ? [] : [{ kind: 'agent', text }];
}

export function codexHome(host: Host): string {
  return host.env.CODEX_HOME || join(host.home, '.codex');
}

/** Finds the records that hold nothing to mine. The patterns are ASCII, so the bytes need no decoding. */
function skim(line: Buffer): Buffer | null {
  const noise = NOISE.exec(line.toString('latin1', 0, HEAD_BYTES));
  return noise && !line.includes(ENVELOPE_KEY, noise[0].length) ? null : line;
}
