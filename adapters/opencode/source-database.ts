// The sessions in OpenCode's database. Version 1 has the tables `session`, `message` and `part`. Version 2 has
// `session_v2` and `session_message`, into which it copies the old sessions, and leaves the old tables as they are.

import type Database from 'better-sqlite3';
import type { MutableFile, PlacedRecord, StoredSession } from '../../src/core/adapter.js';
import { codeOf, messageOf } from '../../src/core/errors.js';
import { groupBy } from '../../src/core/group.js';
import { asList, asObject, asString, isObject, type Json, parseJson } from '../../src/core/json.js';
import { asVersion1, isQuoted } from './source-events.js';
import { openSnapshot } from './source-snapshot.js';

const MAX_ROW_BYTES = 64 << 20;
const DATA = `iif(octet_length(data) <= ${MAX_ROW_BYTES}, CAST(data AS TEXT), '')`;
const UNKNOWN_SHAPE = 'it is not an OpenCode database of a known form';

interface Activity {
  revision: string;
  opened: number;
  modified: number;
}

export function* readSessions(file: MutableFile): Generator<StoredSession> {
  let db: Database.Database | undefined;
  try {
    db = openSnapshot(file.path, file.scratch);
    yield* sessionsIn(db);
  } catch (error) {
    throw explained(error);
  } finally {
    db?.close();
  }
}

function* sessionsIn(db: Database.Database): Generator<StoredSession> {
  const tables = db.prepare('SELECT name FROM sqlite_schema').pluck().all();
  // OpenCode has only just made the file.
  if (tables.length === 0) return;
  const hasNew = tables.includes('session_v2');
  const hasOld = tables.includes('session') || !hasNew;
  const rowsOf = (table: string): Json[] =>
    db.prepare<[], Json>(`SELECT * FROM ${table} ORDER BY time_created, id`).all();
  // The old row has the folder in which the session began, and the marks of a script's session.
  const sessions = new Map<string, Json>();
  for (const row of [...(hasOld ? rowsOf('session') : []), ...(hasNew ? rowsOf('session_v2') : [])]) {
    if (!sessions.has(asString(row.id))) sessions.set(asString(row.id), row);
  }
  const messages = hasOld ? activityIn(db, 'message') : undefined;
  const parts = hasOld ? activityIn(db, 'part') : undefined;
  const later = hasNew ? activityIn(db, 'session_message') : undefined;
  // A fork does not keep the marks of a script's session, but it opens with a copy of the same message.
  const scripted = new Set([...sessions].map(([key, row]) => isHeadless(row) && messages?.get(key)?.opened));
  const unread = hasOld ? sessionsOfUnknownForm(db) : new Set();
  for (const [key, row] of sessions) {
    const [message, part, added] = [messages?.get(key), parts?.get(key), later?.get(key)];
    const first = message ?? added;
    if (!first || unread.has(key)) continue;
    const header = { role: 'header', id: key, root: rootOf(key, sessions), directory: row.directory };
    yield {
      key,
      revision: `${message?.revision} ${part?.revision} ${added?.revision}`,
      modified: Math.max(first.modified, part?.modified ?? 0, added?.modified ?? 0),
      *records() {
        try {
          yield [{ ...header, headless: scripted.has(first.opened), ...(!message && beginningOf(db, key)) }, 0];
          const count = message ? yield* messagesOf(db, key) : 0;
          if (added) yield* laterMessagesOf(db, key, count);
        } catch (error) {
          throw explained(error);
        }
      },
    };
  }
  const count = unread.size + (hasNew ? 0 : countElsewhere(db));
  if (count > 0) throw new Error(`${count} of its sessions are of an unknown form. Upgrade skillmine to read them`);
}

/** A session's own row does not change with every part, so its rows are summed up. Their data is not read. */
function activityIn(db: Database.Database, table: string): Map<string, Activity> {
  const query = `SELECT session_id AS id, min(time_created) AS opened, max(time_updated) AS modified,
    count(*) || ':' || sum(time_updated) || ':' || total(octet_length(data)) AS revision FROM ${table} GROUP BY session_id`;
  const rows = db.prepare<[], Activity & { id: string }>(query).all();
  return new Map(rows.map((row) => [row.id, row]));
}

