// Checks what skillmine has stored and installed.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import type { Paths, Workspace } from '../../core/workspace.js';
import { findMisplaced } from '../../lessons/review/misplaced.js';
import { findDamage, openMemoryDatabase } from '../../store/database.js';
import { lessonJournal } from '../../store/lessons.js';
import { INDEX_FILE, withStore } from '../../store/open.js';
import { listWarnings } from '../pass/problems.js';
import { readStatus } from '../pass/status.js';
import { type Diagnosis, fault, ok, warning } from './check.js';

const OPEN_TO_OTHERS = 0o077;
const MAX_PATHS_NAMED = 3;

export function checkSqlite(): Diagnosis {
  try {
    openMemoryDatabase().close();
    return ok('sqlite', `loads under Node ${process.version}`);
  } catch (error) {
    return fault('sqlite', messageOf(error), 'Rebuild it with the Node that runs skillmine.');
  }
}

export function checkModes(paths: Paths): Diagnosis[] {
  const open = [paths.state, paths.logs]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => [
      folder,
      ...readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))),
    ])
    .filter((path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & OPEN_TO_OTHERS);
  if (open.length === 0) return [ok('file modes', 'state and logs are private')];
  const named = open.slice(0, MAX_PATHS_NAMED).join(', ') + (open.length > MAX_PATHS_NAMED ? ' and more' : '');
  const detail = `Other users have permission to read or change ${named}.`;
  return [fault('file modes', detail, `Run: chmod -R go-rwx "${paths.home}"`)];
}

export async function checkStore(workspace: Workspace, configFault: string | null): Promise<Diagnosis[]> {
  const index = join(workspace.paths.state, INDEX_FILE);
  const damage = existsSync(index) ? findDamage(index) : null;
  if (damage) {
    const remedy = `Stop the loop, move ${index} away, and run "skillmine". It is rebuilt, and no model call is paid for again.`;
    return [fault('database', `The index is corrupt: ${damage}`, remedy)];
  }
  const { problems } = await readStatus(workspace, configFault);
  const warnings = configFault ? [] : await withStore(workspace, (store) => listWarnings(store, workspace));
  const checks = problems
    .filter((problem) => problem !== configFault)
    .map((problem) =>
      (warnings.includes(problem) ? warning : fault)('mining', problem, 'Then run "skillmine doctor" again.'),
    );
  return [ok('database', index), ...checks];
}

export async function checkLessons(workspace: Workspace): Promise<Diagnosis[]> {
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
