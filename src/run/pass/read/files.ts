// Reads changed files and commits them in order. Worker threads read ahead when there is much to read.

import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate as yieldToLoop } from 'node:timers/promises';
import type { Adapter } from '../../../core/adapter.js';
import { codeOf, messageOf } from '../../../core/errors.js';
import type { Workspace } from '../../../core/workspace.js';
import { UnclearFolderError } from '../../../read/project/exclusions.js';
import { headOf, type TranscriptFile } from '../../../read/tail/cursor.js';
import { type Checkpoint, createReadContext, readingSetting, readTranscript } from '../../../read/tail/reader.js';
import { readMutable } from '../../../read/tail/sessions.js';
import { loadSessionCursors } from '../../../store/cursors.js';
import type { Store } from '../../../store/store.js';
import { ReadAhead, suitsThread } from './ahead.js';
import { CheckpointWriter } from './checkpoints.js';

/** Below this, starting and warming up threads costs more than they save. */
const PARALLEL_FROM_BYTES = 96 << 20;

type Checkpoints = Iterable<Checkpoint> | AsyncIterable<Checkpoint>;

/** Returns a sentence for each file that could not be read. */
export async function readFiles(
  store: Store,
  workspace: Workspace,
  files: TranscriptFile[],
  options: ReadOptions,
): Promise<string[]> {
  const { agents, host, paths } = workspace;
  const sourceOf = (file: TranscriptFile): Adapter => agents.find(({ name }) => name === file.agent)?.source as Adapter;
  const reading = readingSetting(workspace);
  const context = createReadContext(reading);
  const writer = new CheckpointWriter(store, host);
  const bytes = files.filter(suitsThread).reduce((sum, file) => sum + file.size, 0);
  const threshold = options.parallelFromBytes ?? (availableParallelism() > 1 ? PARALLEL_FROM_BYTES : Infinity);
  const ahead = bytes >= threshold ? new ReadAhead(files, writer, reading) : null;
  const problems: string[] = [];

  const commit = async (file: TranscriptFile, head: string, checkpoints: Checkpoints): Promise<void> => {
    for await (const checkpoint of checkpoints) {
      writer.add(file, head, checkpoint);
      await yieldToLoop();
      if (options.signal?.aborted) return;
    }
  };
  try {
    for (const [index, file] of files.entries()) {
      if (options.signal?.aborted) break;
      options.onProgress?.(`Reading ${index + 1} of ${files.length} transcripts`);
      try {
        const started = ahead?.take();
        const source = sourceOf(file);
        if (source.mutable) {
          const known = loadSessionCursors(store, file.path);
          const setting = { known, scratch: join(paths.state, 'reading'), now: host.now() };
          await commit(file, '', readMutable(file, source, context, setting));
          continue;
        }
        const head = started?.head ?? headOf(file.path);
        const checkpoints = (await started?.reply) ?? readTranscript(file, writer.resume(file, head), source, context);
        await commit(file, head, checkpoints);
      } catch (error) {
        // One bad file stops nothing, but a fault of the store stops the pass.
        if (/^SQLITE_|^ENOSPC/.test(codeOf(error))) throw error;
        if (error instanceof UnclearFolderError) problems.push(error.message);
        else if (codeOf(error) !== 'ENOENT') problems.push(`Cannot read ${file.path}: ${messageOf(error)}.`);
      }
    }
    writer.flush();
  } finally {
    await ahead?.close();
  }
  return [...new Set(problems)];
}

export interface ReadOptions {
  /** Read every file from its start. */
  full?: boolean | undefined;
  /** Mine all history again too. */
  remine?: boolean | undefined;
  /** A pass of the loop. */
  unattended?: boolean | undefined;
  onNotice?: ((notice: string) => void) | undefined;
  /** Read, and leave mining and the search for sequences to a later pass. */
  readOnly?: boolean | undefined;
  /** Reading this many bytes or more is shared among worker threads. */
  parallelFromBytes?: number;
  signal?: AbortSignal | undefined;
  onProgress?: ((message: string) => void) | undefined;
}
