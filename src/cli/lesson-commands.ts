// What `lessons` and `memory` share.

import { resolve } from 'node:path';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import type { Lesson } from '../../state/generated/lesson.js';
import { projectAt } from '../read/project/known.js';
import { renderSummary, summaryPath } from '../store/summaries.js';
import { answer, COMMENT_FLAG, type Flags, JSON_FLAG, RISK_FLAG } from './answer.js';
import { toDocument } from './editor.js';
import { inert } from './output.js';
import { openWorkspace } from './workspace.js';

export interface PlaceFlags extends Flags {
  all?: boolean;
  global?: boolean;
  project?: string;
}

export function addPlaces(command: Command, project = 'a project other than the one that you are in'): Command {
  return command
    .option('--project <folder>', project)
    .option('--global', 'only what applies in every project')
    .option(...JSON_FLAG);
}

/** A project's id, and '' for the global lessons. Null means all. */
export function partitionsOf(flags: PlaceFlags): string[] | null {
  if (flags.all) return null;
  return flags.global ? [''] : [projectOf(flags), ''];
}

export function addSummary(program: Command): void {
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

export function addChange(program: Command, name: string, description: string): Command {
  return program
    .command(`${name} <id>`)
    .description(description)
    .option(...COMMENT_FLAG)
    .option(...RISK_FLAG)
    .option(...JSON_FLAG);
}

export function describeChange({ name, status, revision }: Lesson): string {
  return `${name} is ${status}, at revision ${revision}.`;
}

/** The lesson as its editor shows it. */
export function documentOf(lesson: Lesson): string {
  if (lesson.form !== 'memory') return toDocument(lesson);
  const fields = inert(stringify({ memory: { confidence: 'observed', ...lesson.memory } }, { lineWidth: 0 }));
  return toDocument(lesson).replace('\n---\n', () => `\n${fields}---\n`);
}

function projectOf({ project = '.' }: PlaceFlags): string {
  return projectAt(openWorkspace(), resolve(project));
}
