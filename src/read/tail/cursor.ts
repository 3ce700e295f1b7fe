import type { Session } from '../../core/adapter.js';
import { digestBytes } from '../../core/digest.js';
import { readRange } from '../../core/system/bytes.js';
import type { ActionState } from '../segment/actions.js';
import type { SegmentState } from '../segment/state.js';
import { isCompressed } from './compressed.js';

const FINGERPRINT_BYTES = 512;

/** Raise it when adapters or the segmenter change what they remember or find: files are then read anew. */
export const READER_VERSION = 4;

export interface TranscriptFile {
  agent: string;
  path: string;
  size: number;
  modified: number;
  inode: number;
  /** The file is rewritten in place, and is read by session. `size` and `modified` include a side file such as SQLite's log. */
  mutable?: true;
}

/** How far a file has been read, and all that is needed to go on from there. */
export interface Cursor {
  /** The path under which the content was first seen. It names sessions that do not name themselves. */
  firstPath: string;
  offset: number;
  overlong: boolean;
  /** Of the file's head and of the bytes before `offset`: agents move, rewrite and copy files. */
  fingerprint: string;
  records: number;
  skipped: number;
  /** Null when the file must be read from its start. */
  memory: ReaderMemory | null;
}

export interface ReaderMemory {
  v: number;
  session: Session;
  adapter: unknown;
  segments: SegmentState;
  actions: ActionState;
}

/** What was last read of one session in a mutable file. */
export interface SessionCursor {
  key: string;
  revision: string;
  records: number;
  skipped: number;
}

export function beginCursor(firstPath: string): Cursor {
  return { firstPath, offset: 0, overlong: false, fingerprint: '', records: 0, skipped: 0, memory: null };
}

/** Changes whenever the file does. */
export function stampOf(file: TranscriptFile): string {
  return `${file.inode}:${file.size}:${file.modified}`;
}

export function fingerprintAt(path: string, offset: number): string {
  const first = readRange(path, 0, Math.min(offset, FINGERPRINT_BYTES));
  const last = readRange(path, Math.max(first.length, offset - FINGERPRINT_BYTES), offset);
  return digestBytes(Buffer.concat([first, last]));
}

/** A key under which files that start alike are found. It does not change as the file grows. */
export function headOf(path: string): string {
  const bytes = readRange(path, 0, FINGERPRINT_BYTES);
  const newline = bytes.indexOf('\n');
  return digestBytes(newline < 0 ? bytes : bytes.subarray(0, newline));
}

/** Whether the file still begins with what the cursor has read. A compressed file has no byte cursor. */
export function isContinuedBy(cursor: Cursor, file: TranscriptFile): boolean {
  if (isCompressed(file.path) || cursor.offset === 0 || cursor.offset > file.size) return false;
  return fingerprintAt(file.path, cursor.offset) === cursor.fingerprint;
}
