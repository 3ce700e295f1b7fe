// BM25 costs time for every lesson that holds a term, so the work is capped here and not by the size of the store.

import type { Lesson } from '../../state/generated/lesson.js';
import { uniqueBy } from '../core/group.js';
import type { Database } from './database.js';
import type { RecallKeys } from './themes.js';

const MAX_RANKED = 400;
const MAX_COUNTED = 200;
const BEST = 10;
const COMMON_TERMS = 5;
const BEST_OF_COMMON = 4;

const RECALLABLE =
  "project IN ('', ?) AND status = 'active' AND form != 'rule' AND confidence IN ('observed', 'confirmed')";
const BY_HEAD = `FROM lesson_words CROSS JOIN lessons INDEXED BY lessons_recallable ON seq = lesson_words.rowid
  WHERE lesson_words MATCH ? AND ${RECALLABLE}`;

export type Recallable = Lesson & Partial<Pick<RecallKeys, 'cues'>>;

/** The skills and memories whose heads are nearest to these terms, which come from `termsOf`. */
export function searchLessons(db: Database, terms: string[], project: string): Recallable[] {
  // Terms are letters and digits only, so inside quotes they cannot be read as query syntax.
  const phrases = terms.map((term) => `head:"${term}"`);
  const count = db
    .prepare(`SELECT count(*) FROM (SELECT 1 FROM lesson_words WHERE lesson_words MATCH ? LIMIT ${MAX_COUNTED})`)
    .pluck();
  const counted = phrases.map((phrase) => ({ phrase, lessons: Number(count.get(phrase)) }));
  const rare: string[] = [];
  const common: string[] = [];
  let total = 0;
  for (const { phrase, lessons } of counted.sort((a, b) => a.lessons - b.lessons)) {
    total += lessons;
    if (lessons > 0) (lessons < MAX_COUNTED && total <= MAX_RANKED ? rare : common).push(phrase);
  }
  const select = (order: string, match: string): unknown[] =>
    match ? db.prepare(`SELECT seq ${BY_HEAD} ORDER BY ${order}`).pluck().all(match, project) : [];
  const found = new Set([
    ...select(`bm25(lesson_words) LIMIT ${BEST}`, rare.join(' OR ')),
    ...select(`lesson_words.rowid DESC LIMIT ${BEST_OF_COMMON}`, anyTwo(common.slice(0, COMMON_TERMS))),
  ]);
  const read = db.prepare('SELECT record FROM lessons WHERE seq = ?').pluck();
  const lessons = [...found].map((seq): Lesson => JSON.parse(String(read.get(seq))));
  return uniqueBy([...lessons, ...searchWordings(db, terms, project)], ({ id }) => id);
}

/** The lessons whose themes the user has put in these terms. Each has those wordings among its `said`. */
function searchWordings(db: Database, terms: string[], project: string): Recallable[] {
  const query = `SELECT record, keys FROM recall_keys CROSS JOIN lessons ON id = lesson
    WHERE recall_keys MATCH ? AND ${RECALLABLE} ORDER BY rank LIMIT ${BEST}`;
  const match = terms.map((term) => `"${term}"`).join(' OR ');
  const rows = match ? db.prepare<unknown[], Record<'record' | 'keys', string>>(query).all(match, project) : [];
  return rows.map(({ record, keys }) => {
    const { wordings, cues }: RecallKeys = JSON.parse(keys);
    const lesson: Lesson = JSON.parse(record);
    return { ...lesson, said: [...new Set([...(lesson.said ?? []), ...wordings])], cues };
  });
}

function anyTwo(phrases: string[]): string {
  return phrases
    .slice(0, -1)
    .map((phrase, index) => `(${phrase} AND (${phrases.slice(index + 1).join(' OR ')}))`)
    .join(' OR ');
}
