// A lesson's record names the folder that its project had when it was written.

import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import type { Lesson } from '../../../state/generated/lesson.js';
import type { Projects } from './projects.js';

export function clonesOf(projects: Projects, id: string): string[] {
  return projects.aliasesOf(id, 'folder').flatMap(({ main, value }) => (main && existsSync(value) ? value : []));
}

/** If its project's folder is gone, the lesson with the paths of the folder that the project has now. */
export function relocate(projects: Projects, lesson: Lesson): Lesson {
  const { project_id: id, project_path: old, targets } = lesson;
  if (!old || existsSync(old)) return lesson;
  const moved = clonesOf(projects, projects.idOf({ id, path: old })).map((folder): Lesson => {
    const move = (path: string): string =>
      `${path}${sep}`.startsWith(old + sep) ? folder + path.slice(old.length) : path;
    return {
      ...lesson,
      project_path: folder,
      targets: targets.map((each) => ({ ...each, root: move(each.root), path: move(each.path) })),
    };
  });
  // Of several clones, the one that holds its files is the one that was moved.
  const present = (each: Lesson): number => each.targets.filter(({ path }) => existsSync(path)).length;
  return moved.sort((a, b) => present(b) - present(a))[0] ?? lesson;
}
