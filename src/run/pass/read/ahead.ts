// Shares a long list of files between the main thread, which takes them in order, and worker threads. Those take
// files from the far end of a window, so that their findings are ready when the main thread gets there.
// On two cores, a first read takes 1.8 times as long as parsing alone, and about 2.7 times without threads.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { shippedPath } from '../../../config/paths.js';
import { codeOf } from '../../../core/errors.js';
import { isCompressed } from '../../../read/tail/compressed.js';
import { type Cursor, headOf, type TranscriptFile } from '../../../read/tail/cursor.js';
import { CHECKPOINT_BYTES, type Checkpoint, type ReadingSetting } from '../../../read/tail/reader.js';
import type { CheckpointWriter } from './checkpoints.js';

/** A thread returns a file whole, so it is given only files whose findings are sure to be small. */
const MAX_THREAD_FILE_BYTES = 4 * CHECKPOINT_BYTES;
const WINDOW = { files: 256, bytes: 96 << 20 };

interface Upcoming {
  file: TranscriptFile;
  head?: string | undefined;
  /** Absent if the main thread is to read the file when its turn comes. */
  reply?: Promise<ReadReply>;
}

/** Each thread has a heap of its own. More than two would pass the memory limit. */
const MAX_THREADS = 2;
/** Enough to keep a thread busy while the main one commits. */
const JOBS_PER_THREAD = 24;
const YOUNG_HEAP_MB = 32;

export interface ReadJob {
  file: TranscriptFile;
  cursor: Cursor;
}

/** Null if the thread could not read the file. */
export type ReadReply = Checkpoint[] | null;

interface Thread {
  worker: Worker;
  /** A thread answers in the order in which it was asked. */
  waiting: ((reply: ReadReply) => void)[];
  dead: boolean;
}

export function suitsThread(file: TranscriptFile): boolean {
  return !file.mutable && file.size <= MAX_THREAD_FILE_BYTES && !isCompressed(file.path);
}

export class ReadAhead {
  private readonly window: Upcoming[] = [];
  /** The entries of the window that a thread may be given, in order. */
  private readonly free: Upcoming[] = [];
  private readonly threads: Thread[];
  private next = 0;
  private bytes = 0;

  constructor(
    private readonly files: TranscriptFile[],
    private readonly writer: CheckpointWriter,
    setting: ReadingSetting,
  ) {
    // The main thread reads too.
    const length = Math.max(1, Math.min(MAX_THREADS, availableParallelism() - 1));
    this.threads = Array.from({ length }, () => startThread(setting, YOUNG_HEAP_MB / length));
  }

  /** The next file's entry. */
  take(): Upcoming | undefined {
    while (this.next < this.files.length && this.window.length < WINDOW.files && this.bytes < WINDOW.bytes)
      this.extend();
    const entry = this.window.shift();
    if (entry === this.free[0]) this.free.shift();
    if (entry && suitsThread(entry.file)) this.bytes -= entry.file.size;
    // Towards the end of the list, the threads must leave the main one its share.
    for (const thread of this.threads.filter(({ dead }) => !dead))
      while (thread.waiting.length < Math.min(JOBS_PER_THREAD, this.free.length))
        this.hand(this.free.pop() as Upcoming, thread);
    return entry;
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map(({ worker }) => worker.terminate()));
  }

  private extend(): void {
    const entry: Upcoming = { file: this.files[this.next++] as TranscriptFile };
    if (suitsThread(entry.file)) {
      this.bytes += entry.file.size;
      entry.head = orLater(() => headOf(entry.file.path));
      // It may be a copy of a file before it, which shows only once that one is committed.
      if (entry.head && !this.window.some(({ head }) => head === entry.head)) this.free.push(entry);
    }
    this.window.push(entry);
  }

  private hand(entry: Upcoming, { worker, waiting }: Thread): void {
    const cursor = orLater(() => this.writer.resume(entry.file, entry.head as string));
    if (!cursor) return;
    worker.postMessage({ file: entry.file, cursor } satisfies ReadJob);
    entry.reply = new Promise((resolve) => waiting.push(resolve));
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

function startThread(setting: ReadingSetting, youngHeapMb: number): Thread {
  const resourceLimits = { maxYoungGenerationSizeMb: youngHeapMb };
  const worker = new Worker(shippedPath('dist', 'read-worker.js'), { workerData: setting, resourceLimits });
  const thread: Thread = { worker, waiting: [], dead: false };
  const giveUp = (): void => {
    thread.dead = true;
    for (const resolve of thread.waiting.splice(0)) resolve(null);
  };
  // Replies come as JSON, which is quicker to parse than a structured clone of many small objects.
  worker.on('message', (reply: string) => thread.waiting.shift()?.(JSON.parse(reply)));
  worker.on('error', giveUp).on('exit', giveUp);
  return thread;
}
