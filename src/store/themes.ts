// themes.jsonl, and the themes as they were last grouped.

import { type ThemeRecord, validateThemeRecord } from '../../state/generated/theme.js';
import type { Moment } from '../core/moment.js';
import { appendRecords, type Journal } from './journal.js';
import { type PlaceColumns, withPlace } from './place-row.js';
import type { Store } from './store.js';

export interface GroupedTheme {
  id: string;
  quality: number;
  keys: string[];
}

export interface Member {
  turn: number;
  sentence: number;
  clarity: number;
}

export type MemberMoment = Moment & Omit<Member, 'turn'>;

export const themeJournal: Journal<ThemeRecord> = {
  name: 'themes.jsonl',
  isRecord: validateThemeRecord,
  clear: (store) => void store.db.exec("DELETE FROM theme_records; DELETE FROM meta WHERE key = 'turns_grouped'"),
  index(store, record) {
    store.sql('REPLACE INTO theme_records VALUES (?, ?)').run(record.id, JSON.stringify(record));
    if (!record.joined) return;
    store.sql('UPDATE OR IGNORE theme_turns SET theme = ? WHERE theme = ?').run(record.joined, record.id);
    store.sql('DELETE FROM theme_turns WHERE theme = ?').run(record.id);
    store.sql('DELETE FROM themes WHERE id = ?').run(record.id);
    store.sql("DELETE FROM meta WHERE key = 'turns_grouped'").run();
  },
};

export function listThemeRecords(store: Store): Map<string, ThemeRecord> {
  const records = store.sql<string>('SELECT record FROM theme_records').pluck().all();
  return new Map(records.map((text): ThemeRecord => JSON.parse(text)).map((record) => [record.id, record]));
}

export function hasThemeRecord(store: Store, id: string): boolean {
  return store.sql('SELECT 1 FROM theme_records WHERE id = ?').get(id) !== undefined;
}

export function saveThemeRecords(store: Store, records: ThemeRecord[]): void {
  appendRecords(store, themeJournal, records);
}

/** Best first. */
export function listGrouped(store: Store): GroupedTheme[] {
  return store
    .sql<Omit<GroupedTheme, 'keys'> & { keys: string }>('SELECT id, quality, keys FROM themes ORDER BY rank')
    .all()
    .map((row) => ({ ...row, keys: row.keys.split(' ') }));
}

export function replaceGrouped(store: Store, themes: (GroupedTheme & { members: Member[] })[]): void {
  store.db.exec('DELETE FROM themes; DELETE FROM theme_turns');
  for (const [rank, { id, quality, keys, members }] of themes.entries()) {
    store.sql('INSERT INTO themes VALUES (?, ?, ?, ?)').run(id, rank, quality, keys.join(' '));
    for (const member of members) saveMember(store, id, member);
  }
}

export function saveMember(store: Store, theme: string, { turn, sentence, clarity }: Member): void {
  store.sql('INSERT OR IGNORE INTO theme_turns VALUES (?, ?, ?, ?)').run(theme, turn, sentence, clarity);
}

/** Oldest first. */
export function membersOf(store: Store, theme: string): MemberMoment[] {
  return selectMembers(store, 'SELECT * FROM theme_turns WHERE theme = ?', 'time, seq', theme);
}

/** The clearest turn of each session, clearest first. */
export function sampleOf(store: Store, theme: string, limit: number): MemberMoment[] {
  const best = `SELECT turn, sentence, max(clarity) AS clarity FROM theme_turns CROSS JOIN turns ON seq = turn
    WHERE theme = ? GROUP BY session ORDER BY 3 DESC, turn DESC LIMIT ?`;
  return selectMembers(store, best, 'clarity DESC, seq DESC', theme, limit);
}

export function sizeOf(store: Store, theme: string): { sessions: number; turns: number } {
  const query = `SELECT count(DISTINCT session) AS sessions, count(*) AS turns
    FROM theme_turns CROSS JOIN turns ON seq = turn WHERE theme = ?`;
  return store.sql<ReturnType<typeof sizeOf>>(query).get(theme) as ReturnType<typeof sizeOf>;
}

function selectMembers(store: Store, members: string, order: string, ...values: unknown[]): MemberMoment[] {
  const query = `SELECT m.id, task, kind, priority, extent, agent, origin, m.session, project_id, project_path, visited,
      file, offset, time, lines, sentence, clarity
    FROM (${members}) CROSS JOIN turns ON seq = turn CROSS JOIN moments m ON m.id = moment ORDER BY ${order}`;
  return store
    .sql<Omit<MemberMoment, 'project' | 'visited' | 'lines'> & PlaceColumns & { lines: string }>(query)
    .all(...values)
    .map((row) => ({ ...withPlace(row), lines: JSON.parse(row.lines) }));
}

/** The ids of the moments in these themes. */
export function momentsInThemes(store: Store, themes: string[]): string[] {
  const query = `SELECT DISTINCT moment FROM theme_turns CROSS JOIN turns ON seq = turn
    WHERE theme IN (SELECT value FROM json_each(?))`;
  return store.sql<string>(query).pluck().all(JSON.stringify(themes));
}

export function timesInThemes(store: Store, themes: string[]): string[] {
  const query = `SELECT time FROM moments WHERE time IS NOT NULL AND id IN (SELECT value FROM json_each(?))`;
  return store
    .sql<string>(query)
    .pluck()
    .all(JSON.stringify(momentsInThemes(store, themes)));
}
