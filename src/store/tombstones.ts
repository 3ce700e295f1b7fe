// forgotten.jsonl. Transcripts outlive a `forget`, so triggers turn away what a later read finds again.

import { type Tombstone, validateTombstone } from '../../state/generated/tombstone.js';
import { NO_WORK, OWN_WORDS_ONLY } from './findings.js';
import type { Grave } from './forget/grave.js';
import { hasVisited, isWrittenIn } from './forget/grave.js';
import { holds, isNeedle } from './forget/needle.js';
import type { Journal } from './journal.js';
import type { Store } from './store.js';

/** The SQL tests behind the triggers, for a row with this prefix. */
export const forgottenIn = (
  row: string,
): Record<'place' | 'visit' | 'moment' | 'task' | 'action' | 'memory', string> => ({
  place: `forgotten_place(${row}session, ${row}time, ${row}project_id, ${row}project_path, ${row}file)`,
  visit: `(${row}visited != '[]' AND forgotten_visit(${row}visited, ${row}time))`,
  moment: `forgotten_words(${row}lines)`,
  task: `forgotten_words(json_array(${row}request, ${row}reason, json(${row}steps), json(${row}files), json(${row}skills)))`,
  action: `forgotten_words(json_array(${row}cwd, ${row}command, json(${row}files)))`,
  memory: `forgotten_memory(${row}memory)`,
});
/** Blanks a task's text. The row stays, since its other moments refer to it. */
export const NO_WORDS = `request = '', reason = '', ${NO_WORK}`;

export const tombstoneJournal: Journal<Tombstone> = {
  name: 'forgotten.jsonl',
  isRecord: validateTombstone,
  clear: (store) => void store.db.exec('DELETE FROM tombstones; DELETE FROM forgotten_ids'),
  index(store, { ids, ...grave }) {
    store.sql('INSERT INTO tombstones VALUES (?)').run(JSON.stringify(grave));
    store.sql('INSERT OR IGNORE INTO forgotten_ids SELECT value FROM json_each(?)').run(JSON.stringify(ids));
  },
};

export function listGraves(store: Store): Grave[] {
  return store
    .sql<{ record: string }>('SELECT record FROM tombstones')
    .all()
    .map((row) => JSON.parse(row.record));
}

/** Runs before every write. The triggers are this connection's own, and cost nothing until something is forgotten. */
export function guardForgotten(store: Store): void {
  const graves = listGraves(store);
  if (graves.length === 0) return;
  defineTests(store, graves);
  const { place, visit, moment, task, action, memory } = forgottenIn('NEW.');
  const known = `(${place} OR NEW.id IN forgotten_ids)`;
  const triggers = [
    `BEFORE INSERT ON moments WHEN ${known} OR ${moment} OR (NEW.kind != 'said' AND ${visit}) BEGIN SELECT RAISE(IGNORE); END`,
    `BEFORE INSERT ON workplaces WHEN ${place} BEGIN SELECT RAISE(IGNORE); END`,
    `BEFORE INSERT ON tasks WHEN ${known} BEGIN SELECT RAISE(IGNORE); END`,
    `BEFORE INSERT ON actions WHEN ${action} OR NEW.task IN blanked_tasks BEGIN SELECT RAISE(IGNORE); END`,
    ...['INSERT', 'UPDATE'].flatMap((event) => [
      `AFTER ${event} ON tasks WHEN ${task} BEGIN UPDATE tasks SET ${NO_WORDS} WHERE id = NEW.id; END`,
      `AFTER ${event} ON tasks WHEN ${visit} BEGIN UPDATE tasks SET ${NO_WORK} WHERE id = NEW.id;
        INSERT INTO blanked_tasks VALUES (NEW.id) ON CONFLICT DO NOTHING; DELETE FROM actions WHERE task = NEW.id; END`,
      `AFTER ${event} ON moments WHEN ${visit} BEGIN UPDATE moments SET ${OWN_WORDS_ONLY} WHERE id = NEW.id; END`,
      // Without its memory, a file that grows is read from its start.
      `AFTER ${event} ON cursors WHEN ${memory} BEGIN UPDATE cursors SET memory = NULL WHERE path = NEW.path; END`,
    ]),
  ];
  store.db.pragma('secure_delete = ON');
  // Blanking a task erases the folders it visited, so its id is noted here to keep its actions out too.
  store.db.exec('CREATE TEMP TABLE IF NOT EXISTS blanked_tasks (id TEXT PRIMARY KEY)');
  for (const [index, body] of triggers.entries())
    store.db.exec(`CREATE TEMP TRIGGER IF NOT EXISTS forgotten_${index} ${body}`);
}

export function defineTests(store: Store, graves: Grave[]): void {
  const texts = graves.filter((grave) => grave.kind === 'text');
  store.db.function('forgotten_place', (session: unknown, time: unknown, id: unknown, path: unknown, file: unknown) => {
    const place = {
      session: String(session),
      time: time as string | null,
      project: { id: String(id), path: String(path) },
      file: String(file),
    };
    return Number(graves.some((grave) => isWrittenIn(place, grave)));
  });
  store.db.function('forgotten_visit', (json: unknown, time: unknown) =>
    Number(
      graves.some((grave) => hasVisited({ visited: JSON.parse(String(json)), time: time as string | null }, grave)),
    ),
  );
  store.db.function('forgotten_words', (json: unknown) => {
    if (texts.length === 0) return 0;
    // A moment's line is a role and a text.
    const words = JSON.parse(String(json)).map((part: unknown) => (isLine(part) ? part[1] : part));
    return Number(texts.some((grave) => holds(words, grave)));
  });
  store.db.function('forgotten_memory', (json: unknown) => {
    if (json === null) return 0;
    const memory = JSON.parse(String(json));
    const [earliest = ''] = (String(json).match(/(?<="time":")[^"]+/g) ?? []).sort();
    const { place, said } = memory?.segments?.task ?? {};
    const folders = [memory?.session?.cwd, place?.project.path, place?.visited ?? [], said?.visited ?? []].flat();
    const applies = (grave: Grave): boolean =>
      grave.kind === 'session'
        ? isNeedle(String(memory?.session?.id), grave)
        : (grave.kind === 'text' || earliest <= grave.until) &&
          holds([memory, folders.map((folder) => `${folder}/`)], grave);
    return Number(graves.some(applies));
  });
}

function isLine(part: unknown): part is [string, string] {
  return (
    Array.isArray(part) &&
    part.length === 2 &&
    /^(?:user|script|task|agent|ran|denied|failed|passed|edited|then)$/.test(String(part[0]))
  );
}
