// OpenCode's messages, each with its parts, as events.

import type { TraceEvent } from '../../src/core/event.js';
import { asList, asObject, asString, isObject, type Json, textOf } from '../../src/core/json.js';
import { withoutTags } from '../markup.js';
import { callEvents, notRun, timedId } from '../messages.js';

export interface Thread {
  subagent: boolean;
  /** Started by `opencode run`, which refuses by itself whatever needs permission. */
  headless: boolean;
  /** When the latest reply ended. Words typed before that were queued while it ran. */
  busyUntil: number;
}

const REJECTED = /^(?:Error: )?The user (?:rejected permission|dismissed this question)/;
/** A skill that the user starts is written out as their message. */
const EXPANDED_SKILL = /^Base directory for this skill: .*?([^/\\\n]+)[/\\]?\r?$/m;
const FEEDBACK = 'with the following feedback: ';
const NOT_RUN = /^(?:Error: )?(?:The user has specified a rule|Tool execution aborted|Cancelled$)/;
const ABORTED = /User aborted the command\n<\/\w*metadata>$/;

/** A person's reason for a refusal is stored bare, so it is known by not being one of OpenCode's own. */
const REFUSED_BY_CLIENT = /^(?:Permission denied: |This non-interactive run |Blocked by |$)/;
const DECLINED = /^The user (?:declined|dismissed) /;

export function promptEvents(message: Json, created: number, thread: Thread): TraceEvent[] {
  const text = asList(message.parts)
    .map(asObject)
    .filter((part) => part.type === 'text' && !part.synthetic && !part.ignored)
    .map((part) => withoutTags(asString(part.text), ['system-reminder']))
    .filter(Boolean)
    .join('\n');
  if (!text) return [];
  // A fork gives its copies new ids, and keeps their times.
  const id = timedId('opencode', created, text);
  if (thread.subagent) return [{ kind: 'brief', text, id }];
  const skill = EXPANDED_SKILL.exec(text)?.[1];
  if (skill) return [{ kind: 'brief', text: `/${skill}`, id }];
  const via = created < thread.busyUntil ? 'mid_turn' : 'prompt';
  return [{ kind: 'user', via, text: unquoted(text), id }];
}

export function replyEvents(message: Json, created: number, thread: Thread): TraceEvent[] {
  // Skip a compaction summary, which only repeats old work.
  if (message.summary === true) return [];
  const completed = Number(asObject(message.time).completed);
  thread.busyUntil = completed || (message.error || message.finish ? 0 : Number.MAX_SAFE_INTEGER);
  // Version 2 dates such words by when it takes them up, between two replies.
  if (message.goesOn) thread.busyUntil = Number.MAX_SAFE_INTEGER;
  const events: TraceEvent[] = [];
  for (const part of asList(message.parts).map(asObject)) {
    if (part.type === 'text' && !part.synthetic) events.push({ kind: 'agent', text: asString(part.text) });
    if (part.type !== 'tool') continue;
    const state = asObject(part.state);
    const id = asString(part.callID) || undefined;
    if (state.status !== 'pending') events.push(...callEvents(id, asString(part.tool), asObject(state.input)));
    if (state.status === 'completed') events.push(...completionEvents(part, id, created));
    else if (state.status === 'error') events.push(...failureEvents(asString(state.error), id, created, thread));
    // Calls end in any order. Stop at the first unfinished one, so that a later read only appends events.
    else if (!completed) break;
  }
  if (asObject(message.error).name === 'MessageAbortedError' && !thread.subagent) events.push({ kind: 'interrupted' });
  return events;
}

/** `opencode run` puts quotes around an argument that holds a space. */
export function isQuoted(text: string): boolean {
  const inner = text.slice(1, -1);
  return text.startsWith('"') && text.endsWith('"') && inner.includes(' ') && !/(?<!\\)"/.test(inner);
}

function unquoted(text: string): string {
  return isQuoted(text) ? text.slice(1, -1).replaceAll('\\"', '"') : text;
}

function completionEvents(part: Json, id: string | undefined, created: number): TraceEvent[] {
  const state = asObject(part.state);
  const { exit, answers } = asObject(state.metadata);
  const output = asString(state.output);
  if (ABORTED.test(output.slice(-100))) return [notRun(id)];
  // A command that exits 1 is "completed" too. One that was killed has a null exit code.
  const events: TraceEvent[] = [
    { kind: 'result', id, status: exit === undefined || exit === 0 ? 'ok' : 'error', output },
  ];
  for (const [index, answer] of (part.tool === 'question' ? asList(answers) : []).entries()) {
    const question = asString(asObject(asList(asObject(state.input).questions)[index]).question);
    const key = timedId('opencode', created, `${id}/${index}`);
    events.push({ kind: 'user', via: 'answer', question, text: textOf(answer), id: key });
  }
  return events;
}

function failureEvents(error: string, id: string | undefined, created: number, thread: Thread): TraceEvent[] {
  if (NOT_RUN.test(error)) return [notRun(id)];
  if (!REJECTED.test(error)) return [{ kind: 'result', id, status: 'error', output: error }];
  const lead = error.indexOf(FEEDBACK);
  if (lead < 0) return [thread.headless ? notRun(id) : { kind: 'denied', id }];
  const text = error.slice(lead + FEEDBACK.length);
  return [
    { kind: 'denied', id },
    { kind: 'user', via: 'denial', text, id: timedId('opencode', created, `${id}`) },
  ];
}

/** Rewrites a message of OpenCode 2 in version 1's form, so that both are read in one way. Null if it is damaged. */
export function asVersion1(type: string, message: unknown): Json | null {
  if (!isObject(message)) return null;
  const { time, text, content, finish, error } = message;
  if (type === 'user') {
    const skills = asList(message.skills).map((skill) => asObject(skill).id);
    return typeof text === 'string' ? { role: type, time, parts: [{ type: 'text', text }], skills } : null;
  }
  if (type !== 'assistant')
    return { role: type, time, skills: [message.skill], directory: asObject(message.location).directory };
  if (!Array.isArray(content)) return null;
  return {
    role: type,
    time,
    finish,
    goesOn: finish === 'tool-calls' && !error,
    error: asObject(error).type === 'aborted' ? { name: 'MessageAbortedError' } : error,
    parts: content.map(asObject).map((part) => (part.type === 'tool' ? toolPart(part) : part)),
  };
}

function toolPart(part: Json): Json {
  const { status, input, content, metadata, error } = asObject(part.state);
  const facts = asObject(metadata);
  const state = {
    status: status === 'streaming' ? 'pending' : status,
    input,
    output: textOf(content),
    metadata: facts.timeout === true ? { exit: null } : facts,
    error: errorText(asObject(error)),
  };
  // A command that went to the background has no result yet.
  const isAway = status === 'completed' && facts.status === 'running';
  const unknown = { input, status: 'error', error: 'Cancelled' };
  return { type: 'tool', tool: part.name, callID: part.id, state: isAway ? unknown : state };
}

function errorText({ type, message }: Json): string {
  const text = asString(message);
  if (type === 'aborted' && DECLINED.test(text)) return 'The user rejected permission';
  if (type === 'permission.rejected' && !REFUSED_BY_CLIENT.test(text))
    return `The user rejected permission with the following feedback: ${text}`;
  return type === 'aborted' || type === 'tool.interrupted' || type === 'permission.rejected' ? 'Cancelled' : text;
}
