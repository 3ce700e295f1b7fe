// Reads skillmine's hooks from an agent's own settings, which `connect` or the user's dotfiles may have written.
import { readFileSync } from 'node:fs';
import type { Agent } from '../../core/agent.js';
import type { ToolHook } from '../../core/connector.js';
import { ifReadable } from '../../core/errors.js';
import { HOME_FLAG } from '../../core/hook.js';
import { asList, asString, parseJson } from '../../core/json.js';
import type { Workspace } from '../../core/workspace.js';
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
export function wiredIn({ host, paths }: Pick<Workspace, 'host' | 'paths'>, { name, connector }: Agent): Wired[] {
  const { hooks, extension } = connector ?? {};
  const noted = hooks ? readConnection(paths, name).settings.map(({ path }) => path) : [];
  const files = new Set([(hooks ?? extension)?.file(host) ?? [], noted].flat());
  return [...files].flatMap((path): Wired[] => {
    const bytes = ifReadable(() => readFileSync(path));
    if (!bytes?.includes(HOME_FLAG)) return [];
    const text = bytes.toString().replace(/^\ufeff/, '');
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

function listIn(source: string, constant: string): string[] {
  return asList(parseJson(new RegExp(`^const ${constant} = (.*);`, 'm').exec(source)?.[1] ?? '')).map(asString);
}
