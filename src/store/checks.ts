// The checks in force, read from the journal of lessons. A hook runs at every tool call, and does not open the index.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Lesson, validateLesson } from '../../state/generated/lesson.js';
import { validateTombstone } from '../../state/generated/tombstone.js';
import { type CheckInForce, checksOf, isInForce } from '../core/check.js';
import { ifReadable } from '../core/errors.js';
import { asObject, parseJson } from '../core/json.js';
import { readRange } from '../core/system/bytes.js';
import { readJson, readJsonLines, stampOfPath } from '../core/system/files.js';
import type { Paths } from '../core/workspace.js';
import { knownProjects } from '../read/project/known.js';
import { partitionOf } from '../read/project/projects.js';
import { erasureOfTombstones } from './erase/erasure.js';
import { lessonWithout } from './erase/records.js';
import { FORGETTING_FILE } from './files.js';

type Range = [start: number, end: number];

export function checksInForce(paths: Paths): CheckInForce[] {
  return lessonsAroundTools(paths).flatMap((lesson) => {
    const project = partitionOf(knownProjects(paths), lesson);
    return checksOf(lesson).map((check) => ({ check, project, folder: project && lesson.project_path, lesson }));
  });
}

/** Those in force that have a check, or that answer an error. */
export function lessonsAroundTools(paths: Paths): Lesson[] {
  return withoutForgotten(paths, readChecked(paths).filter(isInForce));
}

/**
 * The latest revision of each such lesson. Searching a long journal would take longer than all else that a
 * hook does, so where they stand is kept until the journal changes.
 */
function readChecked({ state }: Paths): Lesson[] {
  const [journal, kept] = [join(state, 'lessons.jsonl'), join(state, 'check-offsets.json')];
  if (!existsSync(journal)) return [];
  const stamp = stampOfPath(journal);
  const known = asObject(ifReadable(() => readJson(kept)));
  const ranges =
    known.v === 1 && known.stamp === stamp ? (known.ranges as Range[]) : findChecked(readFileSync(journal));
  // A torn or failed write does no harm: the next hook searches again.
  if (ranges !== known.ranges)
    ifReadable(() => writeFileSync(kept, JSON.stringify({ v: 1, stamp, ranges }), { mode: 0o600 }));
  const lines = ranges.map((range) => readRange(journal, ...range).toString());
  return lines.map((line) => parseJson(line.trim())).filter((each) => validateLesson(each));
}

function findChecked(journal: Buffer): Range[] {
  const latest = new Map<string, Range>();
  let start = 0;
  const hasAny = journal.includes('"check"') || journal.includes('"mistakes"');
  for (const line of hasAny ? journal.toString('latin1').split('\n') : []) {
    const range: Range = [start, start + line.length];
    const lesson = parseJson(journal.toString('utf8', ...range).trim());
    start += line.length + 1;
    if (!validateLesson(lesson)) continue;
    if (lesson.check || lesson.mistakes) latest.set(lesson.id, range);
    else latest.delete(lesson.id);
  }
  return [...latest.values()];
}

/** While a `forget` is unfinished, the journal may still hold a lesson that has to go. */
function withoutForgotten({ state }: Paths, lessons: Lesson[]): Lesson[] {
  if (!existsSync(join(state, FORGETTING_FILE))) return lessons;
  const lines = readJsonLines(join(state, 'forgotten.jsonl'));
  const erasure = erasureOfTombstones(lines.filter((each) => validateTombstone(each)));
  return lessons.filter((lesson) => lessonWithout(lesson, erasure));
}
