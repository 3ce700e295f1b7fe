import type { Adapter } from './adapter.js';
import type { Connector } from './connector.js';
import type { Host } from './host.js';

/** All that skillmine knows of one agent. Each part is optional, since not every agent offers each. */
export interface Agent {
  /** As it is written in the config and in stored records. */
  name: string;
  /** As it is written for people. */
  title: string;
  /** How its transcripts are read. It has the agent's name. */
  source?: Adapter;
  /** Where approved lessons are written for it. */
  install?: InstallPlaces;
  /** Loads the code that wires skillmine into it. */
  connector?(): Promise<Connector>;
}

/** `project` is a project's top folder, or null for the user's own, global place. */
export interface InstallPlaces {
  /** The agent is taken to be in use if this folder exists. */
  home(host: Host): string;
  /** The folders that it loads skills from. The first is written to, unless the skill goes to another of them anyway. */
  skills(host: Host, project: string | null): string[];
  /** Absent if the user cannot start anything by name. */
  commands?(host: Host, project: string | null): CommandPlace;
  /** Null if it has no file for rules of that scope. */
  rules(host: Host, project: string | null): RulePlace | null;
}

/** A file that is shared with the user, or a folder in which each rule is a file. */
export type RulePlace = { file: string } | { folder: string; extension: string; frontMatter?: string };

/** A folder in which each command is a file with this extension, or a skill that is hidden from the model. */
export interface CommandPlace {
  folder: string;
  format: 'md' | 'toml' | 'skill';
}
