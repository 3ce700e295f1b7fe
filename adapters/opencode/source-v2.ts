// OpenCode 2's messages, rewritten in the form of version 1's, so that both give their events in one way.
import { asList, asObject, asString, isObject, type Json, textOf } from '../../src/core/json.js';

/** A person's reason for a refusal is stored bare, so it is known by not being one of OpenCode's own. */
const REFUSED_BY_CLIENT = /^(?:Permission denied: |This non-interactive run |Blocked by |$)/;
const DECLINED = /^The user (?:declined|dismissed) /;

/** Null for a message that is damaged. */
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
