import { mkdirSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { Lesson } from '../../state/generated/lesson.js';
import { FORM_NAMES } from '../forms/table.js';
import { messageOf, UsageError } from '../model/errors.js';
import { addLesson } from '../review/add.js';
import { checkEdits } from '../review/edits.js';
import { editLesson, moveLesson, resolveLesson, viewOfLesson } from '../review/lessons.js';
import { type MendOptions, mendLesson } from '../review/mend.js';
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
import { editsBetween, openEditor, toDocument } from './editor.js';
import { describeInstalled, describeLesson, tabulateLessons } from './lesson-text.js';
import { isInteractive } from './output.js';
import { createProgram, runProgram } from './program.js';
import type { InstallFlags } from './review-decide.js';
import { addChoices, optionsFrom } from './review-decide.js';
import { addHistory } from './revisions.js';
import { openWorkspace } from './workspace.js';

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
  addChoices(program.command('add').description('install a lesson of your own; without --edits, in your editor'))
    .option(...COMMENT_FLAG)
    .option(...RISK_FLAG)
    .action(async (flags: InstallFlags) => {
      const options = optionsFrom(flags);
      options.edits ??= await writeByHand();
      await answer(flags, (store, workspace) => addLesson(store, workspace, process.cwd(), options), describeInstalled);
    });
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
  addChange(program, 'mend', 'write its missing and hand-edited files again')
    .option('--keep', 'take the edit that was made by hand into the lesson')
    .action((id: string, flags: Flags & MendOptions) =>
      answer(flags, (store, workspace) => mendLesson(store, workspace, id, flags), describeChange),
    );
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

async function writeByHand(): Promise<unknown> {
  if (!isInteractive()) throw new UsageError('There is no terminal for an editor. Give --edits FILE.');
  const workspace = openWorkspace();
  mkdirSync(workspace.paths.state, { recursive: true, mode: 0o700 });
  const blank = toDocument({ name: '', title: '', description: '', trigger: '', body: '', tags: [], said: [] });
  const written = await openEditor(workspace, blank);
  try {
    const edits = checkEdits(editsBetween(blank, written));
    if (edits.name && edits.body) return edits;
    throw new UsageError('A new lesson needs "name" and a text below the fields.');
  } catch (error) {
    throw new UsageError(`${messageOf(error)} Nothing was installed. You wrote:\n\n${written}`, { cause: error });
  }
}
