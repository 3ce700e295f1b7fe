// Shares a long list of files between the main thread, which takes them in order, and worker threads. Those take
// files from the far end of a window, so that their findings are ready when the main thread gets there.
// On two cores, a first read takes 1.8 times as long as parsing alone, and about 2.7 times without threads.

import { codeOf } from '../../../core/errors.js';
import { isCompressed } from '../../../read/tail/compressed.js';
import { headOf, type TranscriptFile } from '../../../read/tail/cursor.js';
import { CHECKPOINT_BYTES } from '../../../read/tail/reader.js';
import type { CheckpointWriter } from './checkpoints.js';
import type { ReadPool, ReadReply } from './pool.js';

/** A thread returns a file whole, so it is given only files whose findings are sure to be small. */
const MAX_THREAD_FILE_BYTES = 4 * CHECKPOINT_BYTES;
const WINDOW = { files: 256, bytes: 96 << 20 };

interface Entry {
  file: TranscriptFile;
  head?: string | undefined;
  /** Absent if the main thread is to read the file when its turn comes. */
  reply?: Promise<ReadReply>;
}

export function suitsThread(file: TranscriptFile): boolean {
  return !file.mutable && file.size <= MAX_THREAD_FILE_BYTES && !isCompressed(file.path);
}

export class ReadAhead {
  private readonly window: Entry[] = [];
  /** The entries of the window that a thread may be given, in order. */
  private readonly free: Entry[] = [];
  private next = 0;
  private bytes = 0;

  constructor(
    private readonly files: TranscriptFile[],
    readonly pool: ReadPool,
    private readonly writer: CheckpointWriter,
  ) {}

  /** The next file's entry. */
  take(): Entry | undefined {
    while (this.next < this.files.length && this.window.length < WINDOW.files && this.bytes < WINDOW.bytes)
      this.extend();
    const entry = this.window.shift();
    if (entry === this.free[0]) this.free.shift();
    if (entry && suitsThread(entry.file)) this.bytes -= entry.file.size;
    // Towards the end of the list, the threads must leave the main one its share.
    while (this.pool.hasRoom(this.free.length)) this.hand(this.free.pop() as Entry);
    return entry;
  }

  private extend(): void {
    const entry: Entry = { file: this.files[this.next++] as TranscriptFile };
    if (suitsThread(entry.file)) {
      this.bytes += entry.file.size;
      entry.head = orLater(() => headOf(entry.file.path));
      // It may be a copy of a file before it, which shows only once that one is committed.
      if (entry.head && !this.window.some(({ head }) => head === entry.head)) this.free.push(entry);
    }
    this.window.push(entry);
  }

  private hand(entry: Entry): void {
    const cursor = orLater(() => this.writer.resume(entry.file, entry.head as string));
    if (cursor) entry.reply = this.pool.read({ file: entry.file, cursor });
  }
}

/** A file that cannot be read fails again at its turn, and is reported then. */
function orLater<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (/^E(?!NOSPC)/.test(codeOf(error))) return undefined;
    throw error;
  }
}
