// The checks in force, read from the journal of lessons. A hook runs at every tool call, and does not open the index.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Lesson, validateLesson } from '../../state/generated/lesson.js';
import { validateTombstone } from '../../state/generated/tombstone.js';
import { type CheckInForce, checksOf, isInForce } from '../core/check.js';
import { parseJson } from '../core/json.js';
import type { Paths } from '../core/workspace.js';
import { knownProjects } from '../read/project/known.js';
import { partitionOf } from '../read/project/projects.js';
import { erasureOfTombstones } from './erase/erasure.js';
import { lessonWithout } from './erase/records.js';
import { FORGETTING_FILE } from './files.js';

export function checksInForce(paths: Paths): CheckInForce[] {
  return withoutForgotten(paths, readChecked(paths).filter(isInForce)).flatMap((lesson) => {
    const project = partitionOf(knownProjects(paths), lesson);
    return checksOf(lesson).map((check) => ({ check, project, folder: project && lesson.project_path, lesson }));
  });
}

/** The latest revision of each lesson that ever had a check. The other lines are not parsed. */
function readChecked({ state }: Paths): Lesson[] {
  const journal = readIfThere(join(state, 'lessons.jsonl'));
  const lessonsWith = (text: string): Lesson[] => recordsWith(journal, text).filter((record) => validateLesson(record));
  const ids = new Set(lessonsWith('"check"').map(({ id }) => id));
  return [...ids].flatMap((id) => lessonsWith(JSON.stringify(id)).findLast((lesson) => lesson.id === id) ?? []);
}

/** While a `forget` is unfinished, the journal may still hold a lesson that has to go. */
function withoutForgotten({ state }: Paths, lessons: Lesson[]): Lesson[] {
  if (!existsSync(join(state, FORGETTING_FILE))) return lessons;
  const tombstones = recordsWith(readIfThere(join(state, 'forgotten.jsonl')), '{').filter((each) =>
    validateTombstone(each),
  );
  return lessons.filter((lesson) => lessonWithout(lesson, erasureOfTombstones(tombstones)));
}

function recordsWith(journal: Buffer, text: string): unknown[] {
  const records: unknown[] = [];
  for (let at = journal.indexOf(text); at >= 0; ) {
    const lineEnd = journal.indexOf('\n', at);
    const end = lineEnd < 0 ? journal.length : lineEnd;
    records.push(parseJson(journal.toString('utf8', journal.lastIndexOf('\n', at) + 1, end).trim()));
    at = journal.indexOf(text, end);
  }
  return records;
}

function readIfThere(path: string): Buffer {
  return existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
}
