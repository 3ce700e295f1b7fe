// Runs each hook as its agent would, since one that has broken fails in silence.

import { resolve } from 'node:path';
import { whyIgnored } from '../../agents/connect/settings-file.js';
import { neededToolHooks, wantsTrust } from '../../agents/connect/tool-hooks.js';
import { type Wired, wiredIn } from '../../agents/connect/wired.js';
import { expandHome } from '../../config/paths.js';
import type { Agent } from '../../core/agent.js';
import { HOOK_TIMEOUT_SECONDS } from '../../core/connector.js';
import { messageOf } from '../../core/errors.js';
import { PROBE_VARIABLE } from '../../core/hook.js';
import { asObject, asString, parseJson } from '../../core/json.js';
import { startProcess } from '../../core/system/run.js';
import type { Workspace } from '../../core/workspace.js';
import { resolveLinks } from '../../read/project/paths.js';
import { readConnection } from '../../store/connections.js';
import { excerpt } from '../../text/cut.js';
import { type Diagnosis, fault, ok, warning } from './check.js';

const REASON_CHARS = 200;

export async function checkHooks(workspace: Workspace): Promise<Diagnosis[]> {
  const checks: Diagnosis[] = [];
  for (const agent of workspace.agents.filter(({ connector }) => connector)) {
    const name = `hooks: ${agent.name}`;
    const remedy = `Run "skillmine connect ${agent.name}".`;
    const wirings = wiredIn(workspace, agent);
    const { unfinished, files } = readConnection(workspace.paths, agent.name);
    if (unfinished) checks.push(fault(name, 'The last "connect" was cut short.', remedy));
    else if (wirings.length === 0 && files.length > 0)
      checks.push(warning(name, `${agent.title} was connected, but its hooks are gone.`, remedy));
    for (const wired of wirings) {
      const problem = findGap(workspace, agent, wired) ?? (await findFailure(workspace, wired));
      const trust = wantsTrust(workspace.host, agent, wired.tools);
      if (problem) checks.push(fault(name, `${wired.path}: ${problem}`, remedy));
      else checks.push(trust ? warning(name, `${wired.path}: some are not trusted yet.`, trust) : ok(name, wired.path));
    }
  }
  if (checks.length > 0 || neededToolHooks(workspace.paths).length === 0) return checks;
  return [warning('hooks', 'No agent is connected, so no check is enforced.', 'Run "skillmine connect".')];
}

function findGap({ host, paths }: Workspace, { connector }: Agent, wired: Wired): string | null {
  const tools = connector?.extension?.lacksToolHooks ? [] : neededToolHooks(paths);
  const { hooks } = connector ?? {};
  if (!hooks) return tools.every((tool) => wired.tools.includes(tool)) ? null : 'it does not enforce the checks.';
  const missing = hooks.events.filter(({ name, tool }) => (!tool || tools.includes(tool)) && !wired.commands.has(name));
  try {
    const gap = missing.length > 0 ? `there is no hook for ${missing.map(({ name }) => name).join(', ')}.` : null;
    return whyIgnored(host, wired.path, hooks) ?? gap;
  } catch (error) {
    return messageOf(error);
  }
}

async function findFailure({ host, paths }: Workspace, { commands, argv }: Wired): Promise<string | null> {
  const lines = new Map([...commands].map(([event, line]) => [line, event]));
  const starts = [...lines].map(([line, event]) => ({ words: [line], event, shell: true }));
  const direct = argv.map((word) => expandHome(word, host));
  if (direct.length > 0) starts.push({ words: direct, event: 'SessionStart', shell: false });
  for (const { words, event, shell } of starts) {
    const [program = '', ...args] = words;
    const input = JSON.stringify({ hook_event_name: event, cwd: host.home });
    const options = { shell, input, cwd: host.home, timeout: HOOK_TIMEOUT_SECONDS * 1000 };
    const run = await startProcess({ ...host.env, [PROBE_VARIABLE]: '1' }, program, args, options);
    const { home, problem } = asObject(parseJson(run.stdout ?? ''));
    const said = run.stderr?.split('\n').find((line) => /error|not found|no such|denied/i.test(line));
    if (!home)
      return `the hook does not run: ${excerpt(said ?? run.shortMessage ?? 'it gave no answer.', REASON_CHARS)}`;
    if (problem) return asString(problem);
    if (resolveLinks(resolve(asString(home))) !== resolveLinks(paths.home))
      return `the hook reads the lessons in ${home}, not those in ${paths.home}.`;
  }
  return null;
}
