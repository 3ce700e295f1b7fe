import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { stringify } from 'yaml';
import type { Lesson } from '../../state/generated/lesson.js';
import { FORM_NAMES } from '../agents/forms/table.js';
import { addLesson } from '../lessons/review/add.js';
import type { MendOptions, Revised } from '../lessons/review/lessons.js';
import { editLesson, mendLesson, moveLesson, viewOfLesson } from '../lessons/review/lessons.js';
import { resolveLesson } from '../lessons/review/resolve.js';
import { lessonRevisions, revertLesson } from '../lessons/review/revisions.js';
import { projectAt } from '../read/project/known.js';
import { type LessonFilter, listLessons } from '../store/lessons.js';
import { withStore } from '../store/open.js';
import { renderSummary, summaryPath } from '../store/summaries.js';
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
import { applyByHand, toDocument } from './editor.js';
import { describeInstalled, describeLesson, tabulateLessons } from './lesson-text.js';
import { inert } from './output.js';
import { createProgram, runProgram } from './program.js';
import type { InstallFlags } from './review-decide.js';
import { AFTER_INSTALL, addChoices, optionsFrom } from './review-decide.js';
import { addHistory } from './revisions.js';
import { openWorkspace } from './workspace.js';

const BLANK = { name: '', title: '', description: '', trigger: '', body: '', tags: [], said: [] };
const MOVES = {
  archive: 'take its files away, and keep it listed',
  restore: 'write the files of an archived or deleted lesson again',
  delete: 'take its files away, and count it as rejected',
};

interface PlaceFlags extends Flags {
  all?: boolean;
  global?: boolean;
  project?: string;
}

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'lessons',
    'Look after what is installed. "skillmine review undo" takes back any change.',
  );
  const list = program.command('list', { isDefault: true }).description('active and archived lessons, newest first');
  addPlaces(list, "only this project's lessons and the global ones")
    .option('--all', "every project's, which is the default")
    .addOption(new Option('--status <status>').choices(['active', 'archived', 'deleted']))
    .addOption(new Option('--form <form>').choices(FORM_NAMES))
    .action(listPlaces);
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
    .action((flags: InstallFlags) => {
      const options = optionsFrom(flags);
      const add = (edits: unknown): Promise<void> =>
        answer(
          flags,
          (store, workspace) => addLesson(store, workspace, process.cwd(), { ...options, edits }),
          describeInstalled,
          AFTER_INSTALL,
        );
      return flags.edits === undefined ? applyByHand(() => toDocument(BLANK), add) : add(options.edits);
    });
  addChange(program, 'edit', 'change it and its files, in your editor unless --edits is given')
    .option(EDITS_FLAG[0], `${EDITS_FLAG[1]}. It may also hold pinned and memory`)
    .action((id: string, flags: Flags) => {
      const apply = (edits: unknown): Promise<void> =>
        answer(flags, (store, workspace) => editLesson(store, workspace, id, edits, flags), describeChange);
      if (flags.edits !== undefined) return apply(readEdits(flags));
      return applyByHand((workspace) => withStore(workspace, (store) => documentOf(resolveLesson(store, id))), apply);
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
  addSummary(program);
  addHistory(program, lessonRevisions);
  addChange(program, 'revert', 'bring back the text of an earlier revision')
    .argument('<revision>', 'its number', parseRevision)
    .action((id: string, revision: number, flags: Flags) =>
      answer(flags, (store, workspace) => revertLesson(store, workspace, id, revision, flags), describeChange),
    );
  await runProgram(program, args);
}

function listPlaces(flags: PlaceFlags & LessonFilter): Promise<void> {
  const { all, global, project: folder } = flags;
  const projects = all || (!global && folder === undefined) ? [undefined] : global ? [''] : [projectOf(flags), ''];
  return answer(
    flags,
    (store) => projects.flatMap((project) => listLessons(store, { ...flags, project })).map(viewOfLesson),
    tabulateLessons,
  );
}

function addPlaces(command: Command, project = 'a project other than the one that you are in'): Command {
  return command
    .option('--project <folder>', project)
    .option('--global', 'only what applies in every project')
    .option(...JSON_FLAG);
}

function addSummary(program: Command): void {
  addPlaces(
    program.command('summary').description("this project's PROJECT_SKILL.md, or with --global your profile"),
  ).action((flags: PlaceFlags) => {
    const project = flags.global ? '' : projectOf(flags);
    return answer(
      flags,
      (store) => ({ path: summaryPath(store.paths, project), text: renderSummary(store, project) }),
      ({ path, text }) => (text ? `${text}\n${path}` : 'There is no active lesson to sum up here.'),
    );
  });
}

function addChange(program: Command, name: string, description: string): Command {
  return program
    .command(`${name} <id>`)
    .description(description)
    .option(...COMMENT_FLAG)
    .option(...RISK_FLAG)
    .option(...JSON_FLAG);
}

function describeChange({ name, status, revision, notices = [] }: Revised): string {
  return [`${name} is ${status}, at revision ${revision}.`, ...notices].join('\n');
}

/** The lesson as its editor shows it. */
function documentOf(lesson: Lesson): string {
  if (lesson.form !== 'memory') return toDocument(lesson);
  const fields = inert(stringify({ memory: { confidence: 'observed', ...lesson.memory } }, { lineWidth: 0 }));
  return toDocument(lesson).replace('\n---\n', () => `\n${fields}---\n`);
}

function projectOf({ project = '.' }: PlaceFlags): string {
  return projectAt(openWorkspace(), resolve(project));
}
