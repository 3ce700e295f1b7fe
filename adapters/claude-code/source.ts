import { join } from 'node:path';
import { type Adapter, LOCAL_ORIGIN, type Session } from '../../src/core/adapter.js';
import type { TraceEvent } from '../../src/core/event.js';
import type { Host } from '../../src/core/host.js';
import { asList, asObject, asString, type Json, textOf } from '../../src/core/json.js';
import { withoutTags } from '../markup.js';
import { assistantEvents, blocksOf, notRun } from '../messages.js';
import { isSetting, promptEvents } from './prompt.js';
import { attachmentEvents, type PromptQueue, queueEvents } from './queue.js';
import { skim } from './skim.js';

interface State {
  queue: PromptQueue;
  /** The file is a main session. In 1.0.x, its subagents' records are in it too. */
  main: boolean;
}

const DENIAL = /^The user doesn't want to (?:proceed|take this action)/;
const REASON_LEAD = /the user said:|reason for the rejection:/;
const CANNED_REASON = /^The user wants to clarify these questions|^The user has indicated they have provided enough/;
const CLIENT_FOOTNOTE = "\n\nNote: The user's next message may contain";
const NOT_RUN =
  /^(?:<tool_use_error>(?:Sibling tool call errored|Cancelled)|This command requires approval|Claude requested permissions|Permission (?:to use|for this)|\[Request interrupted)/;

export const source: Adapter<State> = {
  name: 'claude_code',
  roots: (host) => [join(claudeHome(host), 'projects')],
  homes: { name: 'claude', current: claudeHome, rootsIn: (home) => [join(home, 'projects')] },
  // agent-acompact-* is the compaction call: a replay of the session with no new work in it.
  isTranscript: (fileName) => fileName.endsWith('.jsonl') && !fileName.startsWith('agent-acompact-'),
  begin: () => ({ queue: { waiting: [], delivered: [] }, main: false }),
  skim,
  loaded: {
    mark: '"instructions"',
    filesIn: ({ attachment }) =>
      asList(asObject(attachment).files)
        .map(asObject)
        .map(({ path, content }) => ({ path: asString(path), text: asString(content) })),
  },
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

/** A tool's result, and the person's words that some results carry. */
function resultEvents(block: Json, record: Json): TraceEvent[] {
  const id = asString(block.tool_use_id) || undefined;
  const output = textOf(block.content);
  if (block.is_error !== true) {
    const details = asObject(record.toolUseResult);
    const unfinished = details.backgroundTaskId !== undefined || details.interrupted === true;
    return [{ kind: 'result', id, status: unfinished ? 'unknown' : 'ok', output }, ...answerEvents(details, record)];
  }
  const automatic = asObject(record.permissionDecision).source === 'config';
  if (!automatic && (DENIAL.test(output) || asString(record.userFeedback))) {
    const text = asString(record.userFeedback) || reasonIn(output);
    const events: TraceEvent[] = [{ kind: 'denied', id }];
    if (text && !CANNED_REASON.test(text)) events.push({ kind: 'user', via: 'denial', text, id: partId(record, id) });
    return events;
  }
  if (NOT_RUN.test(output) || (automatic && record.toolDenialKind)) return [notRun(id)];
  return [{ kind: 'result', id, status: 'error', output: withoutTags(output, ['system-reminder']) }];
}

function reasonIn(output: string): string {
  const lead = REASON_LEAD.exec(output);
  const reason = lead ? output.slice(lead.index + lead[0].length) : '';
  return withoutTags(reason.split(CLIENT_FOOTNOTE)[0] ?? '', ['system-reminder']);
}

function answerEvents(details: Json, record: Json): TraceEvent[] {
  // After a timeout, the client answers for the person.
  if (!details.answers || details.afkTimeoutMs !== undefined) return [];
  return Object.entries(asObject(details.answers)).map(([question, answer], index) => {
    const notes = asString(asObject(asObject(details.annotations)[question]).notes);
    const text = [...new Set([textOf(answer), notes])].filter(Boolean).join('\n');
    return { kind: 'user', via: 'answer', question, text, id: partId(record, index) };
  });
}

function partId(record: Json, part: string | number | undefined): string | undefined {
  return record.uuid ? `${asString(record.uuid)}/${part}` : undefined;
}
