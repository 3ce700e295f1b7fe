// Which hooks the lessons need, and whether the agents have them. Those around tool calls cost time, so they are wired
// only while a check or a mistake's lesson needs them.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Agent } from '../../core/agent.js';
import { checksOf } from '../../core/check.js';
import type { ToolHook } from '../../core/connector.js';
import { codeOf, messageOf, SkillmineError } from '../../core/errors.js';
import type { Host } from '../../core/host.js';
import type { Paths, Setup, Workspace } from '../../core/workspace.js';
import { applyAll } from '../../store/changes.js';
import { lessonsAroundTools } from '../../store/checks.js';
import { readConnection, saveConnection, withConnections } from '../../store/connections.js';
import { FORMS } from '../forms/table.js';
import { ownFileOf, planFiles, renderExtension } from './own-files.js';
import { noteOn, planAddingHooks } from './settings-file.js';
import { isConnected, type Wired, wiredIn } from './wired.js';

export function neededToolHooks(paths: Paths): ToolHook[] {
  return toolHooksFor(lessonsAroundTools(paths));
}

/** A required command is noted when it starts and when it ends. Some agents take a warning only along with the tool's result. */
function toolHooksFor(lessons: Lesson[]): ToolHook[] {
  const checks = lessons.flatMap(checksOf);
  const isNeeded = {
    before: checks.length > 0,
    after:
      checks.some(({ require, action }) => require || action === 'warn') || lessons.some(({ mistakes }) => mistakes),
  };
  return (['before', 'after'] as const).filter((hook) => isNeeded[hook]);
}

/** Brings every connected agent in line with the checks in force. Returns a sentence for each that it could not. */
export function syncToolHooks(setup: Setup): string[] {
  const tools = neededToolHooks(setup.paths);
  return setup.agents.flatMap((agent) => {
    try {
      const isBehind = (wired: Wired): boolean => wired.tools.join() !== tools.join();
      if (agent.connector?.extension?.lacksToolHooks || !wiredIn(setup, agent).some(isBehind)) return [];
      withConnections(setup.paths, () => {
        for (const wired of wiredIn(setup, agent).filter(isBehind)) rewire(setup, agent, wired, tools);
      });
      return [];
    } catch (error) {
      if (!(error instanceof SkillmineError) && !codeOf(error)) throw error;
      return `${agent.title}'s hooks do not match the checks: ${messageOf(error)} Then run "skillmine connect ${agent.name}".`;
    }
  });
}

/** It keeps the command that is there, so that no path changes and no hook needs to be trusted again. */
function rewire({ host, paths }: Setup, { name, connector }: Agent, wired: Wired, tools: ToolHook[]): void {
  const connection = readConnection(paths, name);
  const { path, commands, argv } = wired;
  if (connector?.hooks) {
    const wiring = { command: [...commands.values()][0] ?? '', tools, onlyTools: true };
    const changes = planAddingHooks(host, noteOn(connection, path), connector.hooks, wiring);
    saveConnection(paths, name, connection);
    applyAll(changes);
  } else if (connector?.extension) {
    const file = renderExtension(path, connector.extension.template, argv, tools);
    const { changes, kept } = planFiles([file], connection, []);
    if (kept.length > 0) throw new SkillmineError(`${path} is not as skillmine wrote it. Delete it.`);
    saveConnection(paths, name, { ...connection, files: [...connection.files, ownFileOf(file)] });
    applyAll(changes);
    const others = connection.files.filter((each) => each.path !== path);
    saveConnection(paths, name, { ...connection, files: [...others, ownFileOf(file)] });
  }
}

/** Memories, guards and checks work only through hooks. This is what the user has to do for them, as sentences. */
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
