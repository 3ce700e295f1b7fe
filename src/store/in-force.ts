// The approved lessons as a hook reads them. It takes no lock, and creates and migrates nothing.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ResponseGuard } from '../../state/generated/candidate.js';
import { type Lesson, validateLesson } from '../../state/generated/lesson.js';
import { isInForce } from '../core/check.js';
import { codeOf, SkillmineError } from '../core/errors.js';
import { parseJson } from '../core/json.js';
import { readRange } from '../core/system/bytes.js';
import type { Paths } from '../core/workspace.js';
import { knownProjects } from '../read/project/known.js';
import { partitionOf, relocate } from '../read/project/projects.js';
import { fingerprintAt } from '../read/tail/cursor.js';
import { TERMS_VERSION } from '../text/terms.js';
import { connect, type Database } from './database.js';
import { FORGETTING_FILE } from './files.js';
import type { Position } from './journal.js';
import { type Recallable, searchLessons } from './lesson-search.js';

const BUSY_TIMEOUT_MS = 100;
const JOURNAL = 'lessons.jsonl';
/** More than this takes longer than a prompt should wait. The next pass or command indexes it. */
const MAX_UNINDEXED_BYTES = 4 * 1024 * 1024;

export interface Guarded {
  id: string;
  guard: ResponseGuard;
}

/** What applies in one project: its own active lessons and the global ones, less drafts and deprecated ones. */
export interface LessonsInForce {
  /** Skills and memories that may fit these terms. */
  near(terms: string[]): Recallable[];
  guards(): Guarded[];
  privateRules(): Lesson[];
  get(id: string): Lesson | undefined;
}

/** The journal is the record: what the index lacks is read from there, and overrides it. */
export function withLessonsInForce<T>(
  paths: Paths,
  project: string,
  work: (inForce: LessonsInForce) => T,
): T | undefined {
  const journal = join(paths.state, JOURNAL);
  const stats = statSync(journal, { throwIfNoEntry: false });
  // While a `forget` is unfinished, any lesson may be one that has to go.
  if (!stats?.size || existsSync(join(paths.state, FORGETTING_FILE))) return undefined;
  const index = join(paths.state, 'index.db');
  let db: Database | undefined;
  try {
    if (existsSync(index)) {
      db = connect(index, BUSY_TIMEOUT_MS);
      // After an upgrade, the index may hold the terms of an earlier stemmer.
      const query = `SELECT stamp, offset, fingerprint FROM journals
        WHERE name = ? AND (SELECT value FROM meta WHERE key = 'terms_version') = '${TERMS_VERSION}'`;
      const position = db.prepare<string, Position>(query).get(JOURNAL);

      if (position?.stamp === `${stats.ino}:${stats.size}:${stats.mtimeMs}`)
        return work(lessonsInForce(db, [], project, paths));
      const later = position && readLessonsAfter(journal, position);
      if (later) return work(lessonsInForce(db, later, project, paths));
    }
  } catch (error) {
    // Fall back to the journal if the index fails, or if SQLite's module does not load (a SkillmineError).
    if (!codeOf(error).startsWith('SQLITE_') && !(error instanceof SkillmineError)) throw error;
  } finally {
    db?.close();
  }
  const all = readLessonsAfter(journal, null);
  return all && work(lessonsInForce(null, all, project, paths));
}

function lessonsInForce(db: Database | null, unindexed: Lesson[], project: string, paths: Paths): LessonsInForce {
  const applies = (lesson: Lesson): boolean =>
    isInForce(lesson) && (lesson.scope === 'global' || partitionOf(knownProjects(paths), lesson) === project);
  const latest = new Map(unindexed.map((lesson) => [lesson.id, lesson]));
  const fresh = [...latest.values()].filter(applies);
  return {
    // A skill with files is recalled as a pointer to them, which must follow a renamed folder.
    near: (terms) =>
      [
        ...fresh.filter(({ form }) => form !== 'rule'),
        ...(db ? searchLessons(db, terms, project) : []).filter(({ id }) => !latest.has(id)),
      ].map((lesson) => (lesson.files ? relocate(knownProjects(paths), lesson) : lesson)),
    guards: () => [
      ...fresh.flatMap(({ id, response_guard: guard }) => (guard ? { id, guard } : [])),
      ...(db ? indexedGuards(db, project) : []).filter(({ id }) => !latest.has(id)),
    ],
    privateRules: () => [
      ...(db ? indexedPrivateRules(db, project) : []).filter(({ id }) => !latest.has(id)),
      ...fresh.filter(({ form, scope }) => form === 'rule' && scope === 'private'),
    ],
    get(id) {
      const record = latest.has(id) ? null : db?.prepare('SELECT record FROM lessons WHERE id = ?').pluck().get(id);
      const lesson: Lesson | undefined = record ? JSON.parse(String(record)) : latest.get(id);
      return lesson && applies(lesson) ? lesson : undefined;
    },
  };
}

function indexedPrivateRules(db: Database, project: string): Lesson[] {
  const query = `SELECT record FROM lessons WHERE project = ? AND status = 'active' AND form = 'rule'
    AND record ->> 'scope' = 'private' ORDER BY seq`;
  const records = db.prepare(query).pluck().all(project);
  return records.map((record) => JSON.parse(String(record)));
}

function indexedGuards(db: Database, project: string): Guarded[] {
  const query = `SELECT json_group_array(json_object('id', id, 'guard', record -> 'response_guard'))
    FROM lessons INDEXED BY lessons_guarded
    WHERE guarded AND status = 'active' AND project IN ('', ?) AND confidence IN ('observed', 'confirmed')`;
  return JSON.parse(String(db.prepare(query).pluck().get(project)));
}

/** The revisions after a position, or all of them. Undefined if they are too many, or the journal was rewritten. */
function readLessonsAfter(path: string, position: Position | null): Lesson[] | undefined {
  const { size } = statSync(path);
  const start = position?.offset ?? 0;
  if (size < start || size - start > MAX_UNINDEXED_BYTES) return undefined;
  if (position && fingerprintAt(path, start) !== position.fingerprint) return undefined;
  return new TextDecoder()
    .decode(readRange(path, start, size))
    .split('\n')
    .map(parseJson)
    .filter((record) => validateLesson(record));
}
