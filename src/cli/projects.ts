import { resolve } from 'node:path';
import { expandHome } from '../config/paths.js';
import type { ProjectView } from '../lessons/review/projects.js';
import { listProjects, mergeProjects, splitProject } from '../lessons/review/projects.js';
import type { Flags } from './answer.js';
import { answer, JSON_FLAG } from './answer.js';
import { alignColumns, titleCell } from './candidate-text.js';
import { createProgram, runProgram } from './program.js';

export async function run(args: string[]): Promise<void> {
  const program = createProgram(
    'projects',
    'The projects seen so far. Clones and worktrees of one repository are one.',
  );
  program
    .command('list', { isDefault: true })
    .description('each project, with its folders and sessions')
    .option(...JSON_FLAG)
    .action((flags: Flags) => answer(flags, listProjects, tabulate));
  program
    .command('merge <project> <other>')
    .description('make two projects one; name each by its id, name or folder')
    .option(...JSON_FLAG)
    .action((first: string, second: string, flags: Flags) =>
      answer(
        flags,
        (store, workspace) => ({ ok: true, action: 'merge', id: mergeProjects(store, workspace, first, second) }),
        ({ id }) => `They are one project now: ${id}.`,
      ),
    );
  program
    .command('split <project> <folder>')
    .description('make a folder, and all below it, a project of its own')
    .option(...JSON_FLAG)
    .action((project: string, typed: string, flags: Flags) =>
      answer(
        flags,
        (store, workspace) => {
          // It may be a path of another system, from a transcript.
          const folder = /^[a-z]:/i.test(typed) ? typed : resolve(expandHome(typed, workspace.host));
          return { ok: true, action: 'split', id: splitProject(store, workspace, project, folder) };
        },
        ({ id }) => `${id} is a project of its own now.`,
      ),
    );
  await runProgram(program, args);
}

function tabulate(projects: ProjectView[]): string {
  if (projects.length === 0) return 'No project has been seen yet. Run "skillmine" to read your history.';
  const rows = projects.map(({ id, name, folders, sessions }) => [
    titleCell(name),
    String(sessions),
    String(folders.length),
    id,
  ]);
  return alignColumns([['NAME', 'SESSIONS', 'FOLDERS', 'ID'], ...rows]);
}
