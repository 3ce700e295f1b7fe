// What the user typed, and turns.jsonl: the model's answer for each turn, so that none is paid for twice.

import type { Evidence } from '../../state/generated/candidate.js';
import { type SortedTurn, validateSortedTurn } from '../../state/generated/turn.js';
import { placeOf, provenanceOf } from '../core/material.js';
import { memoize } from '../core/memoize.js';
import type { Moment, Place } from '../core/moment.js';
import { type Turn, wordsOfMoment } from '../core/theme.js';
import { coversMaterial } from './erase/erasure.js';
import { appendRecords, type Journal } from './journal.js';
import type { Store } from './store.js';

export const turnJournal: Journal<SortedTurn> = {
  name: 'turns.jsonl',
  isRecord: validateSortedTurn,
  clear: 'DELETE FROM sorted_turns; DELETE FROM recall_keys',
  index(store, record) {
    store.sql('REPLACE INTO sorted_turns (id, record) VALUES (?, ?)').run(record.id, JSON.stringify(record));
    store.sql("UPDATE moments SET state = 'mined' WHERE id = ? AND state IN ('new', 'ruled')").run(record.id);
  },
  without({ said, ...record }, erasure) {
    if (!said) return record;
    const isGone = coversMaterial(erasure, { text: said.quote, from: [provenanceOf(said)] });
    return isGone ? null : { ...record, said: { ...said, quote: erasure.redact(said.quote) } };
  },
};

type Row = Pick<Turn, 'id' | 'task' | 'offset' | 'time' | 'added' | 'quietSince'> &
  Record<'place' | 'lines', string> & { isOpen: number; themes: string | null };

/** Oldest first. */
export function listTurns(store: Store): Turn[] {
  const read = `SELECT m.id, task, m.offset, m.time, added, lines, coalesce(quiet_since, 0) AS quietSince,
      json_array(m.agent, m.origin, m.session, m.project_id, m.project_path, json(m.visited), m.file) AS place,
      state != 'aside' AND coalesce(stale, 1) AS isOpen, record ->> 'themes' AS themes
    FROM moments m LEFT JOIN sorted_turns s USING (id) LEFT JOIN tasks t ON t.id = task WHERE kind = 'said'`;
  // A long history is held whole, so the turns of a session share their place.
  const placeFrom = memoize((json: string): Omit<Place, 'offset' | 'time'> => {
    const [agent, origin, session, id, path, visited, file] = JSON.parse(json);
    return { agent, origin, session, project: { id, path }, visited, file };
  });
  const turns: Turn[] = [];
  for (const row of store.sql<Row>(read).iterate()) {
    const { id, task, offset, time, added, quietSince } = row;
    const { agent, origin, session, project, visited, file } = placeFrom(row.place);
    const [lines, themes, isOpen] = [JSON.parse(row.lines), JSON.parse(row.themes ?? 'null'), row.isOpen === 1];
    const words = wordsOfMoment({ lines });
    // biome-ignore format: one literal keeps each turn compact, and a line for each field would say nothing
    turns.push({ id, task, kind: 'said', priority: 0, extent: 0, agent, origin, session, project, visited, file,
      offset, time, lines, words, themes, isOpen, added, quietSince });
  }
  const outlived = "SELECT record FROM sorted_turns WHERE id NOT IN (SELECT id FROM moments WHERE kind = 'said')";
  for (const text of store.sql<string>(outlived).pluck().iterate()) {
    const { id, themes, said }: SortedTurn = JSON.parse(text);
    if (said) turns.push({ ...turnOfQuote(id, said), themes });
  }
  return turns.sort(byTime);
}

/** For a turn that is known only from a journal. */
export function turnOfQuote(id: string, said: Evidence): Turn {
  const moment = { id, task: id, kind: 'said', priority: 0, extent: 0 } as const;
  const lines: Moment['lines'] = [['user', said.quote]];
  return {
    ...placeOf(said),
    ...moment,
    lines,
    words: said.quote,
    themes: null,
    isOpen: false,
    added: 0,
    quietSince: 0,
  };
}

export function byTime(a: Turn, b: Turn): number {
  const [first, second] = [a.time ?? '', b.time ?? ''];
  return first === second ? a.added - b.added || a.offset - b.offset : first < second ? -1 : 1;
}

export function saveSortedTurns(store: Store, records: SortedTurn[]): void {
  appendRecords(store, turnJournal, records);
}

export function hasSortedTurns(store: Store): boolean {
  return store.sql('SELECT 1 FROM sorted_turns LIMIT 1').get() !== undefined;
}

export function latestTurnTime(store: Store): number | null {
  return Date.parse(store.value<string>("SELECT max(time) FROM moments WHERE kind = 'said'") ?? '') || null;
}

/** Changes whenever the themes may have. */
export function stampOfThemes(store: Store): string {
  const query = `SELECT concat_ws(' ', (SELECT max(rowid) || ' ' || count(*) FROM moments WHERE kind = 'said'),
    (SELECT group_concat(stamp) FROM journals WHERE name IN ('turns.jsonl', 'themes.jsonl', 'lessons.jsonl', 'decisions.jsonl')))`;
  return store.value<string>(query) ?? '';
}
