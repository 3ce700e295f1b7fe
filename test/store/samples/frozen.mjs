// A used home folder as text, which can be committed and then opened at another path.

import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import Database from 'better-sqlite3';
import { readHome, write } from './fill.mjs';

const HOME = '/home/user';
const MIGRATIONS = 'state/migrations';

/** The journals and JSON files of state/ keep their names. home.jsonl holds the other files, and index.jsonl the rows of index.db. */
export function freeze(home, folder) {
  const save = (name, text) => write(join(folder, name), text.replaceAll(home, HOME));
  const saveLines = (name, records) => save(name, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  const state = join(home, '.skillmine/state');
  for (const name of readdirSync(state).filter((each) => /\.jsonl?$/.test(each)))
    save(name, readFileSync(join(state, name), 'utf8'));
  const others = readdirSync(state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && (entry.parentPath !== state || entry.name.endsWith('.md')))
    .map((entry) => join(entry.parentPath, entry.name));
  const own = [join(home, '.skillmine/config.json'), ...others].map((path) => [
    relative(home, path),
    readFileSync(path, 'utf8'),
  ]);
  saveLines('home.jsonl', [...Object.entries(readHome(home)), ...own]);

  const db = new Database(join(state, 'index.db'), { readonly: true });
  const tables = db
    .pragma('main.table_list')
    .filter(({ name, type }) => type !== 'virtual' && type !== 'view' && !name.startsWith('sqlite_'));
  const encode = (value) =>
    Buffer.isBuffer(value)
      ? { hex: value.toString('hex') }
      : typeof value === 'bigint'
        ? { int: String(value) }
        : value;
  const rows = tables.flatMap(({ name }) =>
    db
      .prepare(`SELECT * FROM ${name}`)
      .safeIntegers()
      .raw()
      .all()
      .map((row) => [name, ...row.map(encode)]),
  );
  saveLines('index.jsonl', [db.pragma('user_version', { simple: true }), ...rows]);
  db.close();
}

export function thaw(folder, home) {
  const load = (name) => readFileSync(join(folder, name), 'utf8').replaceAll(HOME, home);
  const loadLines = (name) =>
    load(name)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  const state = join(home, '.skillmine/state');
  for (const name of readdirSync(folder).filter((each) => !/^(?:home|index)\./.test(each)))
    write(join(state, name), load(name));
  for (const [path, text] of loadLines('home.jsonl')) write(join(home, path), text);

  const [version, ...rows] = loadLines('index.jsonl');
  // The tables behind a full-text index can be written only in this mode.
  const db = new Database(join(state, 'index.db')).unsafeMode();
  db.pragma('journal_mode = WAL');
  db.pragma('foreign_keys = OFF');
  const decode = (value) =>
    value?.hex !== undefined ? Buffer.from(value.hex, 'hex') : value?.int ? BigInt(value.int) : value;
  db.transaction(() => {
    for (const name of readdirSync(MIGRATIONS).sort().slice(0, version))
      db.exec(readFileSync(join(MIGRATIONS, name), 'utf8'));
    for (const [table, ...row] of rows)
      db.prepare(`REPLACE INTO ${table} VALUES (${row.map(() => '?')})`).run(row.map(decode));
    db.pragma(`user_version = ${version}`);
  })();
  db.close();
}
