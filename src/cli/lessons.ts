import { type Command, Option } from 'commander';
import type { Lesson } from '../../state/generated/lesson.js';
import { FORM_NAMES } from '../forms/table.js';
import { editLesson, moveLesson, resolveLesson, viewOfLesson } from '../review/lessons.js';
import { lessonRevisions, revertLesson } from '../review/revisions.js';
import { type LessonFilter, listLessons } from '../store/lessons.js';
import {
  answer,
  COMMENT_FLAG,
  EDITS_FLAG,
  type Flags,
  JSON_FLAG,
  parseRevision,
  RISK_FLAG,
  readEdits,
} from './answer.js';
import { describeLesson, tabulateLessons } from './lesson-text.js';
import { createProgram, runProgram } from './program.js';
import { addHistory } from './revisions.js';

const MOVES = {
  archive: 'take its files away, and keep it listed',
  restore: 'write the files of an archived or deleted lesson again',
  delete: 'take its files away, and count it as rejected',
};

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'lessons',
    'Look after what is installed. "skillmine review undo" takes back any change.',
  );
  program
    .command('list', { isDefault: true })
    .description('active and archived lessons, newest first')
    .addOption(new Option('--status <status>').choices(['active', 'archived', 'deleted']))
    .addOption(new Option('--form <form>').choices(FORM_NAMES))
    .option(...JSON_FLAG)
    .action((flags: Flags & LessonFilter) =>
      answer(flags, (store) => listLessons(store, flags).map(viewOfLesson), tabulateLessons),
    );
  program
    .command('show <id>')
    .description('one lesson, with its text and files')
    .option(...JSON_FLAG)
    .action((id: string, flags: Flags) =>
      answer(flags, (store) => viewOfLesson(resolveLesson(store, id)), describeLesson),
    );
  addChange(program, 'edit', 'change it, and its files; the edits may also hold "pinned" and "memory"')
    .requiredOption(...EDITS_FLAG)
    .action((id: string, flags: Flags) => {
      const edits = readEdits(flags);
      return answer(flags, (store, workspace) => editLesson(store, workspace, id, edits, flags), describeChange);
    });
  for (const action of ['archive', 'restore', 'delete'] as const) {
    addChange(program, action, MOVES[action]).action((id: string, flags: Flags) =>
      answer(flags, (store, workspace) => moveLesson(store, workspace, id, action, flags), describeChange),
    );
  }
  addHistory(program, lessonRevisions);
  addChange(program, 'revert', 'bring back the text of an earlier revision')
    .argument('<revision>', 'its number', parseRevision)
    .action((id: string, revision: number, flags: Flags) =>
      answer(flags, (store, workspace) => revertLesson(store, workspace, id, revision, flags), describeChange),
    );
  await runProgram(program, args);
}

function addChange(program: Command, name: string, description: string): Command {
  return program
    .command(`${name} <id>`)
    .description(description)
    .option(...COMMENT_FLAG)
    .option(...RISK_FLAG)
    .option(...JSON_FLAG);
}

function describeChange({ name, status, revision }: Lesson): string {
  return `${name} is ${status}, at revision ${revision}.`;
}
