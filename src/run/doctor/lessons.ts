import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from '../../core/workspace.js';
import { findMisplaced } from '../../lessons/review/misplaced.js';
import { lessonJournal } from '../../store/lessons.js';
import { withStore } from '../../store/open.js';
import { type Check, fault, ok, warning } from './check.js';

export async function checkLessons(workspace: Workspace): Promise<Check[]> {
  if (!existsSync(join(workspace.paths.state, lessonJournal.name))) return [];
  const misplaced = await withStore(workspace, (store) => findMisplaced(store, workspace));
  if (misplaced.length === 0) return [ok('lessons', 'each reaches its agents')];
  return misplaced.flatMap(({ lesson, faults, obstacle }) =>
    faults.map(({ cause, remedy, isMild }) =>
      (isMild ? warning : fault)(
        'lessons',
        `${lesson.name}: ${cause}.`,
        remedy ?? obstacle ?? 'Run "skillmine doctor --mend", which installs it again in a place that works.',
      ),
    ),
  );
}
