import { resolve } from 'node:path';
import type { Command } from 'commander';
import { expandHome } from '../config/paths.js';
import { listProjects, mergeProjects, type ProjectView, splitProject } from '../lessons/review/projects.js';
import { addAnswering, done } from './answer.js';
import { alignColumns, titleCell } from './wording.js';

export function addCommands(program: Command): void {
  const projects = program
    .command('projects')
    .description('The projects seen so far. Clones and worktrees of one repository are one.');
  addAnswering(projects, 'list', 'each project, with its folders and sessions', {
    isDefault: true,
    work: listProjects,
    describe: tabulateProjects,
  });
  addAnswering(projects, 'merge <project> <other>', 'make two projects one; name each by its id, name or folder', {
    work: (store, workspace, id: string, other: string) => done('merge', mergeProjects(store, workspace, id, other)),
    describe: ({ id }) => `They are one project now: ${id}.`,
  });
  addAnswering(projects, 'split <project> <folder>', 'make a folder, and all below it, a project of its own', {
    work(store, workspace, project: string, typed: string) {
      // It may be a path of another system, from a transcript.
      const folder = /^[a-z]:/i.test(typed) ? typed : resolve(expandHome(typed, workspace.host));
      return done('split', splitProject(store, workspace, project, folder));
    },
    describe: ({ id }) => `${id} is a project of its own now.`,
  });
}

function tabulateProjects(projects: ProjectView[]): string {
  if (projects.length === 0) return 'No project has been seen yet. Run "skillmine" to read your history.';
  const rows = projects.map(({ id, name, folders, sessions }) => [titleCell(name), sessions, folders.length, id]);
  return alignColumns([['NAME', 'SESSIONS', 'FOLDERS', 'ID'], ...rows]);
}
