import type { TextEdit } from './action.js';

/** What an adapter makes of a transcript record. Text is raw here; the segmenter redacts it. */
export type TraceEvent = UserSaid | Briefed | AgentSaid | ToolCalled | ToolReturned | Stopped | SkillLoaded;

/** A person's words. Text that a client injects under the user role is never this. */
export interface UserSaid {
  kind: 'user';
  text: string;
  /** `prompt` opens a task. The others arrive while one runs. */
  via: 'prompt' | 'mid_turn' | 'denial' | 'answer';
  /** The record's own id, if copies of the record keep it. */
  id?: string | undefined;
  /** For `answer`: what the agent asked. */
  question?: string;
}

/** A task opened by words that are not a person's: a subagent's brief, an accepted plan, a bare slash command. */
export interface Briefed {
  kind: 'brief';
  text: string;
  id?: string | undefined;
}

interface AgentSaid {
  kind: 'agent';
  text: string;
}

export interface ToolCalled {
  kind: 'call';
  id?: string | undefined;
  tool: string;
  /** For a shell tool. */
  command?: string | undefined;
  /** Where the command runs, if the call names a folder. */
  folder?: string | undefined;
  /** For a tool that neither runs a command nor edits. */
  input?: object;
  /** For an editing tool: the files, and the text that went into them. */
  edit?: { files: string[]; written: string; texts: TextEdit[] };
}

export interface ToolReturned {
  kind: 'result';
  /** Without an id, the result belongs to the oldest call that has none yet. */
  id?: string | undefined;
  status: 'ok' | 'error' | 'unknown';
  output: string;
}

/** The person stopped the agent, or refused the call with this id. */
export interface Stopped {
  kind: 'interrupted' | 'denied';
  id?: string | undefined;
}

interface SkillLoaded {
  kind: 'skill';
  name: string;
}

/** Exporters often number records from 1 in every file. Only a turn id this long is taken as unique across sessions. */
export const UNIQUE_ID_LENGTH = 16;
