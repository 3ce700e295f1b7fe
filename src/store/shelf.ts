// The approved lessons as a hook reads them. It takes no lock, and creates and migrates nothing.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ResponseGuard } from '../../state/generated/candidate.js';
import type { Lesson } from '../../state/generated/lesson.js';
import { FORMS } from '../forms/table.js';
import { codeOf } from '../model/errors.js';
import type { Paths } from '../model/workspace.js';
import { connect, type Database } from './database.js';
import { searchLessons } from './lesson-search.js';

const BUSY_TIMEOUT_MS = 100;
const JOURNAL = 'lessons.jsonl';

export interface Guarded {
  id: string;
  guard: ResponseGuard;
}

/** What applies in one project: its own active lessons and the global ones, less drafts and deprecated ones. */
export interface Shelf {
  /** Skills and memories that may fit these terms. */
  near(terms: string[]): Lesson[];
  guards(): Guarded[];
  get(id: string): Lesson | undefined;
}

/** The journal is the record: what the index lacks is read from there, and overrides it. */
export async function withShelf<T>(paths: Paths, project: string, work: (shelf: Shelf) => T): Promise<T | undefined> {
  const journal = join(paths.state, JOURNAL);
  const stats = statSync(journal, { throwIfNoEntry: false });
  if (!stats?.size) return undefined;
  const index = join(paths.state, 'index.db');
  let db: Database | undefined;
  try {
    if (existsSync(index)) {
      db = connect(index, BUSY_TIMEOUT_MS);
      const row = db.prepare('SELECT stamp, offset, fingerprint FROM journals WHERE name = ?').get(JOURNAL);
      const position = row as { stamp: string; offset: number; fingerprint: string } | undefined;
      if (position?.stamp === `${stats.ino}:${stats.size}:${stats.mtimeMs}`) return work(shelfOf(db, [], project));
      const { readLessonsAfter } = await import('./lesson-tail.js');
      const later = position && readLessonsAfter(journal, position);
      if (later) return work(shelfOf(db, later, project));
    }
  } catch (error) {
    if (!codeOf(error).startsWith('SQLITE_')) throw error;
  } finally {
    db?.close();
  }
  const all = (await import('./lesson-tail.js')).readLessonsAfter(journal, null);
  return all && work(shelfOf(null, all, project));
}

function shelfOf(db: Database | null, unindexed: Lesson[], project: string): Shelf {
  const latest = new Map(unindexed.map((lesson) => [lesson.id, lesson]));
  const fresh = [...latest.values()].filter((lesson) => applies(lesson, project));
  return {
    near: (terms) => [
      ...fresh.filter(({ form }) => FORMS[form].recall),
      ...(db ? searchLessons(db, terms, project) : []).filter(({ id }) => !latest.has(id)),
    ],
    guards: () => [
      ...fresh.flatMap(({ id, response_guard: guard }) => (guard ? { id, guard } : [])),
      ...(db ? indexedGuards(db, project) : []).filter(({ id }) => !latest.has(id)),
    ],
    get(id) {
      const record = latest.has(id) ? null : db?.prepare('SELECT record FROM lessons WHERE id = ?').pluck().get(id);
      const lesson: Lesson | undefined = record ? JSON.parse(String(record)) : latest.get(id);
      return lesson && applies(lesson, project) ? lesson : undefined;
    },
  };
}

function applies({ status, scope, project_id: own, memory }: Lesson, project: string): boolean {
  const isTrusted = memory?.confidence !== 'draft' && memory?.confidence !== 'deprecated';
  return status === 'active' && isTrusted && (scope === 'global' || own === project);
}

function indexedGuards(db: Database, project: string): Guarded[] {
  const query = `SELECT json_group_array(json_object('id', id, 'guard', record -> 'response_guard'))
    FROM lessons INDEXED BY lessons_guarded
    WHERE guarded AND status = 'active' AND project IN ('', ?) AND confidence IN ('observed', 'confirmed')`;
  return JSON.parse(String(db.prepare(query).pluck().get(project)));
}
