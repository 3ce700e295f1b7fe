// Memories, guards and checks work only through hooks. This says when no agent is set up to run them.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Agent } from '../../core/agent.js';
import type { ToolHook } from '../../core/connector.js';
import type { Host } from '../../core/host.js';
import type { Workspace } from '../../core/workspace.js';
import { FORMS } from '../forms/table.js';
import { toolHooksFor } from './tool-hooks.js';
import { isConnected } from './wired.js';

/** What the user has to do before this lesson takes effect, as sentences. */
export function deliveryNotices(workspace: Workspace, lesson: Lesson): string[] {
  const tools = toolHooksFor([lesson]);
  const isRecalled = !FORMS[lesson.form].place;
  if (tools.length === 0 && !isRecalled && !lesson.response_guard) return [];
  const connected = workspace.agents.filter(
    (agent) => !(tools.length > 0 && agent.connector?.extension?.lacksToolHooks) && isConnected(workspace, agent),
  );
  if (connected.length > 0) return connected.flatMap((agent) => wantsTrust(workspace.host, agent, tools) ?? []);
  if (lesson.mistakes && !lesson.check)
    return ['No agent is connected, so nothing brings this with the error yet. Run "skillmine connect".'];
  if (tools.length > 0) return ['No agent is connected, so nothing enforces this check yet. Run "skillmine connect".'];
  const task = isRecalled ? 'recalls this memory' : 'enforces this guard';
  return [`No agent is connected, so nothing ${task} yet. Run "skillmine connect", unless you use the plugin.`];
}

/** What to do, if the agent has hooks that the user has not trusted. */
export function wantsTrust(host: Host, { connector }: Agent, tools: ToolHook[]): string | null {
  const { events = [], trust } = connector?.hooks ?? {};
  const used = events.filter(({ tool }) => !tool || tools.includes(tool));
  return trust && used.some(({ name }) => !trust.isGiven(host, name)) ? trust.advice : null;
}
