// The reading half of a pass: from changed files to the backlog.

import type { Config } from '../../../state/generated/config.js';
import { digest, digestBytes } from '../../model/digest.js';
import type { Workspace } from '../../model/workspace.js';
import { deleteCursors, getCursor, loadStamps, rewindCursors } from '../../store/cursors.js';
import { dropOutdated, outdateFindings, purgePlaces } from '../../store/findings.js';
import { getMeta, setMeta } from '../../store/meta.js';
import { hasPatternWork } from '../../store/sessions.js';
import type { Store } from '../../store/store.js';
import { READER_VERSION, stampOf, type TranscriptFile } from '../../tail/cursor.js';
import { chooseSources, listTranscripts } from '../../tail/discover.js';
import { createFolderLookup } from '../../tail/folders.js';
import type { ReadOptions } from './files.js';

export interface ReadSummary {
  /** The folders that were searched. */
  roots: string[];
  files: number;
  /** Files that were new or had changed. */
  changed: number;
  problems: string[];
}

export async function readSources(store: Store, workspace: Workspace, options: ReadOptions): Promise<ReadSummary> {
  const { host, config, agents, paths } = workspace;
  const sources = chooseSources(agents, host, config);
  const resettled = applySettings(store, config, options.full === true);

  const { files, problems } = listTranscripts(sources, paths.home);
  // Most passes find every file as it was, which one digest shows more quickly than a look at each cursor.
  const listing = digestListing(files);
  const changed =
    getMeta(store, 'files_read') === listing
      ? 0
      : await readChanged(store, workspace, { files, problems, listing }, options);
  if (resettled && !options.signal?.aborted) finishSettings(store, config);
  if (config.max_calls_per_run > 0 && !options.readOnly && hasPatternWork(store, config.min_occurrences)) {
    await (await import('../../recur/sequences/update.js')).updatePatterns(store, workspace, options.signal);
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
    problems.push(...(await (await import('./files.js')).readFiles(store, workspace, changed, options)));
  }
  if (problems.length > 0 || options.signal?.aborted) return changed.length;

  for (const file of files) stamps.delete(file.path);
  store.write(() => {
    deleteCursors(store, [...stamps.keys()]);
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

/** What was found under other settings may hold text that is now excluded or secret. True if they have changed. */
function applySettings(store: Store, config: Config, full: boolean): boolean {
  const [before, now] = [getMeta(store, 'reading_settings'), digestSettings(config)];
  if (before === now && !full) return false;
  const changed = before !== undefined && before !== now;
  store.write(() => {
    rewindCursors(store);
    if (changed) {
      const folderOf = createFolderLookup(config);
      purgePlaces(store, (path, file) => folderOf(path, '', file).excluded);
      // A task that began in one folder may have gone on in an excluded one.
      outdateFindings(store);
    } else setMeta(store, 'reading_settings', now);
  });
  return changed;
}

function finishSettings(store: Store, config: Config): void {
  store.write(() => {
    dropOutdated(store);
    setMeta(store, 'reading_settings', digestSettings(config));
  });
  store.scrub();
}

function digestSettings(config: Config): string {
  const settings = [
    config.scope,
    config.exclude_projects,
    config.redact_secrets,
    config.redact_patterns,
    config.include_imported_codex_sessions,
    config.min_tool_calls,
    config.min_segment_chars,
  ];
  return digest(READER_VERSION, JSON.stringify(settings));
}
