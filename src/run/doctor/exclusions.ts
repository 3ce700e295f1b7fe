import { dirname } from 'node:path';
import { groupBy } from '../../core/group.js';
import type { Workspace } from '../../core/workspace.js';
import { UNCLEAR_OPENING } from '../../read/project/exclusions.js';
import { exclusionsOf } from '../../read/project/known.js';
import { copyState } from '../../store/copy.js';
import { withStore } from '../../store/open.js';
import { listWorkplaces } from '../../store/projects.js';
import { plural } from '../../text/cut.js';
import { readSources } from '../pass/read/read.js';
import { rehearse } from '../pass/rehearsal.js';
import { type Check, fault, ok, warning } from './check.js';

/** How many sessions each entry of `exclude_projects` keeps out. It reads what is new into a copy of the state. */
export async function checkExclusions(workspace: Workspace): Promise<Check[]> {
  const { exclude_projects: entries, scope } = workspace.config;
  if (entries.length === 0 && scope === 'all') return [];
  const unclear: Check[] = [];
  const sessions = await rehearse(workspace, (copy) => {
    copyState(workspace.paths, copy.paths);
    return withStore(copy, async (store) => {
      const { problems } = await readSources(store, copy, { readOnly: true });
      for (const problem of problems.filter((each) => each.startsWith(UNCLEAR_OPENING)))
        unclear.push(fault('exclusion', problem, 'Then run "skillmine doctor" again.'));
      const exclusions = exclusionsOf(copy);
      const folders = groupBy(listWorkplaces(store), ({ id, path, file }) => `${id}\0${path || dirname(file)}`);
      return [...folders].flatMap(([key, places]) => {
        const [id = '', path = ''] = key.split('\0');
        return exclusions
          .entriesFor({ id, path })
          .flatMap((entry) => places.map(({ session }) => ({ entry, session })));
      });
    });
  });
  const counts = entries.map((entry) => {
    const count = new Set(sessions.filter((each) => each.entry === entry).map(({ session }) => session)).size;
    if (count > 0) return ok('exclusion', `"${entry}" matches ${plural(count, 'session')}.`);
    return warning(
      'exclusion',
      `"${entry}" matches no session.`,
      'Compare its spelling with the folders of "skillmine projects --json".',
    );
  });
  return [...counts, ...unclear];
}
