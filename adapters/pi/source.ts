import { isAbsolute, join } from 'node:path';
import { type Adapter, LOCAL_ORIGIN, UNKNOWN_FOLDER } from '../../src/core/adapter.js';
import type { TraceEvent } from '../../src/core/event.js';
import type { Host } from '../../src/core/host.js';
import { asObject, asString, type Json, textOf } from '../../src/core/json.js';
import { readObject } from '../../src/core/system/files.js';
import { withoutLeadingTags } from '../markup.js';
import { assistantEvents, notRun, timedId } from '../messages.js';

interface State {
  /** The agent has called a tool and not yet finished, so words typed now steer it. */
  working: boolean;
  subagent: boolean;
}

/** Subagent extensions keep their runs in a folder named after the parent's file. */
const PARENT_FOLDER = /[/\\]\d{4}-\d\d-\d\dT[\d-]+Z_([\da-f-]{36})[/\\]/;
const SKILL = /^<skill name="([^"]{1,128})"/;
/** The call was stopped or refused, which says nothing of the command. */
const NOT_FINISHED = /(?:^|\n)(?:(?:Command|Operation) aborted|Tool execution was blocked|Skipped due to queued.*)$/;
const REFUSED = /^(?:Blocked|Denied|Rejected|Cancelled) by (?:the )?user\b/i;

export const source: Adapter<State> = {
  name: 'pi',
  roots,
  isTranscript: (fileName) => fileName.endsWith('.jsonl'),
  begin(session, path) {
    const parent = PARENT_FOLDER.exec(path)?.[1];
    Object.assign(session, { id: parent ?? session.id, origin: LOCAL_ORIGIN, cwd: `${UNKNOWN_FOLDER}pi` });
    return { working: false, subagent: parent !== undefined };
  },
  decode(record, { session, state }) {
    if (record.type === 'session') {
      if (!state.subagent) session.id = asString(record.id) || session.id;
      session.cwd = asString(record.cwd) || session.cwd;
    }
    // Summaries, and the messages that extensions inject, are entries of other types or have other roles.
    if (record.type !== 'message') return [];
    session.time = asString(record.timestamp) || session.time;
    const message = asObject(record.message);
    if (message.role === 'user') return promptEvents(message, record, state);
    if (message.role === 'toolResult') return [resultEvent(message)];
    if (message.role !== 'assistant') return [];
    state.working = message.stopReason === 'toolUse';
    const events = assistantEvents(message.content);
    if (message.stopReason !== 'aborted' && message.stopReason !== 'error') return events;
    // The calls of a reply that broke off are never run.
    const words = events.filter((event) => event.kind === 'agent');
    return message.stopReason === 'aborted' && !state.subagent ? [...words, { kind: 'interrupted' }] : words;
  },
};

function roots({ home, env }: Host): string[] {
  const expand = (path: string): string => (/^~(?:[/\\]|$)/.test(path) ? join(home, path.slice(1)) : path);
  const folder = expand(env.PI_CODING_AGENT_DIR || join('~', '.pi', 'agent'));
  const moved = env.PI_CODING_AGENT_SESSION_DIR || asString(readObject(join(folder, 'settings.json')).sessionDir);
  // A relative folder lies in each project, and cannot be found from here.
  return [join(folder, 'sessions'), ...[expand(moved)].filter((path) => isAbsolute(path))];
}

function promptEvents(message: Json, record: Json, state: State): TraceEvent[] {
  const whole = textOf(message.content);
  const skill = SKILL.exec(whole)?.[1];
  // "/skill:name" and "@file" are expanded in front of what was typed.
  const text = withoutLeadingTags(whole, ['skill', 'file']);
  // Entry ids are short, and an old file is given random ones when it is resumed.
  const id = timedId('pi', message.timestamp ?? record.timestamp, whole);
  const loaded: TraceEvent[] = skill ? [{ kind: 'skill', name: skill }] : [];
  if (!text) return skill ? [{ kind: 'brief', text: `/skill:${skill}`, id }, ...loaded] : [];
  if (state.subagent) return [{ kind: 'brief', text, id }, ...loaded];
  return [{ kind: 'user', via: state.working ? 'mid_turn' : 'prompt', text, id }, ...loaded];
}

function resultEvent(message: Json): TraceEvent {
  const id = asString(message.toolCallId) || undefined;
  const output = textOf(message.content);
  if (message.isError !== true) return { kind: 'result', id, status: 'ok', output };
  // Pi asks for no permission itself. Extensions that do, word a refusal like this.
  if (REFUSED.test(output)) return { kind: 'denied', id };
  if (NOT_FINISHED.test(output.slice(-100))) return notRun(id);
  return { kind: 'result', id, status: 'error', output };
}
