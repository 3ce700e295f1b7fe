// The older command for memories alone. `lessons` does all of this; here a change takes an id, and asks first.

import type { Command } from 'commander';
import type { Lesson } from '../../state/generated/lesson.js';
import { SkillmineError, UsageError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { editLesson, moveLesson, viewOfLesson } from '../lessons/review/lessons.js';
import { listMemories, resolveMemory } from '../lessons/review/memories.js';
import { projectName } from '../read/project/identify.js';
import { withStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import { answer, type Flags, JSON_FLAG, readEdits } from './answer.js';
import { alignColumns, titleCell } from './candidate-text.js';
import { confirm } from './confirm.js';
import { applyByHand } from './editor.js';
import {
  addChange,
  addPlaces,
  addSummary,
  describeChange,
  documentOf,
  type PlaceFlags,
  partitionsOf,
} from './lesson-commands.js';
import { describeLesson } from './lesson-text.js';
import { isInteractive } from './output.js';
import { createProgram, runProgram } from './program.js';
import { openWorkspace } from './workspace.js';

const MOVES = {
  archive: 'stop recalling it, and keep it listed',
  restore: 'recall an archived or deleted memory again',
  delete: 'stop recalling it, and count it as rejected',
};

interface MemoryFlags extends PlaceFlags {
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
  addSummary(program);
  addAsking(program, 'edit', 'change it, in your editor unless --edits is given')
    .option('--edits <file>', 'JSON as for "lessons edit", which may hold "memory"; - for stdin')
    .action(async (id: string, flags: MemoryFlags) => {
      const apply = (edits: unknown): Promise<void> =>
        change('edit', id, flags, (store, workspace, whole) => editLesson(store, workspace, whole, edits, flags));
      if (flags.edits !== undefined) return apply(readEdits(flags));
      return applyByHand((workspace) => withStore(workspace, (store) => documentOf(resolveMemory(store, id))), apply);
    });
  for (const action of ['archive', 'restore', 'delete'] as const) {
    addAsking(program, action, MOVES[action]).action((id: string, flags: MemoryFlags) =>
      change(action, id, flags, (store, workspace, whole) => moveLesson(store, workspace, whole, action, flags)),
    );
  }
  await runProgram(program, args);
}

function addAsking(program: Command, name: string, description: string): Command {
  return addChange(program, name, description).option('-y, --yes', 'do not ask');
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
  await answer(flags, (store, workspace) => work(store, workspace, memory.id), describeChange);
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
