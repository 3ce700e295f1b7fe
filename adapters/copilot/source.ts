// Copilot CLI's event log. Its package describes every event, in schemas/session-events.schema.json.

import { basename, dirname, join } from 'node:path';
import { type Adapter, LOCAL_ORIGIN, type Session, UNKNOWN_FOLDER } from '../../src/core/adapter.js';
import { ifReadable } from '../../src/core/errors.js';
import type { TraceEvent } from '../../src/core/event.js';
import type { Host } from '../../src/core/host.js';
import { asList, asObject, asString, type Json } from '../../src/core/json.js';
import { readRange } from '../../src/core/system/bytes.js';
import { remoteId } from '../../src/read/project/repository.js';
import { callEvents, notRun } from '../messages.js';
import { inputOf } from '../tool-use.js';

interface State {
  /** A skill that the user starts is written before their message. */
  skill: string;
  /** The question to the user that waits for its answer. */
  asked: { call: string; question: string } | null;
}

/** Only the system prompt tells of `copilot -p`, and it is written after the prompt that opens the session. */
const HEADLESS = /"type":"system\.message".{0,300}You are running in non-interactive mode/;
const HEAD_BYTES = 128 << 10;
const SHELL_END = /<(?:shellId: .{1,80} completed|exited) with exit code (-?\d+)>\s*$/;
const UNFINISHED = /<command (?:with shellId|started in)[^\n]*>\s*$/;
const ANSWER = /^User (?:selected|responded): (.*)/s;

export const source: Adapter<State> = {
  name: 'copilot',
  roots: (host) => [join(home(host), 'session-state')],
  // A session's folder also holds the files that the agent made.
  layout: ['*'],
  isTranscript: (fileName) => fileName === 'events.jsonl',
  begin(session, path) {
    const headless = HEADLESS.test(ifReadable(() => readRange(path, 0, HEAD_BYTES).toString()) ?? '');
    const cwd = `${UNKNOWN_FOLDER}copilot`;
    Object.assign(session, { id: basename(dirname(path)), origin: LOCAL_ORIGIN, cwd, headless });
    return { skill: '', asked: null };
  },
  decode(record, { session, state, redact }) {
    const data = asObject(record.data);
    const id = asString(record.id) || undefined;
    const call = asString(data.toolCallId);
    // A subagent shares the file. Its calls count as the task's own, and its words are nobody's.
    const isMain = !record.agentId && !data.parentToolCallId;
    session.time = asString(record.timestamp) || session.time;
    switch (record.type) {
      case 'session.start':
      case 'session.resume':
      case 'session.context_changed':
        if (isMain) moveTo(session, asObject(data.context ?? data));
        return [];
      case 'user.message':
        return isMain ? promptEvents(data, id, state) : [];
      case 'assistant.message':
        return isMain && data.content ? [{ kind: 'agent', text: asString(data.content) }] : [];
      case 'tool.execution_start': {
        const input = inputOf(data.arguments);
        if (data.toolName === 'ask_user')
          state.asked = { call, question: redact(asString(input.question ?? input.message)) };
        return callEvents(call, asString(data.toolName), input);
      }
      case 'permission.completed': {
        const { kind, feedback } = asObject(data.result);
        if (kind !== 'denied-interactively-by-user') return [];
        const reason: TraceEvent[] = feedback ? [{ kind: 'user', via: 'denial', text: asString(feedback), id }] : [];
        return [{ kind: 'denied', id: call }, ...reason];
      }
      case 'tool.execution_complete':
        return [resultEvent(data, call), ...answerEvents(data, id, state)];
      case 'skill.invoked':
        if (data.trigger === 'user-invoked') state.skill = asString(data.name);
        return [];
      case 'abort':
        return isMain && data.reason !== 'autopilot_credit_limit' ? [{ kind: 'interrupted' }] : [];
      default:
        return [];
    }
  },
};

function moveTo(session: Session, { cwd, repository, repositoryHost = 'github.com' }: Json): void {
  if (!cwd) return;
  session.cwd = asString(cwd);
  session.remote = repository ? remoteId(`${repositoryHost}/${repository}`) : '';
}

function promptEvents(data: Json, id: string | undefined, state: State): TraceEvent[] {
  if ((data.source ?? 'user') !== 'user' || data.isAutopilotContinuation) return [];
  const { skill } = state;
  state.skill = '';
  const whole = asString(data.content);
  const text = skill && whole.startsWith(`/${skill}`) ? whole.slice(skill.length + 1).trim() : whole;
  const via = data.delivery === 'steering' ? 'mid_turn' : 'prompt';
  const turn: TraceEvent = text ? { kind: 'user', via, text, id } : { kind: 'brief', text: whole, id };
  return skill ? [turn, { kind: 'skill', name: skill }] : [turn];
}

function answerEvents(data: Json, id: string | undefined, state: State): TraceEvent[] {
  const { asked } = state;
  if (!asked || asked.call !== data.toolCallId) return [];
  state.asked = null;
  const text = ANSWER.exec(asString(asObject(data.result).content))?.[1];
  return text ? [{ kind: 'user', via: 'answer', question: asked.question, text, id }] : [];
}

function resultEvent(data: Json, id: string): TraceEvent {
  const result = asObject(data.result);
  const error = asObject(data.error);
  const output = asString(result.content ?? error.message);
  const end = output.slice(-300);
  if (error.code === 'denied' || error.code === 'rejected' || UNFINISHED.test(end)) return notRun(id);
  // A command that exits 1 is a "success" too.
  const codes = [data.shellExecution, ...asList(result.contents)].map((each) => asObject(each).exitCode);
  const failed = data.success === false || [...codes, SHELL_END.exec(end)?.[1]].some((code) => Number(code));
  return { kind: 'result', id, status: failed ? 'error' : 'ok', output };
}

export function home(host: Host): string {
  return host.env.COPILOT_HOME || join(host.home, '.copilot');
}
