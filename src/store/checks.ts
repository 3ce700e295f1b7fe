// The checks in force. A hook reads them at every tool call, when even opening the index would take too long.
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Lesson, validateLesson } from '../../state/generated/lesson.js';
import { FORGETTING_FILE } from '../forget/grave.js';
import { paragraphs } from '../forms/render.js';
import { type CheckInForce, checksOf } from '../model/check.js';
import { ifReadable } from '../model/errors.js';
import { asObject, parseJson } from '../model/json.js';
import type { Paths } from '../model/workspace.js';
import { knownProjects, PROJECTS_FILE } from '../project/known.js';
import { partitionOf } from '../project/projects.js';
import { head } from '../text/cut.js';

/** A copy of what the journals said when they were last looked at. It may be deleted. */
export const CHECKS_FILE = 'checks.json';
const JOURNAL = 'lessons.jsonl';
const MAX_LESSON_CHARS = 1500;

export function checksInForce(paths: Paths): CheckInForce[] {
  const [journal, projects] = [JOURNAL, PROJECTS_FILE].map((name) =>
    statSync(join(paths.state, name), { throwIfNoEntry: false }),
  );
  // While a `forget` is unfinished, any lesson may be one that has to go.
  if (!journal?.size || existsSync(join(paths.state, FORGETTING_FILE))) return [];
  const stamp = [journal, projects].map((stats) => `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}`).join();
  const path = join(paths.state, CHECKS_FILE);
  const copy = asObject(existsSync(path) && parseJson(readFileSync(path, 'utf8')));
  if (copy.v === 1 && copy.stamp === stamp) return copy.checks as CheckInForce[];
  const checks = readChecked(paths).flatMap((lesson) => inForce(paths, lesson));
  // A failed write is ignored: the next hook reads the journal again.
  ifReadable(() => {
    writeFileSync(`${path}.${process.pid}.new`, JSON.stringify({ v: 1, stamp, checks }), { mode: 0o600 });
    renameSync(`${path}.${process.pid}.new`, path);
  });
  return checks;
}

export function isInForce({ status, memory }: Lesson): boolean {
  return status === 'active' && memory?.confidence !== 'draft' && memory?.confidence !== 'deprecated';
}

/** The latest revision of each lesson, or none at all if no lesson ever had a check. */
function readChecked({ state }: Paths): Lesson[] {
  const bytes = readFileSync(join(state, JOURNAL));
  const lines = bytes.includes('"check"') ? new TextDecoder().decode(bytes).split('\n') : [];
  const lessons = lines.map(parseJson).filter((record) => validateLesson(record));
  return [...new Map(lessons.map((lesson) => [lesson.id, lesson])).values()];
}

function inForce(paths: Paths, lesson: Lesson): CheckInForce[] {
  if (!lesson.check || !isInForce(lesson)) return [];
  const { id, name } = lesson;
  const project = partitionOf(knownProjects(paths), lesson);
  // For a skill with files of its own, the user approved the files and not the fields, so only its name is shown.
  const text = lesson.files?.length ? `### ${name}` : head(paragraphs(lesson, '###').join('\n\n'), MAX_LESSON_CHARS);
  return checksOf(lesson).map((check) => ({
    check,
    project,
    folder: project && lesson.project_path,
    lesson: { id, name, text },
  }));
}
