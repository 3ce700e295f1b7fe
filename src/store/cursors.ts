import type { Cursor, SessionCursor, TranscriptFile } from '../read/tail/cursor.js';
import type { Store } from './store.js';

/** Many sessions can start with the same line. Only so many are compared with a new file. */
const MAX_TWINS = 16;

interface StoredCursor extends Cursor {
  path: string;
  stamp: string;
  inode: number;
}

export interface SourceCounts {
  files: number;
  tasks: number;
  records: number;
  skipped_lines: number;
}

type Row = Omit<StoredCursor, 'memory' | 'overlong'> & { memory: string | null; overlong: number };

const COLUMNS = 'path, stamp, inode, first_path AS firstPath, offset, overlong, fingerprint, records, skipped';

export function loadStamps(store: Store): Map<string, string> {
  return new Map(store.sql<[string, string]>('SELECT path, stamp FROM cursors INDEXED BY cursors_stamp').raw().all());
}

export function getCursor(store: Store, path: string): StoredCursor | undefined {
  const row = store.sql<Row>(`SELECT ${COLUMNS}, memory FROM cursors WHERE path = ?`).get(path);
  return row && fromRow(row);
}

/** Cursors of other files that start as this one does, without their memory. The likeliest come first. */
export function cursorsWithHead(store: Store, head: string, file: TranscriptFile): StoredCursor[] {
  const query = `SELECT ${COLUMNS}, NULL AS memory FROM cursors WHERE head = ? AND offset <= ? AND path != ? ORDER BY offset DESC LIMIT ?`;
  const byInode = `SELECT ${COLUMNS}, NULL AS memory FROM cursors WHERE inode = ? AND head = ? AND path != ?`;
  const moved = store.sql<Row>(byInode).all(file.inode, head, file.path);
  return [...moved, ...store.sql<Row>(query).all(head, file.size, file.path, MAX_TWINS)].map(fromRow);
}

export function saveCursor(store: Store, file: TranscriptFile, head: string, stamp: string, cursor: Cursor): void {
  const { path, agent, inode } = file;
  const { firstPath, offset, overlong, fingerprint, records, skipped, memory } = cursor;
  const position = { first_path: firstPath, offset, overlong: Number(overlong), fingerprint, records, skipped };
  store.upsert('cursors', { path, agent, stamp, inode, head, ...position, memory: JSON.stringify(memory) });
}

export function loadSessionCursors(store: Store, path: string): Map<string, SessionCursor> {
  const query = 'SELECT key, revision, records, skipped FROM session_cursors WHERE path = ?';
  const rows = store.sql<SessionCursor>(query).all(path);
  return new Map(rows.map((row) => [row.key, row]));
}

export function saveSessionCursor(store: Store, path: string, session: SessionCursor): void {
  store
    .sql('REPLACE INTO session_cursors (path, key, revision, records, skipped) VALUES (?, ?, ?, ?, ?)')
    .run(path, session.key, session.revision, session.records, session.skipped);
}

export function deleteCursors(store: Store, paths: string[]): void {
  for (const table of ['cursors', 'session_cursors']) {
    for (const path of paths) store.sql(`DELETE FROM ${table} WHERE path = ?`).run(path);
  }
}

/** Every file will be read from its start. The fingerprints are kept, so that a moved file is still recognised. */
export function rewindCursors(store: Store): void {
  store.db.exec("UPDATE cursors SET stamp = '', memory = NULL; DELETE FROM session_cursors");
  store.db.exec("DELETE FROM meta WHERE key = 'prompts_read'");
}

export function countSource(store: Store, agent: string): SourceCounts {
  const query = `SELECT count(*) AS files, (SELECT count(*) FROM tasks WHERE agent = @agent) AS tasks,
    total(records) AS records, total(skipped) AS skipped_lines FROM cursors WHERE agent = @agent`;
  return store.sql<SourceCounts>(query).get({ agent }) as SourceCounts;
}

/** Files in which no line was a record. */
export function unreadableFiles(store: Store, limit: number): string[] {
  const query = 'SELECT path FROM cursors INDEXED BY cursors_agent WHERE records = 0 AND skipped > 0 LIMIT ?';
  return store.column(query, limit);
}

function fromRow(row: Row): StoredCursor {
  return { ...row, overlong: row.overlong === 1, memory: row.memory === null ? null : JSON.parse(row.memory) };
}
