// The checks in force, read from the journal of lessons.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Lesson, validateLesson } from '../../state/generated/lesson.js';
import { type CheckInForce, checksOf, isInForce } from '../core/check.js';
import { parseJson } from '../core/json.js';
import type { Paths } from '../core/workspace.js';
import { knownProjects } from '../read/project/known.js';
import { partitionOf } from '../read/project/projects.js';
import { head } from '../text/cut.js';
import { paragraphs } from '../text/render.js';
import { copiedChecks, writeCopy } from './hook-copies.js';

const MAX_LESSON_CHARS = 1500;

export function checksInForce(paths: Paths): CheckInForce[] {
  const copy = copiedChecks(paths);
  if (copy.checks) return copy.checks;
  const checks = readChecked(paths).flatMap((lesson) => inForce(paths, lesson));
  writeCopy(paths, 'checks', copy.stamp, { checks });
  return checks;
}

/** The latest revision of each lesson, or none at all if no lesson ever had a check. */
function readChecked({ state }: Paths): Lesson[] {
  const bytes = readFileSync(join(state, 'lessons.jsonl'));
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
