// Gemini CLI's messages as events: the person's words among what is sent under their role, and tool calls.

import { basename, dirname, join } from 'node:path';
import { type Adapter, LOCAL_ORIGIN } from '../../src/core/adapter.js';
import type { TraceEvent } from '../../src/core/event.js';
import { asList, asObject, asString, type Json, parseJson, textOf } from '../../src/core/json.js';
import { leadingTag, tagContent, withoutTags } from '../markup.js';
import { blocksOf, callEvents, notRun } from '../messages.js';
import { readChat } from './source-chat.js';

interface Chat {
  /** The session that started this one, if known. */
  parent: string;
  subagent: boolean;
}

const CLIENT_TAG = /^(?:session_context|state_snapshot|scratchpad|background_output|loaded_context)$/;
const CLIENT_TEXT =
  /^(?:Please continue\.$|System: |\[System[:\] ]|This is the Gemini CLI\. We are setting up|Here is (?:the user's editor context|a summary of changes in the user's editor)|I ran the following shell command:|Background execution update|A previously backgrounded execution)/;
const REFERENCED_FILES = '--- Content from referenced files ---';
const STEERING = /^User (?:steering update|hints?):/;
const SLASH_COMMAND = /^(?:\/[\w:-]+(?:\s|$)|\?$)/;
const FINISHED = /^(?:success|error|cancelled)$/;
const NOT_RUN =
  /^Tool execution (?:denied by policy|blocked|for ".{0,200}" (?:denied by policy|requires user confirm))/;
/** The client's own lines, which follow the command's output. */
const SHELL_FOOTER = /(?:\n(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): .*)+$/;
const FOOTER_CHARS = 1000;

export const source: Adapter<Chat> = {
  name: 'gemini',
  roots({ home, env }) {
    const base = env.GEMINI_CLI_HOME || home;
    // Under its macOS sandbox, the CLI keeps its sessions in the cache.
    return [join(base, '.gemini', 'tmp'), ...(process.platform === 'darwin' ? [join(base, '.cache/.gemini/tmp')] : [])];
  },
  layout: ['*', 'chats', '**'],
  isTranscript: (fileName) => /^[^.].*\.jsonl?$/.test(fileName),
  mutable: { sessions: (file) => [readChat(file)] },
  begin(session, path) {
    session.origin = LOCAL_ORIGIN;
    // A subagent's file lies in a folder named after the session that started it.
    const folder = basename(dirname(path));
    return { parent: folder === 'chats' ? '' : folder, subagent: folder !== 'chats' };
  },
  decode(record, { session, state }) {
    session.time = asString(record.timestamp) || session.time;
    if (record.type === 'user') return promptEvents(record, state);
    if (record.type === 'gemini') return replyEvents(record, state);
    if (record.type === 'info' && record.content === 'Request cancelled.') {
      return state.subagent ? [] : [{ kind: 'interrupted' }];
    }
    if (record.type === 'header') {
      session.lineage = asString(record.sessionId) || session.lineage;
      session.id = state.parent || asString(record.sessionId) || session.id;
      session.cwd = asString(record.cwd);
      state.subagent ||= record.kind === 'subagent';
    }
    return [];
  },
};

function promptEvents(message: Json, chat: Chat): TraceEvent[] {
  const id = asString(message.id) || undefined;
  const sent = blocksOf(message.content);
  // Tool results are repeated under the user role. Only a hint typed meanwhile is new.
  const hints = sent.map((part) => asString(part.text).trim()).filter((text) => STEERING.test(text));
  if (hints.length > 0) {
    const text = hints.map((hint) => tagContent(hint, 'user_input') ?? hint.replace(STEERING, '')).join('\n');
    return [{ kind: 'user', via: 'mid_turn', text, id }];
  }
  if (sent.some((part) => part.functionResponse)) return [];

  // What was typed is kept apart when a command or an @file was expanded.
  const expanded = message.displayContent !== undefined && textOf(message.displayContent) !== '';
  const text = typedText(expanded ? blocksOf(message.displayContent) : sent);
  if (!text) return [];
  if (chat.subagent) return [{ kind: 'brief', text, id }];
  if (SLASH_COMMAND.test(text) && !text.startsWith('/memory add ')) {
    // A built-in command is logged though it never goes to the model.
    if (!expanded) return [];
    if (!/\s/.test(text)) return [{ kind: 'brief', text, id }];
  }
  return [{ kind: 'user', via: 'prompt', text, id }];
}

