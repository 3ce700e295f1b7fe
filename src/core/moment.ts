export type Outcome = 'success' | 'meh' | 'failure';

export interface Project {
  /** What the folder showed when it was read: its remote, its repository's top, or itself. See `Projects.idOf`. */
  id: string;
  /** The working folder. Empty when the transcript names none. */
  path: string;
}

/** Where a text is from, as far as that decides where it may go. */
export interface Provenance {
  /** Absent where only the vendor was recorded. */
  agent?: string | undefined;
  /** See `Session.origin`. */
  origin: string;
  session: string;
  project: Project;
  /** The other folders that the text may tell of, since its task worked there too. */
  visited: string[];
  file: string;
  time: string | null;
}

/** Where a task or moment was found. */
export interface Place extends Provenance {
  agent: string;
  offset: number;
}

/** One request and the work that followed it. All text is redacted. */
export interface Task extends Place {
  id: string;
  request: string;
  /** Commands other than everyday routine, and edits, in order. */
  steps: Step[];
  failures: Failure[];
  files: string[];
  skills: string[];
  toolCalls: number;
  toolErrors: number;
  outcome: Outcome;
  /** 0 to 1; `outcome` is its band. */
  measured: number;
  reason: string;
  /** Grows with every event, so that of two copies of a task the more complete one is kept. */
  extent: number;
  /** It is the last task of its file, so more may follow. */
  open: boolean;
}

export interface Step {
  kind: 'command' | 'edit';
  /** The command, or the edited files. */
  text: string;
  /** The error line, if it failed. */
  error?: string;
  /** Design patterns that the edited code shows. */
  designs?: string[];
}

/** A tool call that failed. */
export interface Failure {
  /** Its number within the task. */
  call: number;
  time: string | null;
  /** A `hidden` one only printed what may be an error. A `finding` is a red test or the like. */
  kind: 'error' | 'hidden' | 'finding' | 'edit';
  /** Empty for the shell. */
  tool: string;
  command: string;
  error: string;
  /** What passed next, if that was something else. */
  fix?: string;
  /** How the same command came to pass. */
  passed?: 'edited' | 'retried';
}

/** A short redacted excerpt that may hold a lesson. */
export interface Moment extends Place {
  id: string;
  task: string;
  kind: 'said' | 'procedure' | 'sequence';
  /** Higher is mined first. */
  priority: number;
  lines: MomentLine[];
  /** Its task's extent when it was written. */
  extent: number;
}

/** `user` is a person's own words; `script` opens a headless run; a digest opens with `asked` if a person did, else with `task`. */
export type Role =
  'user' | 'script' | 'asked' | 'task' | 'agent' | 'ran' | 'denied' | 'failed' | 'passed' | 'edited' | 'then';

/** The text holds no line break, so it cannot pose as another role's line. */
export type MomentLine = [role: Role, text: string];

/** In every prompt that skillmine sends. A task that opens with it is never mined. */
export const OWN_PROMPT_MARK = 'skillmine-prompt:v1';

/** A moment's lines as the model and the reviewer see them. */
export function renderLines(lines: MomentLine[]): string {
  return lines.map(([role, text]) => `${role.toUpperCase()}: ${text}`).join('\n');
}

export function redactLines(lines: MomentLine[], redact: (text: string) => string): MomentLine[] {
  return lines.map(([role, text]) => [role, redact(text)]);
}
