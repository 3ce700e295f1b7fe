import { messageOf } from '../../core/errors.js';
import type { Workspace } from '../../core/workspace.js';
import { type ServiceSpec, serviceStatus } from '../service/service.js';
import { type Diagnosis, fault, ok } from './check.js';
import { checkHooks } from './hooks.js';
import { checkBackends, checkService } from './mining.js';
import { checkExclusions, checkSources } from './sources.js';
import { checkLessons, checkModes, checkSqlite, checkStore } from './state.js';

/** Makes no model call. With a `configFault`, nothing that depends on the config is checked. */
export async function diagnose(
  workspace: Workspace,
  spec: ServiceSpec,
  configFault: string | null,
): Promise<Diagnosis[]> {
  const sqlite = checkSqlite();
  const usable = sqlite.status === 'ok';
  const groups: [string, boolean, () => Diagnosis[] | Promise<Diagnosis[]>][] = [
    ['sources', usable && !configFault, () => checkSources(workspace)],
    ['exclusion', usable && !configFault, () => checkExclusions(workspace)],
    ['service', true, async () => checkService(await serviceStatus(spec))],
    ['backend', !configFault, async () => checkBackends(workspace, (await serviceStatus(spec)).launch?.env)],
    ['hooks', true, () => checkHooks(workspace)],
    ['file modes', spec.platform !== 'win32', () => checkModes(workspace.paths)],
    ['database', usable, () => checkStore(workspace, configFault)],
    ['lessons', usable && !configFault, () => checkLessons(workspace)],
  ];

  const checks = [
    configFault
      ? fault('config', configFault, 'Mend that key. Nothing is read or mined until then.')
      : ok('config', workspace.paths.config),
    sqlite,
  ];
  for (const [name, applies, run] of groups) {
    try {
      if (applies) checks.push(...(await run()));
    } catch (error) {
      checks.push(fault(name, messageOf(error), 'Mend what it names, then run "skillmine doctor" again.'));
    }
  }
  // A folder that cannot be read shows both in the exclusions and in the last pass.
  return checks.filter(
    ({ status, detail }, index) => status === 'ok' || checks.findIndex((each) => each.detail === detail) === index,
  );
}
