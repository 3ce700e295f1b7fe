/** A tool call that runs a command or edits files. */
export interface ToolUse {
  /** Relative paths start from here. */
  cwd: string;
  command?: string | undefined;
  files?: string[] | undefined;
}

/** What a hook would have seen of a past session. All text is redacted. */
export interface Action extends ToolUse {
  task: string;
  /** Its place within the task. */
  seq: number;
  kind: 'call' | 'prompt' | 'stop';
  time: string | null;
}
