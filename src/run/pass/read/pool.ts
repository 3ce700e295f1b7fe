import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { shippedPath } from '../../../config/package-root.js';
import type { Cursor, TranscriptFile } from '../../../read/tail/cursor.js';
import type { Checkpoint, ReadingSetting } from '../../../read/tail/reader.js';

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

export class ReadPool {
  private readonly threads: Thread[];

  constructor(setting: ReadingSetting) {
    // The main thread reads too.
    const length = Math.max(1, Math.min(MAX_THREADS, availableParallelism() - 1));
    this.threads = Array.from({ length }, () => startThread(setting, YOUNG_HEAP_MB / length));
  }

  /** Whether some thread has less to do than both its limit and `jobsLeft`. */
  hasRoom(jobsLeft: number): boolean {
    return this.threads.some(({ waiting, dead }) => !dead && waiting.length < Math.min(JOBS_PER_THREAD, jobsLeft));
  }

  read(job: ReadJob): Promise<ReadReply> {
    const [thread] = this.threads.filter(({ dead }) => !dead).sort((a, b) => a.waiting.length - b.waiting.length);
    if (!thread) return Promise.resolve(null);
    thread.worker.postMessage(job);
    return new Promise((resolve) => thread.waiting.push(resolve));
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map(({ worker }) => worker.terminate()));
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
