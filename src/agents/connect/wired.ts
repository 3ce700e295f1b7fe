// Reads skillmine's hooks from an agent's own settings, which `connect` or the user's dotfiles may have written.

import type { Agent } from '../../core/agent.js';
import type { ToolHook } from '../../core/connector.js';
import { HOME_FLAG } from '../../core/hook.js';
import { asList, asString, parseJson } from '../../core/json.js';
import { readText } from '../../core/system/files.js';
import type { Setup } from '../../core/workspace.js';
import { readConnection } from '../../store/connections.js';
import { ownCommand } from './hook-entries.js';

export interface Wired {
  /** The settings file, or the extension. */
  path: string;
  /** By event. Empty for an extension. */
  commands: Map<string, string>;
  /** What an extension runs. */
  argv: string[];
  tools: ToolHook[];
}

/** One entry for each connected settings file: several CLAUDE_CONFIG_DIRs give several. Empty if there is none. */
export function wiredIn({ host, paths }: Setup, { name, connector }: Agent): Wired[] {
  const { hooks, extension } = connector ?? {};
  const noted = hooks ? readConnection(paths, name).settings.map(({ path }) => path) : [];
  const files = new Set([(hooks ?? extension)?.file(host) ?? [], noted].flat());
  return [...files].flatMap((path): Wired[] => {
    const text = readText(path);
    if (!text.includes(HOME_FLAG)) return [];
    if (!hooks) {
      const [argv = [], tools = []] = ['HOOK', 'TOOL_HOOKS'].map((constant) => listIn(text, constant));
      return [{ path, commands: new Map(), argv, tools: tools as ToolHook[] }];
    }
    const commands = new Map(
      hooks.events.map((event) => [event.name, ownCommand(text, event.name)] as const).filter(([, line]) => line),
    );
    const tools = new Set(hooks.events.flatMap(({ name, tool }) => (tool && commands.has(name) ? tool : [])));
    return commands.size > 0 ? [{ path, commands, argv: [], tools: [...tools] }] : [];
  });
}

export function isConnected(setup: Setup, agent: Agent): boolean {
  return wiredIn(setup, agent).length > 0;
}

function listIn(source: string, constant: string): string[] {
  return asList(parseJson(new RegExp(`^const ${constant} = (.*);`, 'm').exec(source)?.[1] ?? '')).map(asString);
}
