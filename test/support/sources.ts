import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { createMachine } from './machine.js';

export const START = Date.UTC(2026, 0, 5);

/** A machine that reads and does not mine. */
export const createReader = (config = {}) => createMachine({ max_calls_per_run: 0, ...config });

/** All that was found, less what depends on the machine or on when it was read. */
export const foundBy = (machine) => ({
  moments: machine.query(
    'SELECT id, task, kind, priority, session, project_path, time, lines FROM moments ORDER BY id',
  ),
  tasks: machine.query(
    'SELECT id, outcome, tool_calls, tool_errors, request, skills, files, steps, failures FROM tasks ORDER BY id',
  ),
});

export const taskOf = (machine, request) =>
  machine.query('SELECT * FROM tasks').find((task) => task.request === request);
export const momentOf = (machine, words) =>
  machine.moments().find(({ kind, lines }) => kind === 'said' && lines.some(([, text]) => text === words));
/** Each failure that a changed command mended. */
export const fixesIn = (machine) =>
  machine
    .query('SELECT failures FROM tasks')
    .flatMap(({ failures }) => JSON.parse(failures))
    .flatMap(({ command, error, fix }) => (fix ? `${command} → ${error} → ${fix}` : []));

/** OpenCode's database, held open as the client holds it: every change stays in the -wal file. */
export function openOpenCode(machine, path = join(machine.home, '.local/share/opencode/opencode.db')) {
  mkdirSync(dirname(path), { recursive: true });
  const db = new Database(path, { timeout: 0 });
  db.pragma('journal_mode = WAL');
  db.pragma('wal_autocheckpoint = 0');
  db.exec(`CREATE TABLE session (id TEXT PRIMARY KEY, parent_id, directory, permission, time_created, time_updated);
    CREATE TABLE message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id TEXT PRIMARY KEY, message_id, session_id, time_created, time_updated, data);`);
  let serial = 1000;
  const client = {
    db,
    path,
    time: START,
    session(id, { parent = null, directory = '/work/shop', permission = null } = {}) {
      db.prepare('INSERT INTO session VALUES (?, ?, ?, ?, ?, ?)').run(id, parent, directory, permission, serial++, 0);
      const message = (info, parts) => {
        const key = `msg_${serial++}`;
        client.time += 1000;
        const time = { created: client.time, ...(info.role === 'assistant' && { completed: client.time + 500 }) };
        const data = JSON.stringify({ time, ...info });
        db.prepare('INSERT INTO message VALUES (?, ?, ?, ?, ?)').run(key, id, client.time, client.time, data);
        const insert = db.prepare('INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)');
        const keys = parts.map((part) => {
          const name = `prt_${serial++}`;
          const value = typeof part === 'string' ? { type: 'text', text: part } : part;
          insert.run(name, key, id, client.time, client.time, JSON.stringify(value));
          return name;
        });
        return { key, parts: keys };
      };
      return {
        message,
        user: (...parts) => message({ role: 'user' }, parts),
        agent: (...parts) => message({ role: 'assistant' }, parts),
      };
    },
    rewrite(table, key, data) {
      db.prepare(`UPDATE ${table} SET data = ?, time_updated = time_updated + 1 WHERE id = ?`).run(
        JSON.stringify(data),
        key,
      );
    },
  };
  return client;
}
