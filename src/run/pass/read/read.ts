// The reading half of a pass: from changed files to the backlog.

import { findSources } from '../../../agents/sources.js';
import { digest, digestBytes } from '../../../core/digest.js';
import type { Workspace } from '../../../core/workspace.js';
import { updateSequences } from '../../../find/sequences/update.js';
import { citeNewSessions } from '../../../mine/rules/sequences.js';
import { applyLateFeedback } from '../../../mine/score/admit.js';
import { stampOf, type TranscriptFile } from '../../../read/tail/cursor.js';
import { listTranscripts } from '../../../read/tail/discover.js';
import { dropOldActions } from '../../../store/actions.js';
import { hasRevisedTasks, reopenMoments } from '../../../store/backlog.js';
import { deleteCursors, getCursor, loadStamps } from '../../../store/cursors.js';
import { eraseNewlyExcluded, eraseSwitchedOff } from '../../../store/erase/switched-off.js';
import { recountSessions } from '../../../store/losses.js';
import { getMeta, setMeta } from '../../../store/meta.js';
import type { Store } from '../../../store/store.js';
import type { ReadOptions } from './files.js';
import { readFiles } from './files.js';
import { unclearFolders, updateProjects } from './projects.js';
import { readPrompts } from './prompts.js';
import { applySettings, finishSettings, requireConfig } from './settings.js';

export interface ReadSummary {
  /** The folders that were searched. */
  roots: string[];
  files: number;
  /** Files that were new or had changed. */
  changed: number;
  problems: string[];
}

export async function readSources(store: Store, workspace: Workspace, options: ReadOptions): Promise<ReadSummary> {
  const { config, paths } = workspace;
  const sources = findSources(workspace);
  const full = options.full === true || options.remine === true;
  if (full) store.write(() => reopenMoments(store, { mined: options.remine === true }));
  requireConfig(store, workspace, options.unattended === true);
  eraseSwitchedOff(store, workspace);
  const resettled = applySettings(store, workspace, full);

  const { files, problems } = listTranscripts(sources, paths.home);
  // Most passes find every file as it was, which one digest shows more quickly than a look at each cursor.
  const listing = digestListing(files);
  const changed =
    getMeta(store, 'files_read') === listing
      ? 0
      : await readChanged(store, workspace, { files, problems, listing }, options);
  await updateProjects(store, workspace);
  eraseNewlyExcluded(store, workspace);
  if (resettled && !options.signal?.aborted) finishSettings(store, config);
  problems.push(...unclearFolders(store, workspace).filter((each) => !problems.includes(each)));
  if (!options.signal?.aborted) problems.push(...readPrompts(store, workspace, sources, changed > 0));
  if (hasRevisedTasks(store)) applyLateFeedback(store);
  if (!options.signal?.aborted) recountSessions(store);
  if (store.rebuiltFrom)
    options.onNotice?.(
      `The index was corrupt. It was set aside as ${store.rebuiltFrom}, and rebuilt from the journals and transcripts.`,
    );
  if (config.max_calls_per_run > 0 && !options.readOnly) {
    await updateSequences(store, workspace, citeNewSessions, options.signal);
  }
  return { roots: sources.flatMap((source) => source.roots), files: files.length, changed, problems };
}

/** Adds to `problems`, and returns the number of files that were new or had changed. */
async function readChanged(
  store: Store,
  workspace: Workspace,
  { files, problems, listing }: { files: TranscriptFile[]; problems: string[]; listing: string },
  options: ReadOptions,
): Promise<number> {
  const stamps = loadStamps(store);
  // New paths go first, so that a renamed file finds its cursor before the file now at its old path replaces
  // it. Older files go before newer, so that copied history is credited to the session where it happened.
  const changed = files
    .filter((file) => stamps.get(file.path) !== stampOf(file))
    .sort((a, b) => Number(stamps.has(a.path)) - Number(stamps.has(b.path)) || a.modified - b.modified);
  if (changed.length > 0) {
    problems.push(...(await readFiles(store, workspace, changed, options)));
  }
  if (problems.length > 0 || options.signal?.aborted) return changed.length;

  for (const file of files) stamps.delete(file.path);
  store.write(() => {
    deleteCursors(store, [...stamps.keys()]);
    dropOldActions(store);
    // A document that is half written is left for the next pass.
    if (changed.every((file) => !file.mutable || getCursor(store, file.path)?.stamp === stampOf(file)))
      setMeta(store, 'files_read', listing);
  });
  return changed.length;
}

function digestListing(files: TranscriptFile[]): string {
  const numbers = new Float64Array(3 * files.length);
  let index = 0;
  for (const { inode, size, modified } of files) {
    numbers[index++] = inode;
    numbers[index++] = size;
    numbers[index++] = modified;
  }
  return digest(digestBytes(new Uint8Array(numbers.buffer)), files.map(({ path }) => path).join('\0'));
}
