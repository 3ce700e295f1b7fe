import type { Host } from './host.js';
import type { Json } from './json.js';

/** Where and how skillmine is wired into one agent. */
export interface Connector {
  /** The folder for the bundled skills. It is one of the agent's own, so that no two connections share a file. */
  skills(host: Host): string;
  hooks?: HookSettings;
  /** For an agent that loads code instead. */
  extension?: Extension;
  /** What the user has to do, or should know, after connecting. */
  notice: string;
}

/** A JSON file with a list of commands under `hooks.<event>`. */
export interface HookSettings {
  file(host: Host): string;
  events: readonly string[];
  /** One item of such a list. */
  entry(command: string): Json;
  /** Top-level keys that the agent requires. */
  required?: Json;
}

export interface Extension {
  file(host: Host): string;
  /** A file in plugin/extensions. */
  template: string;
  /** A YAML list that must name the file, if the agent does not find it by itself. */
  listing?: { file(host: Host): string; item(path: string): Json };
}

export const HOOK_TIMEOUT_SECONDS = 10;
