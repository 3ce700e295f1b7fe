import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { stringify } from 'yaml';
import type { Lesson } from '../../state/generated/lesson.js';
import { FORM_NAMES } from '../agents/forms/table.js';
import type { Workspace } from '../core/workspace.js';
import { addLesson } from '../lessons/review/install.js';
import { type LessonView, type Revised, reviseLesson, viewOfLesson } from '../lessons/review/lessons.js';
import { resolveLesson } from '../lessons/review/resolve.js';
import { lessonRevisions, revertLesson } from '../lessons/review/revisions.js';
import { projectAt } from '../read/project/known.js';
import { type LessonFilter, listLessons } from '../store/lessons.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { renderSummary, summaryPath } from '../store/summaries.js';
import { addAnswering, answer } from './answer.js';
import { applyByHand, toDocument } from './editor.js';
import {
  CHOICE_FLAGS,
  COMMENT_FLAG,
  EDITABLE,
  editsFlag,
  type Flags,
  type InstallFlags,
  installOptions,
  JSON_FLAG,
  RISK_FLAG,
} from './flags.js';
import { describeInstalled, describeLesson, tabulateLessons } from './lesson-text.js';
import { AFTER_INSTALL } from './next.js';
import { inert } from './output.js';
import { addHistory } from './revisions.js';

const BLANK = { name: '', title: '', description: '', trigger: '', body: '', tags: [], said: [] };
const CHANGES = {
  archive: 'take its files away, and keep it listed',
  restore: 'write the files of an archived or deleted lesson again',
  delete: 'take its files away, and count it as rejected',
  mend: 'write its missing and hand-edited files again',
};
const DECIDING_FLAGS = [COMMENT_FLAG, RISK_FLAG];
const GLOBAL_FLAG = new Option('--global', 'only what applies in every project');

interface PlaceFlags extends Flags {
  all?: boolean;
  global?: boolean;
  project?: string;
}

export function addCommands(program: Command): void {
  const lessons = program
    .command('lessons')
    .description('Look after what is installed. "skillmine review undo" takes back any change.');
  addAnswering(lessons, 'list', 'active and archived lessons, newest first', {
    isDefault: true,
    options: [
      new Option('--project <folder>', "only this project's lessons and the global ones"),
      GLOBAL_FLAG,
      new Option('--all', "every project's, which is the default"),
      new Option('--status <status>').choices(['active', 'archived', 'deleted']),
      new Option('--form <form>').choices(FORM_NAMES),
    ],
    work: listByPlace,
    describe: tabulateLessons,
  });
  addAnswering(lessons, 'show <id>', 'one lesson, with its text and files', {
    work: (store, _, id: string) => viewOfLesson(resolveLesson(store, id)),
    describe: describeLesson,
  });
  const add = lessons.command('add').description('install a lesson of your own; without --edits, in your editor');
  for (const option of [...CHOICE_FLAGS, ...DECIDING_FLAGS, JSON_FLAG]) add.addOption(option);
  add.action(addOwn);
  const edit = lessons
    .command('edit <id>')
    .description('change it and its files, in your editor unless --edits is given');
  for (const option of [editsFlag(`${EDITABLE}, pinned, memory`), ...DECIDING_FLAGS, JSON_FLAG]) edit.addOption(option);
  edit.action(editOne);
  for (const action of Object.keys(CHANGES) as (keyof typeof CHANGES)[]) {
    const change = addAnswering(lessons, `${action} <id>`, CHANGES[action], {
      options: DECIDING_FLAGS,
      work: (store, workspace, id: string, flags: Flags) => reviseLesson(store, workspace, id, { ...flags, action }),
      describe: describeChange,
    });
    if (action === 'mend') change.option('--keep', 'take the edit that was made by hand into the lesson');
  }
  addAnswering(lessons, 'summary', "this project's PROJECT_SKILL.md, or with --global your profile", {
    options: [new Option('--project <folder>', 'a project other than the one that you are in'), GLOBAL_FLAG],
    work(store, workspace, { global, project: folder = '.' }: PlaceFlags) {
      const project = global ? '' : projectAt(workspace, resolve(folder));
      return { path: summaryPath(store.paths, project), text: renderSummary(store, project) };
    },
    describe: ({ path, text }) => (text ? `${text}\n${path}` : 'There is no active lesson to sum up here.'),
  });
  addHistory(lessons, lessonRevisions, { options: DECIDING_FLAGS, work: revertLesson, describe: describeChange });
}

function listByPlace(store: Store, workspace: Workspace, flags: PlaceFlags & LessonFilter): LessonView[] {
  const { all, global, project: folder } = flags;
  const own = global || folder === undefined ? [] : [projectAt(workspace, resolve(folder))];
  const projects = all || (!global && folder === undefined) ? [undefined] : [...own, ''];
  return projects.flatMap((project) => listLessons(store, { ...flags, project })).map(viewOfLesson);
}

function addOwn(flags: InstallFlags): Promise<void> {
  const add = (edits: unknown): Promise<void> =>
    answer(flags, {
      work: (store, workspace) => addLesson(store, workspace, process.cwd(), installOptions({ ...flags, edits })),
      describe: describeInstalled,
      next: AFTER_INSTALL,
    });
  return flags.edits === undefined ? applyByHand(() => toDocument(BLANK), add) : add(flags.edits);
}

function editOne(id: string, flags: Flags): Promise<void> {
  const apply = (edits: unknown): Promise<void> =>
    answer(flags, {
      work: (store, workspace) => reviseLesson(store, workspace, id, { ...flags, action: 'edit', edits }),
      describe: describeChange,
    });
  if (flags.edits !== undefined) return apply(flags.edits);
  return applyByHand((workspace) => withStore(workspace, (store) => documentOf(resolveLesson(store, id))), apply);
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
