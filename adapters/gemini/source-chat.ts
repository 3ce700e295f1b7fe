// Gemini CLI's two forms of a session, the JSON document and the update log, as one list of messages.

import { hash } from 'node:crypto';
import { basename, dirname, join, sep } from 'node:path';
import { type MutableFile, type PlacedRecord, type StoredSession, UNKNOWN_FOLDER } from '../../src/core/adapter.js';
import { asList, asObject, asString, isObject, type Json } from '../../src/core/json.js';
import { readObject, readText } from '../../src/core/system/files.js';

/** History that is written out again comes in one burst. No model answers this fast. */
const REPLAY_MS = 500;
const MESSAGE_TYPE = /^(?:user|gemini|info|error|warning)$/;
const UNKNOWN_SHAPE = 'it is not a Gemini CLI session of a known form. Upgrade skillmine, or move the file elsewhere';

interface Conversation {
  header: Json;
  messages: PlacedRecord[];
}

const ABSOLUTE_PATH = /^(?:\/|[a-zA-Z]:[/\\]).{0,1000}$/;

export function readChat(file: MutableFile): StoredSession {
  return {
    key: '',
    modified: file.modified,
    records() {
      const { header, messages } = file.path.endsWith('.json') ? fromDocument(file.document()) : fromLog(file.lines());
      const whole = messages.flatMap(([message]) => (message ? [message] : []));
      if (whole.length === 0) return messages;
      if (!whole.some((message) => MESSAGE_TYPE.test(asString(message.type)))) throw new Error(UNKNOWN_SHAPE);
      const cwd = findProjectRoot(file.path, asString(header.projectHash), whole);
      const replayed = replayedAmong(whole);
      const own = messages.filter(([message]) => !message || !replayed.has(message));
      return [[{ type: 'header', sessionId: header.sessionId, kind: header.kind, cwd }, 0], ...own];
    },
  };
}

function fromDocument(document: unknown): Conversation {
  const header = asObject(document);
  if (!Array.isArray(header.messages)) throw new Error(UNKNOWN_SHAPE);
  return { header, messages: header.messages.map((message, index) => [isObject(message) ? message : null, index]) };
}

/**
 * The last write of an id wins, in the place of the first. `$patch`, `$rewindTo` and a `$set` of known messages
 * only change what the model is shown from then on (masked output, a shortened history), not what happened.
 */
function fromLog(lines: Iterable<PlacedRecord>): Conversation {
  let header: Json = {};
  const messages = new Map<string | number, PlacedRecord>();
  for (const [record, offset] of lines) {
    if (record && !record.$set && !record.sessionId) {
      if (Object.keys(record).some((key) => key.startsWith('$'))) continue;
      const key = asString(record.id) || messages.size;
      messages.set(key, [record, messages.get(key)?.[1] ?? offset]);
    } else if (record) {
      const { messages: listed, ...fields } = asObject(record.$set ?? record);
      header = { ...header, ...fields };
      for (const message of asList(listed).map(asObject)) {
        const key = asString(message.id) || messages.size;
        if (!messages.has(key)) messages.set(key, [message, offset]);
      }
    } else messages.set(messages.size, [null, offset]);
  }
  return { header, messages: [...messages.values()] };
}

/** Compression and `/chat resume` record old turns again under new ids, with replies that name no model. */
function replayedAmong(messages: Json[]): Set<Json> {
  const replayed = new Set<Json>();
  for (const [index, reply] of messages.entries()) {
    const before = messages[index - 1];
    if (!before || reply.type !== 'gemini' || !Array.isArray(reply.content) || reply.model || reply.toolCalls) continue;
    const gap = Date.parse(asString(reply.timestamp)) - Date.parse(asString(before.timestamp));
    if (!(Math.abs(gap) < REPLAY_MS)) continue;
    replayed.add(reply);
    if (before.type === 'user') replayed.add(before);
  }
  return replayed;
}

/** A session records only the SHA-256 of its working folder. */
function findProjectRoot(transcript: string, projectHash: string, messages: Json[]): string {
  const project = transcript.slice(0, transcript.lastIndexOf(`${sep}chats${sep}`));
  const marked = readText(join(project, '.project_root')).trim();
  if (marked) return marked;

  const home = dirname(dirname(project));
  const registered = Object.entries(asObject(readObject(join(home, 'projects.json')).projects));
  const named = registered.find(([, name]) => name === basename(project));
  if (named) return named[0];

  // Older clients leave only the hash, so look for a known folder whose path has that hash.
  const trusted = Object.keys(readObject(join(home, 'trustedFolders.json')));
  const guesses = new Set([...registered.map(([path]) => path), ...trusted, ...pathsIn(messages)].flatMap(withParents));
  const wanted = projectHash || basename(project);
  return (
    [...guesses].find((path) => hash('sha256', path) === wanted) ?? UNKNOWN_FOLDER + basename(project).slice(0, 32)
  );
}

function pathsIn(messages: Json[]): string[] {
  return messages
    .flatMap((message) => asList(message.toolCalls))
    .flatMap((call) => Object.values(asObject(asObject(call).args)).map(asString))
    .filter((value) => ABSOLUTE_PATH.test(value));
}

function withParents(path: string): string[] {
  return [path, ...[...path.matchAll(/[/\\]/g)].map((match) => path.slice(0, match.index))];
}
