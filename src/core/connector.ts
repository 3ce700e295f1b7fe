import type { HookDialect } from './hook.js';
import type { Host } from './host.js';
import type { Json } from './json.js';

/** Where and how skillmine is wired into one agent. */
export interface Connector {
  /** How its hooks are read and answered. */
  dialect: HookDialect;
  /** The folder for the bundled skills. It is one of the agent's own, so that no two connections share a file. */
  skills(host: Host): string;
  hooks?: HookSettings;
  /** For an agent that loads code instead. */
  extension?: Extension;
  /** What the user has to do, or should know, after connecting. */
  notice: string;
}

/** The hooks around a tool call. They slow every call, so they are wired only while a check needs them. */
export type ToolHook = 'before' | 'after';

/** A JSON file with a list of commands under `hooks.<event>`. */
export interface HookSettings {
  file(host: Host): string;
  events: readonly HookedEvent[];
  /** One item of such a list. */
  entry(command: string, event: HookedEvent): Json;
  /** Top-level keys that the agent requires. */
  required?: Json;
  /** What the agent's parser refuses, and then drops the whole file. */
  refuses?: readonly ('comment' | 'trailing comma' | 'byte order mark')[];
  /** The setting that has switched all hooks off, if one has. */
  offSwitch?(settings: Json, host: Host): string | null;
  /** For an agent that skips a hook until the user has trusted it. */
  trust?: { isGiven(host: Host, event: string): boolean; advice: string };
}

export interface HookedEvent {
  name: string;
  matcher?: string;
  tool?: ToolHook;
}

export interface Extension {
  file(host: Host): string;
  /** A file in plugin/extensions. */
  template: string;
  /** A YAML list that must name the file, if the agent does not find it by itself. */
  listing?: { file(host: Host): string; item(path: string): Json };
  /** It has no handlers around tools, and so enforces no checks. */
  lacksToolHooks?: true;
}

export const HOOK_TIMEOUT_SECONDS = 10;
