import type { Adapter } from './adapter.js';
import type { Connector } from './connector.js';
import type { Host } from './host.js';
import type { Json } from './json.js';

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
  /** How skillmine is wired into it. */
  connector?: Connector;
}

/** `project` is a project's top folder, or null for the user's own, global place. */
export interface InstallPlaces {
  /** The agent is taken to be in use if this folder exists. */
  home(host: Host): string;
  /** The instruction files that it reads when it starts in `folder`, in its order. For null, the global ones. */
  instructions(disk: Disk, host: Host, folder: string | null): Reading[];
  /** Where a rule could go, best first. The inventory takes one from which it arrives and that hides nothing. */
  rules(disk: Disk, host: Host, project: string | null): RulePlace[];
  /** The folders that it loads skills from. The first is written to, unless the skill goes to another of them anyway. */
  skills(host: Host, project: string | null): string[];
  /** It fills in $1 and the like in a skill or command, unless a backslash goes before. */
  escapesArguments?: boolean;
  /** Absent if the user cannot start anything by name. */
  commands?(host: Host, project: string | null): CommandPlace | null;
  /** Names that the agent itself has taken. */
  builtIn?: { skill?: readonly string[]; command?: readonly string[] };
  /** The folder of the notes that the agent writes for itself. */
  memory?(disk: Disk, host: Host, project: string | null): string | null;
}

/** The file system as it is, or as it would be after an install. What cannot be read counts as absent. */
export interface Disk {
  /** Without a byte-order mark, and with Unix line ends. */
  read(path: string): string | null;
  /** A file of settings, which may hold comments. Empty if there is none. */
  json(path: string): Json;
  /** The files in a folder and below it that end like this. */
  list(folder: string, ending: string): string[];
  /** Whether a path matches one of these globs, each absolute or starting with `**`. */
  matches(path: string, globs: string[]): boolean;
}

/** Files that an agent reads alike. Those that do not exist are passed over. */
export interface Reading {
  files: string[];
  /** How many levels of `@file` it follows. */
  importDepth?: number;
  /** It reads this much of all these files together, and drops the rest. */
  maxBytes?: number;
  /** It reads one file twice if two links lead to it. */
  readsLinksTwice?: boolean;
}

/** A file that is shared with the user, or a folder in which each rule is a file. */
export type RulePlace = { file: string } | { folder: string; extension: string; frontMatter?: string };

/** A folder in which each command is a file with this extension, or a skill that is hidden from the model. */
export interface CommandPlace {
  folder: string;
  format: 'md' | 'toml' | 'skill';
  /** For `md`: a line of front matter in place of the usual one, and whether it knows $ARGUMENTS. */
  frontMatter?: string;
  takesArguments?: boolean;
  /** What it would replace in a command's text, with no way to escape it. */
  expands?: RegExp;
  /** It reads in an `@file` as it stands, so such a text can go into a file beside the command. Else it becomes a skill. */
  attaches?: boolean;
}
