/** A tool call that runs a command or edits files. */
export interface ToolUse {
  /** Relative paths start from here. */
  cwd: string;
  command?: string | undefined;
  files?: string[] | undefined;
  /** For an editing tool. It is never stored. */
  texts?: TextEdit[] | undefined;
}

/** The text that an edit puts into a file, and the text that it takes out. */
export interface TextEdit {
  file: string;
  added: string;
  /** Null where the whole file is written, since the call does not say what it held. */
  removed: string | null;
}

/** What a hook would have seen of a past session. All text is redacted. */
export interface Action extends ToolUse {
  task: string;
  /** Its place within the task. */
  seq: number;
  kind: 'call' | 'prompt' | 'stop';
  time: string | null;
}
