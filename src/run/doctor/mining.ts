import { existsSync, realpathSync } from 'node:fs';
import type { Env } from '../../core/host.js';
import { lastingNode } from '../../core/system/run.js';
import type { Workspace } from '../../core/workspace.js';
import { backendConfigFault, offeredRoutes, openDestination, planRoutes } from '../../mine/backends/routes.js';
import type { ServiceStatus } from '../service/service.js';
import { type Diagnosis, fault, ok, warning } from './check.js';

const REINSTALL = 'Run "skillmine service install" again, from a terminal in which mining works.';

export function checkService({ installed, running, definition, launch }: ServiceStatus): Diagnosis[] {
  if (!installed || !launch)
    return [ok('service', 'not installed; "skillmine service install" mines in the background')];
  const missing = [launch.node, launch.script].find((path) => !existsSync(path));
  if (missing) return [fault('service', `${definition} starts ${missing}, which is gone.`, REINSTALL)];
  if (!running) return [fault('service', `${definition} is installed, but not running.`, `See its log. ${REINSTALL}`)];
  if (lastingNode(launch.node) !== launch.node)
    return [warning('service', `It starts ${launch.node}, which the next upgrade of Node will delete.`, REINSTALL)];
  if (realpathSync(launch.node) === realpathSync(process.execPath)) return [ok('service', 'running')];
  const detail = `It runs under ${launch.node}, and this is ${process.execPath}. The SQLite module is built for one Node only.`;
  return [warning('service', detail, REINSTALL)];
}

/** Checks each route from this terminal, and again with the environment that the service has, if there is one. */
export async function checkBackends(workspace: Workspace, serviceEnv: Env | undefined): Promise<Diagnosis[]> {
  const { config, host } = workspace;
  const configFault = backendConfigFault(config);
  if (configFault) return [fault('backend', configFault, `Edit ${workspace.paths.config}.`)];
  const routes = planRoutes(workspace);
  if (routes.length === 0 && config.mining_backend === 'rules') return [ok('backend', 'local rules')];
  if (routes.length === 0) {
    const remedy =
      offeredRoutes(workspace).length > 0
        ? 'To agree to one, run "skillmine --allow-model" on a terminal.'
        : 'Put claude or codex on PATH, or set "mining_backend" to "command" or "http".';
    return [warning('backend', 'No model is in use, so only the local rules mine.', remedy)];
  }

  const checks: Diagnosis[] = [];
  for (const route of routes) {
    const name = `backend ${route.backend}`;
    const { backend } = openDestination(route, workspace);
    const problem = await backend.check();
    if (problem) checks.push(fault(name, problem, 'Mend that, then try it with "skillmine --self-test".'));
    else checks.push(ok(name, backend.destination));
    if (problem || !serviceEnv) continue;
    const asService = { ...workspace, host: { ...host, env: { HOME: host.home, ...serviceEnv } } };
    const cause = await openDestination(route, asService).backend.check();
    if (cause)
      checks.push(fault(name, `It works here, but not with the service's PATH and variables: ${cause}`, REINSTALL));
  }
  return checks;
}
