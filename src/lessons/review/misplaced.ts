// Moves the lessons that no longer reach their agents, or that do harm where they are.

import type { Lesson } from '../../../state/generated/lesson.js';
import { type Fault, Reach } from '../../agents/instructions/reach.js';
import { groupBy, uniqueBy } from '../../core/group.js';
import type { Workspace } from '../../core/workspace.js';
import { listLessons } from '../../store/lessons.js';
import type { Store } from '../../store/store.js';
import { decide } from './decide.js';
import { obstacleTo, type Plan } from './plan.js';

interface Misplaced {
  lesson: Lesson;
  faults: Fault[];
  /** Why the lesson cannot be moved, if it needs to be and cannot. */
  obstacle: string | null;
}

export function findMisplaced(store: Store, workspace: Workspace): Misplaced[] {
  const reach = new Reach(workspace);
  return listLessons(store, { status: 'active' })
    .reverse()
    .flatMap((lesson) => {
      const faults = reach.faultsOf(lesson);
      if (faults.length === 0) return [];
      const obstacle = isMovable(faults) ? obstacleTo(store, workspace, planMove([lesson])) : null;
      return { lesson, faults, obstacle };
    });
}

/** Returns the lessons as they are now. Their text stays as it was approved. */
export function placeAnew(store: Store, workspace: Workspace): Lesson[] {
  // Two rounds: a move can make an agent load a file that was hidden, and a rule in that file may then load twice.
  const moved = store.write(() => [...moveMisplaced(store, workspace), ...moveMisplaced(store, workspace)]);
  return uniqueBy(moved, ({ id }) => id);
}

function moveMisplaced(store: Store, workspace: Workspace): Lesson[] {
  const movable = findMisplaced(store, workspace).flatMap(({ lesson, faults, obstacle }) =>
    isMovable(faults) && !obstacle ? lesson : [],
  );
  const move = (lessons: Lesson[]): Lesson[] => decide(store, workspace, planMove(lessons)).lessons;
  const fits = (lessons: Lesson[]): boolean => !obstacleTo(store, workspace, planMove(lessons));
  // A project's rules move together: what the agents load changes only when the last has left a file.
  const groups = groupBy(movable, ({ scope, project_path: path }) => (scope === 'global' ? '' : path));
  return [...groups.values()].flatMap((group) =>
    fits(group) ? move(group) : group.flatMap((lesson) => (fits([lesson]) ? move([lesson]) : [])),
  );
}

function isMovable(faults: Fault[]): boolean {
  return faults.some(({ remedy }) => !remedy);
}

function planMove(lessons: Lesson[]): Plan {
  return { action: 'mend', subject: lessons[0] as Lesson, lessons };
}
