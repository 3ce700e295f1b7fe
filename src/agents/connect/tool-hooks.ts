// Adds the hooks around tool calls while a check or a mistake's lesson needs them, and removes them afterwards, since each costs time.

import type { Lesson } from '../../../state/generated/lesson.js';
import type { Agent } from '../../core/agent.js';
import { checksOf } from '../../core/check.js';
import type { ToolHook } from '../../core/connector.js';
import { codeOf, messageOf, SkillmineError } from '../../core/errors.js';
import type { Paths } from '../../core/workspace.js';
import { lessonsAroundTools } from '../../store/checks.js';
import { readConnection, saveConnection, withConnections } from '../../store/connections.js';
import { applyAll } from './apply.js';
import type { Setting } from './command.js';
import { ownFileOf, planFiles, renderExtension } from './own-files.js';
import { noteOn, planAddingHooks } from './settings-file.js';
import { type Wired, wiredIn } from './wired.js';

export function neededToolHooks(paths: Paths): ToolHook[] {
  return toolHooksFor(lessonsAroundTools(paths));
}

/** A required command is noted when it starts and when it ends. Some agents take a warning only along with the tool's result. */
export function toolHooksFor(lessons: Lesson[]): ToolHook[] {
  const checks = lessons.flatMap(checksOf);
  const isNeeded = {
    before: checks.length > 0,
    after:
      checks.some(({ require, action }) => require || action === 'warn') || lessons.some(({ mistakes }) => mistakes),
  };
  return (['before', 'after'] as const).filter((hook) => isNeeded[hook]);
}

/** Brings every connected agent in line with the checks in force. Returns a sentence for each that it could not. */
export function syncToolHooks(setting: Setting): string[] {
  const tools = neededToolHooks(setting.paths);
  return setting.agents.flatMap((agent) => {
    try {
      const isBehind = (wired: Wired): boolean => wired.tools.join() !== tools.join();
      if (agent.connector?.extension?.lacksToolHooks || !wiredIn(setting, agent).some(isBehind)) return [];
      withConnections(setting.paths, () => {
        for (const wired of wiredIn(setting, agent).filter(isBehind)) rewire(setting, agent, wired, tools);
      });
      return [];
    } catch (error) {
      if (!(error instanceof SkillmineError) && !codeOf(error)) throw error;
      return `${agent.title}'s hooks do not match the checks: ${messageOf(error)} Then run "skillmine connect ${agent.name}".`;
    }
  });
}

/** It keeps the command that is there, so that no path changes and no hook needs to be trusted again. */
function rewire({ host, paths }: Setting, { name, connector }: Agent, wired: Wired, tools: ToolHook[]): void {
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
