import type { Config } from '../../state/generated/config.js';
import type { TraceEvent } from './event.js';
import type { Host } from './host.js';
import type { Json } from './json.js';

/** The origin of text that no hosted agent is known to have seen. */
export const LOCAL_ORIGIN = 'local';

/** Opens the `cwd` of a session whose working folder cannot be found out. Any scope or exclusion keeps it out. */
export const UNKNOWN_FOLDER = '(unknown folder) ';

/** What is known of the session at the current record. An adapter keeps it up to date. */
export interface Session {
  id: string;
  /** Scopes the ids of turns that have none. Files that copy one another's history share it. */
  lineage: string;
  cwd: string;
  /** The git remote as `remoteId` gives it, where the transcript records one. */
  remote: string;
  /** ISO time of the current record. */
  time: string | null;
  /** The adapter's name while the agent's own vendor seems to serve the session, else `LOCAL_ORIGIN`. */
  origin: string;
  /** Started by a script, so its opening prompt may not be a person's. */
  headless: boolean;
  /** The file turned out not to be worth mining. What was read from it is taken back. */
  withdrawn: boolean;
}

/** Teaches skillmine one agent. `State` is stored with the cursor, so it must be JSON and hold no raw text. */
export interface Adapter<State = unknown> {
  name: string;
  /** The folders to search for transcripts. They need not exist. */
  roots(host: Host, config: Config): string[];
  /** For an agent that keeps each account in a folder of its own. The config key `NAME_dirs` lists further ones. */
  homes?: { name: 'claude' | 'codex'; current(host: Host): string; rootsIn(home: string): string[] };
  /** The folders between a root and its transcripts. `*` is any one; a final `**`, the default, is any number. */
  layout?: readonly string[];
  isTranscript(fileName: string): boolean;
  /** A sentence, if this root holds history in a form that is not read. */
  checkRoot?(root: string): string | null;
  /** The state before a session's first record. It may fill in what the file's path says of `session`. */
  begin(session: Session, path: string): State;
  /** For a format that people write by hand: false for a line of the wrong shape, which is then counted as skipped. */
  isRecord?(record: Json): boolean;
  /** Maps one record to events, and updates `session` and `state`. Unknown records give none. */
  decode(record: Json, context: DecodeContext<State>): TraceEvent[];
  /**
   * A shortcut, which must not change what is found. Null for a line that `decode` would make nothing of,
   * which then is not parsed. Otherwise the line, less any part that `decode` does not use.
   */
  skim?(line: Buffer): Buffer | null;
  /** For an agent that records the instruction files that it loaded, in lines that hold `mark`. */
  loaded?: { mark: string; filesIn(record: Json): { path: string; text: string }[] };
  /** The agent's list of typed prompts, which outlives its transcripts. There is one in each of its `homes`. */
  prompts?: { file: string; decode(record: Json): PastPrompt };
  /** For files that are not append-only lines. A session in one is decoded from its start whenever it changes. */
  mutable?: {
    /** The suffix of a neighbouring file that takes the changes first, such as SQLite's `-wal`. */
    sidecar?: string;
    /** Oldest first. It throws if the file has an unknown shape, and the user is shown the message. */
    sessions(file: MutableFile): Iterable<StoredSession>;
  };
}

/** What is not recorded is empty. */
export interface PastPrompt {
  text: string;
  session: string;
  cwd: string;
  /** In milliseconds. */
  time: number;
}

export interface MutableFile {
  path: string;
  modified: number;
  /** A private folder that does not exist yet, and is removed after the read. */
  scratch: string;
  /** The file as one JSON value. */
  document(): unknown;
  /** The file as JSON lines. */
  lines(): Iterable<PlacedRecord>;
}

export interface StoredSession {
  /** Unique within the file. */
  key: string;
  /** Changes whenever the records do. Without one, any change to the file counts. */
  revision?: string;
  /** When it last changed. Its last task settles from then. */
  modified: number;
  /** Called only if the session has changed, and before the next one is asked for. */
  records(): Iterable<PlacedRecord>;
}

/** Null for a damaged record. The offset is in bytes where that has a meaning, else the record's number. */
export type PlacedRecord = [record: Json | null, offset: number];

export interface DecodeContext<State> {
  session: Session;
  state: State;
  config: Config;
  /** For text that has to wait in `state`. */
  redact(text: string): string;
}
