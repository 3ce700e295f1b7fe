// When a tool fails with the error of a known mistake, the agent gets that lesson with the result.

import type { Lesson } from '../../state/generated/lesson.js';
import { renderBrief } from '../agents/forms/memory.js';
import { knownProjects } from '../read/project/known.js';
import { partitionOf } from '../read/project/projects.js';
import { lessonsAroundTools } from '../store/checks.js';
import { wrapContext } from '../text/context.js';
import { describeCall } from '../text/failure/attempt.js';
import { keysOf } from '../text/failure/keys.js';
import { errorLine, hidesStatus, mayShowError } from '../text/failure/output.js';
import { type HookCall, logUse } from './setting.js';

const MAX_LESSONS = 2;
const MAX_LESSON_CHARS = 1500;
const OPENING = 'This error has come up before. The user approved this lesson for it.';

export function explainError(call: HookCall): string {
  const lessons = lessonsForError(call);
  const ids = lessons.map(({ id }) => id);
  logUse(call, 'recall', ids);
  const briefs = lessons.map((lesson) => renderBrief(lesson, MAX_LESSON_CHARS));
  return briefs.length > 0 ? wrapContext([OPENING, ...briefs].join('\n\n')) : '';
}

function lessonsForError({ paths, projectOf, event: { cwd, result, tool } }: HookCall): Lesson[] {
  const lessons = lessonsAroundTools(paths).filter(
    (lesson) => lesson.mistakes && ['', projectOf(cwd)].includes(partitionOf(knownProjects(paths), lesson)),
  );
  if (!result || lessons.length === 0) return [];
  const { name, input, output, hasFailed } = result;
  const command = tool?.command ?? describeCall(name, tool ? {} : input);
  const { narrow, wide } = keysOf({ tool: tool?.command ? '' : name, command, error: errorLine(output) });
  const fitting = lessons.filter(({ mistakes = [] }) => [...narrow, ...wide].some(({ id }) => mistakes.includes(id)));
  // The status comes last, since Codex's has to be read from its transcript.
  const isFailure = fitting.length > 0 && ((hidesStatus(tool?.command ?? '') && mayShowError(output)) || hasFailed());
  return isFailure ? fitting.slice(0, MAX_LESSONS) : [];
}