function replyEvents(message: Json, chat: Chat): TraceEvent[] {
  const text = textOf(blocksOf(message.content).filter((part) => !part.thought));
  const events: TraceEvent[] = [{ kind: 'agent', text }];
  for (const call of asList(message.toolCalls).map(asObject)) {
    const id = asString(call.id) || undefined;
    events.push(...callEvents(id, asString(call.name), asObject(call.args)));
    // Calls end in any order. Stop at the first unfinished one, so that a later read only appends events.
    if (!FINISHED.test(asString(call.status)) && !call.result) break;
    events.push(...resultEvents(call, id, `${asString(message.id)}/${id}`, chat));
  }
  return events;
}

function typedText(parts: Json[]): string {
  const [own = ''] = parts
    .map((part) => withoutTags(asString(part.text), ['hook_context']))
    .filter((text) => text && !CLIENT_TAG.test(leadingTag(text)) && !CLIENT_TEXT.test(text))
    .filter((text) => !text.includes('</state_snapshot>'))
    .join('\n')
    .split(REFERENCED_FILES, 1);
  return own.trim();
}

function resultEvents(call: Json, id: string | undefined, key: string, chat: Chat): TraceEvent[] {
  const response = asObject(asObject(asObject([call.result].flat()[0]).functionResponse).response);
  const whole = asString(response.error) || asString(response.output) || asString(call.resultDisplay);
  const output = whole.replace(/^<untrusted_context>\n/, '').replace(/\n<\/untrusted_context>$/, '');

  if (call.status === 'cancelled' || output.startsWith('Command was cancelled by user')) {
    if (/User (?:denied execution|did not allow)/.test(output)) return [{ kind: 'denied', id }];
    return chat.subagent ? [notRun(id)] : [notRun(id), { kind: 'interrupted' }];
  }
  if (NOT_RUN.test(output)) return [notRun(id)];
  const status = call.status === 'error' || response.error ? 'error' : 'ok';
  if (call.name === 'run_shell_command') return [shellResult(id, status, output, asObject(call.args))];
  const answers = call.name === 'ask_user' ? answerEvents(output, asObject(call.args), key) : [];
  return [{ kind: 'result', id, status, output }, ...answers];
}

/** A command that exits 1 has the status "success". */
function shellResult(id: string | undefined, status: 'ok' | 'error', text: string, args: Json): TraceEvent {
  const footer = SHELL_FOOTER.exec(text.slice(-FOOTER_CHARS))?.[0] ?? '';
  const body = text.slice(0, text.length - footer.length);
  const start = /^Output: /m.exec(body);
  const error = [...footer.matchAll(/\nError: (?!\(none\)).*/g)].join('');
  const output = (start ? body.slice(start.index + start[0].length) : body) + error;
  const failed = /^(?:Exit Code: -?[1-9]|Signal: (?!0$|\(none\)))/m.test(footer);
  if (failed || text.startsWith('Command was automatically cancelled')) {
    return { kind: 'result', id, status: 'error', output };
  }
  return { kind: 'result', id, status: args.is_background === true && status === 'ok' ? 'unknown' : status, output };
}

function answerEvents(output: string, args: Json, key: string): TraceEvent[] {
  return Object.entries(asObject(asObject(parseJson(output)).answers)).map(([index, answer]) => {
    const question = asString(asObject(asList(args.questions)[Number(index)]).question);
    return { kind: 'user', via: 'answer', question, text: asString(answer), id: `${key}/${index}` };
  });
}