/** Holds one message's parts at a time, so that a long session needs little memory. */
function* messagesOf(db: Database.Database, session: string): Generator<PlacedRecord, number> {
  const listParts = db.prepare<[string], [string, number]>(
    'SELECT message_id, rowid FROM part WHERE session_id = ? ORDER BY id',
  );
  const partRows = groupBy(listParts.raw().all(session), ([message]) => message);
  const partData = db.prepare<[number], string>(`SELECT ${DATA} FROM part WHERE rowid = ?`).pluck();
  const messages = db.prepare<[string], { id: string; created: number; data: string }>(
    `SELECT id, time_created AS created, ${DATA} AS data FROM message WHERE session_id = ? ORDER BY time_created, id`,
  );
  let number = 0;
  for (const { id, created, data } of messages.iterate(session)) {
    number += 1;
    const message = parseJson(data);
    const parts = (partRows.get(id) ?? []).map(([, rowid]) => parseJson(partData.get(rowid) ?? ''));
    const readable = isObject(message) && (message.role === 'user' || message.role === 'assistant');
    if (!readable || !parts.every(isObject)) yield [null, number];
    if (readable) yield [{ time: { created }, ...message, parts }, number];
  }
  return number;
}

/** Version 2's messages, less its copies of the `count` that version 1 wrote. */
function* laterMessagesOf(db: Database.Database, session: string, count: number): Generator<PlacedRecord> {
  const uncopied = count > 0 ? 'AND id NOT IN (SELECT id FROM message WHERE session_id = @session)' : '';
  const query = `SELECT type, ${DATA} FROM session_message WHERE session_id = @session ${uncopied} ORDER BY seq`;
  let number = count;
  for (const [type, data] of db.prepare<Json, [string, string]>(query).raw().iterate({ session })) {
    number += 1;
    yield [asVersion1(type, parseJson(data)), number];
  }
}

/** Version 2's row has the folder that the session was last moved to, and no mark of `opencode run`. */
function beginningOf(db: Database.Database, session: string): Json {
  const query = db.prepare(
    `SELECT ${DATA} FROM session_message WHERE session_id = ? AND type = ? ORDER BY seq LIMIT 1`,
  );
  const first = (type: string): Json => asObject(parseJson(asString(query.pluck().get(session, type))));
  const move = first('location-switched');
  return {
    ...(isQuoted(asString(first('user').text)) && { headless: true }),
    ...(move.location !== undefined && { directory: asObject(asObject(move.previous).location).directory }),
  };
}

/** The sessions in which no message has a known role, a sign that the format has changed. */
function sessionsOfUnknownForm(db: Database.Database): Set<string> {
  const query = `SELECT id FROM session s WHERE id IN (SELECT session_id FROM message) AND NOT EXISTS (SELECT 1 FROM message
    WHERE session_id = s.id AND iif(json_valid(data), data ->> 'role', '') IN ('user', 'assistant'))`;
  return new Set(db.prepare<[], string>(query).pluck().all());
}

/** Late releases of version 1 have a draft of version 2's table. A session that lies only there must not go unnoticed. */
function countElsewhere(db: Database.Database): number {
  const columns = db.prepare("SELECT name FROM pragma_table_info('session_message')").pluck().all();
  if (!columns.includes('session_id') || !columns.includes('type')) return 0;
  const query = `SELECT count(DISTINCT session_id) FROM session_message
    WHERE type = 'assistant' AND session_id NOT IN (SELECT session_id FROM message)`;
  return Number(db.prepare(query).pluck().get());
}

/** A subagent's work belongs to the session of the person who started it. */
function rootOf(id: string, sessions: Map<string, Json>): string {
  const line = new Set([id]);
  // Iterating a Set also visits entries added meanwhile, so this walks up the parents and stops on a cycle.
  for (const each of line) line.add(asString(sessions.get(each)?.parent_id) || each);
  return [...line].at(-1) ?? id;
}

/** `opencode run` forbids questions, since nobody is there to answer. */
function isHeadless(session: Json): boolean {
  const rules = asList(parseJson(asString(session.permission))).map(asObject);
  return rules.some((rule) => rule.permission === 'question' && rule.action === 'deny');
}

/** Drops the SQLite error code, so that a fault in OpenCode's database is not taken for a corrupt skillmine index. */
function explained(error: unknown): unknown {
  const code = codeOf(error);
  if (code === 'ENOSPC') return new Error('there is no room for the temporary copy from which it is read');
  if (!code.startsWith('SQLITE_')) return error;
  const cause = code === 'SQLITE_ERROR' ? UNKNOWN_SHAPE : 'it is damaged or no SQLite database';
  const remedy = code === 'SQLITE_ERROR' ? 'Upgrade skillmine' : 'Mend it';
  return new Error(`${cause} (${messageOf(error)}). ${remedy}, or leave "opencode" out of "sources"`, { cause: error });
}
