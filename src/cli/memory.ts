import { resolve } from 'node:path';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import type { Lesson } from '../../state/generated/lesson.js';
import { SkillmineError, UsageError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { projectName } from '../project/identify.js';
import { projectAt } from '../project/known.js';
import { editLesson, moveLesson, viewOfLesson } from '../review/lessons.js';
import { listMemories, resolveMemory } from '../review/memories.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { renderSummary, summaryPath } from '../store/summaries.js';
import { answer, COMMENT_FLAG, type Flags, JSON_FLAG, RISK_FLAG, readEdits } from './answer.js';
import { alignColumns, titleCell } from './candidate-text.js';
import { confirm } from './confirm.js';
import { editsBetween, openEditor, toDocument } from './editor.js';
import { describeLesson } from './lesson-text.js';
import { inert, isInteractive } from './output.js';
import { createProgram, runProgram } from './program.js';
import { openWorkspace } from './workspace.js';

const MOVES = {
  archive: 'stop recalling it, and keep it listed',
  restore: 'recall an archived or deleted memory again',
  delete: 'stop recalling it, and count it as rejected',
};

interface MemoryFlags extends Flags {
  all?: boolean;
  global?: boolean;
  project?: string;
  yes?: boolean;
}

export async function run(args: string[]): Promise<void> {
  const program = createProgram('memory', 'Look after memories. "skillmine review undo" takes back any change.');
  addPlaces(program.command('list', { isDefault: true }).description("this project's memories and the global ones"))
    .option('--all', "every project's")
    .action((flags: MemoryFlags) =>
      answer(flags, (store) => listMemories(store, partitionsOf(flags)).map(viewOfLesson), tabulate),
    );
  program
    .command('show <id>')
    .description('one memory, as an agent is shown it')
    .option(...JSON_FLAG)
    .action((id: string, flags: Flags) =>
      answer(flags, (store) => viewOfLesson(resolveMemory(store, id)), describeLesson),
    );
  addPlaces(
    program.command('summary').description("this project's PROJECT_SKILL.md, or with --global your profile"),
  ).action((flags: MemoryFlags) => {
    const project = flags.global ? '' : projectOf(flags);
    return answer(
      flags,
      (store) => ({ path: summaryPath(store.paths, project), text: renderSummary(store, project) }),
      ({ path, text }) => (text ? `${text}\n${path}` : 'There is no active lesson to sum up here.'),
    );
  });
  addChange(program, 'edit', 'change it, in your editor unless --edits is given')
    .option('--edits <file>', 'JSON as for "lessons edit", which may hold "memory"; - for stdin')
    .action(async (id: string, flags: MemoryFlags) => {
      const edits = readEdits(flags) ?? (await editByHand(id));
      await change('edit', id, flags, (store, workspace, whole) => editLesson(store, workspace, whole, edits, flags));
    });
  for (const action of ['archive', 'restore', 'delete'] as const) {
    addChange(program, action, MOVES[action]).action((id: string, flags: MemoryFlags) =>
      change(action, id, flags, (store, workspace, whole) => moveLesson(store, workspace, whole, action, flags)),
    );
  }
  await runProgram(program, args);
}

function addPlaces(command: Command): Command {
  return command
    .option('--project <folder>', 'a project other than the one that you are in')
    .option('--global', 'the global partition only')
    .option(...JSON_FLAG);
}

function addChange(program: Command, name: string, description: string): Command {
  return program
    .command(`${name} <id>`)
    .description(description)
    .option('-y, --yes', 'do not ask')
    .option(...COMMENT_FLAG)
    .option(...RISK_FLAG)
    .option(...JSON_FLAG);
}

async function change(
  action: string,
  reference: string,
  flags: MemoryFlags,
  work: (store: Store, workspace: Workspace, id: string) => Lesson,
): Promise<void> {
  const memory = await withStore(openWorkspace(), (store) => resolveMemory(store, reference));
  if (!flags.yes && !isInteractive())
    throw new UsageError(`To ${action} ${memory.name}, confirm on a terminal or add --yes. Nothing was changed.`);
  if (!flags.yes && !(await confirm(describeLesson(viewOfLesson(memory)), `\nDo you want to ${action} this memory?`)))
    throw new SkillmineError('Nothing was changed.');
  await answer(
    flags,
    (store, workspace) => work(store, workspace, memory.id),
    ({ name, status, revision }) => `${name} is ${status}, at revision ${revision}.`,
  );
}

async function editByHand(reference: string): Promise<unknown> {
  if (!isInteractive()) throw new UsageError('There is no terminal for an editor. Give --edits FILE.');
  const workspace = openWorkspace();
  const lesson = await withStore(workspace, (store) => resolveMemory(store, reference));
  const fields = inert(stringify({ memory: { confidence: 'observed', ...lesson.memory } }, { lineWidth: 0 }));
  const before = toDocument(lesson).replace('\n---\n', () => `\n${fields}---\n`);
  return editsBetween(before, await openEditor(workspace, before));
}

function projectOf({ project = '.' }: MemoryFlags): string {
  return projectAt(openWorkspace(), resolve(project));
}

function partitionsOf(flags: MemoryFlags): string[] | null {
  if (flags.all) return null;
  return flags.global ? [''] : [projectOf(flags), ''];
}

function tabulate(memories: Lesson[]): string {
  if (memories.length === 0) return 'There is no memory here. --all shows those of other projects.';
  const rows = memories.map(({ id, scope, project_id, project_path, status, memory = {}, title }) => [
    id,
    scope === 'global' ? scope : titleCell(projectName({ id: project_id, path: project_path })),
    memory.kind ?? '-',
    status === 'active' ? (memory.confidence ?? 'observed') : status,
    titleCell(title),
  ]);
  return alignColumns([['ID', 'SCOPE', 'KIND', 'STATE', 'TITLE'], ...rows]);
}
